#include "tests/fuzz/samples.hpp"

#include <algorithm>
#include <vector>

namespace paraml::fuzz {

using gc::Header;
using gc::Kind;
using gc::Value;

code::Unit smallUnit() {
  const code::Instruction leave{.op = code::Op::Return, .operands = {{.value = code::tagged(0)}}};
  code::Unit unit{.functions = {{.name = "small",
                                 .parameters = 2,
                                 .registers = {code::Rep::Word, code::Rep::Word},
                                 .blocks = {{{leave}}}}},
                  .statics = {{.kind = code::Static::Kind::Bytes, .bytes = "constant"}},
                  .positions = {{.line = 1, .column = 1}},
                  .files = {{"small.sml"}}};
  unit.id = code::hashOf(unit);
  return unit;
}

Value sampleValue(Chance& chance, gc::Heap& heap, const interp::LoadedUnit& unit,
                  std::span<const Value> others) {
  std::vector<Value> made{Value::fromInt(7), Value::fromInt(INT64_MIN / 2), unit.statics[0]};
  made.insert(made.end(), others.begin(), others.end());
  for (std::size_t count = 1 + chance.below(12); count > 0; --count) {
    const std::size_t size = 1 + chance.below(5);
    const Header headers[] = {
        Header::fixed(Kind::Record, size, size, chance.below(3)),
        Header::fixed(Kind::Record, size, chance.below(size), chance.below(1000)),
        Header::fixed(Kind::Closure, size, 1 + chance.below(size)),
        Header::ref(true),
        Header::sequence(Kind::Values, size - 1).with(Header::mutableBit),
        Header::sequence(Kind::Raw64, size),
        Header::sequence(Kind::Raw32, 2 * size),
        Header::sequence(Kind::Bytes, 8 * size)};
    const Header header = chance.among(headers);
    const Value object = heap.allocate(header);
    std::fill_n(object.fields(), header.words(), chance.below(1000));
    made.push_back(object);
    for (gc::Word& field : std::span(object.fields(), header.scanned())) {
      field = chance.among(made).bits();
    }
    if (header.kind() == Kind::Closure) {
      object.fields()[0] = unit.descriptors[0].value().bits();
    }
  }
  return made.back();
}

}  // namespace paraml::fuzz

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t most, unsigned seed) {
  constexpr unsigned mutationsPerSample = 50;
  if (size > 1 && seed % mutationsPerSample != 0) {
    return LLVMFuzzerMutate(bytes, size, most);
  }
  paraml::fuzz::Chance chance(seed);
  return paraml::fuzz::sampleInput(chance).copy(reinterpret_cast<char*>(bytes), most);
}
