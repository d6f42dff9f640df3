// For libFuzzer: any bytes are refused as a code unit, or give one that loads and can be written
// again. The input is a unit's content alone, which is given its true name here.
#include <xxhash.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "interp/trace.hpp"
#include "lang/support/archive.hpp"
#include "marshal/marshal.hpp"
#include "tests/fuzz/samples.hpp"
#include "tests/unit/interp/random_unit.hpp"

namespace paraml::fuzz {
namespace {

/// What stands before a unit's content. It starts with the magic, which ends before a name of
/// zeros.
std::string headFor(const code::UnitId& id) {
  std::string bytes = marshal::encodeUnit({});
  bytes.resize(bytes.find('\0'));
  OutputArchive archive(bytes);
  archive(id.hash[0], id.hash[1]);
  return bytes;
}

std::string named(std::string_view content) {
  const XXH128_hash_t hash = XXH3_128bits(content.data(), content.size());
  return headFor({{hash.high64, hash.low64}}).append(content);
}

void read(std::string_view bytes) {
  try {
    code::Unit unit = marshal::decodeUnit(bytes);
    if (marshal::encodeUnit(unit) != bytes) {
      std::abort();
    }
    // Whatever it imports is taken to be one small unit.
    interp::CodeStore store({}, nullptr);
    std::ranges::fill(unit.imports, store.load(smallUnit()).unit.id);
    const interp::LoadedUnit& loaded = store.load(std::move(unit));
    code::toText(loaded.unit);
    for (code::PositionIndex position = 0; position <= loaded.unit.positions.size(); ++position) {
      interp::Trace({&loaded, position}).describe();
    }
  } catch (const marshal::Malformed&) {
    return;
  } catch (const interp::BadUnit&) {
    return;
  }
}

}  // namespace

std::string sampleInput(Chance& chance) {
  code::Unit unit = smallUnit();
  if (chance.below(2) == 0) {
    unit = testing::randomUnit(static_cast<std::uint32_t>(chance.below(UINT32_MAX)));
  }
  unit.imports.resize(chance.below(2));
  return marshal::encodeUnit(unit).substr(headFor(unit.id).size());
}

}  // namespace paraml::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(bytes), size);
  paraml::fuzz::read(input);
  paraml::fuzz::read(paraml::fuzz::named(input));
  return 0;
}
