// The primitives of MonteCarlo: Philox in vector instructions, and replacing a file atomically.
#include "interp/basis/draft.hpp"
#include "interp/basis/groups.hpp"
#include "interp/basis/outcome.hpp"
#include "interp/basis/path.hpp"
#include "interp/basis/philox.hpp"
#include "interp/journal.hpp"

namespace paraml::interp::basis {
namespace {

/// `buffer` is a stream's.
void fillWithPhilox(PrimitiveCall& call, Value buffer, Int offset, Int stride, Raw key, Raw low,
                    Raw high, bool stepsHigh) {
  constexpr Int fuelPerBlock = 60;
  call.charge(fuelPerBlock * static_cast<Int>(philox::batchSize));
  beforeStore(*call.world, buffer, 0, buffer.header().words() * sizeof(gc::Word));
  philox::makeBlocks({buffer.fields() + offset, static_cast<std::size_t>(stride), key.bits,
                      low.bits, high.bits, stepsHigh});
}

Int replaceFile(PrimitiveCall& call, std::string_view name, std::string_view text) {
  chargeBytes(call, text.size());
  Draft draft;
  Int result = draft.begin(systemPath(call, name));
  if (result == 0) {
    result = draft.write(text);
  }
  return result == 0 ? draft.commit(true) : result;
}

}  // namespace

void addSamplingPrimitives(PrimitiveTable& table) {
  table["philox_fill"] = adapt<fillWithPhilox>;
  table["path_replace"] = adapt<replaceFile>;
}

}  // namespace paraml::interp::basis
