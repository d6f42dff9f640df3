// The primitives of OS.Process and CommandLine.
#include <cstdlib>

#include "interp/basis/data.hpp"
#include "interp/basis/file.hpp"
#include "interp/basis/groups.hpp"
#include "interp/machine.hpp"
#include "interp/world.hpp"

namespace paraml::interp::basis {
namespace {

void flushAll(PrimitiveCall& call) {
  File::drainAll();
  call.world->flush(StandardStream::Output);
  call.world->flush(StandardStream::Error);
  call.park();
}

void atExit(PrimitiveCall& call, Value action) {
  call.world->atExit(action);
}

void exitProgram(PrimitiveCall& call, int status, bool runActions) {
  call.world->exit(status, runActions);
  call.park();
}

Value variable(PrimitiveCall& call, std::string_view name) {
  const bool valid = name.find_first_of(std::string_view("=\0", 2)) == std::string_view::npos;
  const char* value = valid ? std::getenv(std::string(name).c_str()) : nullptr;
  return value == nullptr ? none : some(*call.heap, call.heap->makeString(value));
}

Value name(PrimitiveCall& call) {
  return call.heap->makeString(call.world->programName());
}

Value arguments(PrimitiveCall& call) {
  return makeList(*call.heap, call.world->arguments(),
                  [&](const std::string& argument) { return call.heap->makeString(argument); });
}

bool isDebugged(PrimitiveCall& call) {
  return call.machine->inspector() != nullptr;
}

}  // namespace

void addProgramPrimitives(PrimitiveTable& table) {
  table["program_flush"] = adapt<flushAll>;
  table["program_at_exit"] = adapt<atExit>;
  table["program_exit"] = adapt<exitProgram>;
  table["program_variable"] = adapt<variable>;
  table["program_name"] = adapt<name>;
  table["program_arguments"] = adapt<arguments>;
  table["debug_attached"] = adapt<isDebugged>;
}

}  // namespace paraml::interp::basis
