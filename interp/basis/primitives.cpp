#include "interp/basis/primitives.hpp"

#include <csignal>

#include "interp/basis/adapt.hpp"
#include "interp/basis/arrays/groups.hpp"
#include "interp/basis/file.hpp"
#include "interp/basis/groups.hpp"
#include "interp/world.hpp"

namespace paraml::interp {
namespace {

basis::Int exceptionStamp(PrimitiveCall& call) {
  return call.world->freshStamp();
}

gc::Value exceptionName(gc::Value exception) {
  return exception.field(1).field(0);
}

}  // namespace

void addBasisPrimitives(PrimitiveTable& table) {
  table["exception_stamp"] = basis::adapt<exceptionStamp>;
  table["exception_name"] = basis::adapt<exceptionName>;
  basis::addSequencePrimitives(table);
  basis::addIntegerPrimitives(table);
  basis::addRealPrimitives(table);
  basis::addStreamPrimitives(table);
  basis::addDescriptorPrimitives(table);
  basis::addFileSystemPrimitives(table);
  basis::addProgramPrimitives(table);
  basis::addChildPrimitives(table);
  basis::addTimePrimitives(table);
  basis::addSamplingPrimitives(table);
  basis::addGraphPrimitives(table);
  basis::addRecordPrimitives(table);
  basis::arrays::addPrimitives(table);
}

bool flushOpenFiles() {
  return basis::File::finishAll();
}

void letWritesFail() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace paraml::interp
