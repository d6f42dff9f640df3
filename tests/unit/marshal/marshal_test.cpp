#include <algorithm>
#include <catch2/catch.hpp>

#include "tests/unit/marshal/fixture.hpp"

namespace paraml::marshal::testing {
namespace {

std::string refusalOf(Fixture& fixture, Value value) {
  try {
    fixture.marshaller.encode(value);
  } catch (const Unsendable& refusal) {
    return refusal.what();
  }
  return "sent";
}

/// False if the bytes are refused. What is accepted must be a graph that can be sent again.
bool isAccepted(Fixture& fixture, std::string_view bytes, const std::vector<Value>& names) {
  // An exact copy, so that a sanitiser sees any read past the end.
  const std::vector<char> exact(bytes.begin(), bytes.end());
  Value value;
  try {
    value = fixture.marshaller.decode({exact.data(), exact.size()}, names);
  } catch (const Malformed&) {
    return false;
  }
  REQUIRE((shapeOf(fixture.copy(value)) == shapeOf(value)));
  return true;
}

TEST_CASE_METHOD(Fixture, "random graphs come back isomorphic, and are left as they were") {
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    const Value graph = RandomGraphs(*this, seed).make(1 + seed);
    const std::vector<Word> shape = shapeOf(graph);
    const Value twin = copy(graph);
    REQUIRE(twin != graph);
    REQUIRE((shapeOf(twin) == shape));
    REQUIRE((shapeOf(graph) == shape));
    heap.collect();
  }
}

TEST_CASE_METHOD(Fixture, "a large message goes to the old space, and keeps its young names") {
  const Value graph = RandomGraphs(*this, 1).make(20000);
  const gc::Root original(heap, graph);
  const gc::Root twin(heap, copy(graph));
  CHECK_FALSE(heap.isYoung(twin.get().field(0)));
  heap.collectAll();
  CHECK((shapeOf(twin.get()) == shapeOf(original.get())));
}

TEST_CASE_METHOD(Fixture, "integers of every width come back") {
  for (unsigned bit = 0; bit < 63; ++bit) {
    const std::int64_t power = std::int64_t{1} << bit;
    for (const std::int64_t number : {power - 1, -power, 1 - power, power / 2}) {
      REQUIRE(copy(Value::fromInt(number)).toInt() == number);
    }
  }
}

TEST_CASE_METHOD(Fixture, "depth costs no C++ stack, in the first field or the last") {
  const bool leftwards = GENERATE(false, true);
  Value chain;
  for (int link = 0; link < 300000; ++link) {
    const Value number = Value::fromInt(link);
    chain = leftwards ? heap.makeRecord({chain, number}) : heap.makeRecord({number, chain});
  }
  CHECK((shapeOf(copy(chain)) == shapeOf(chain)));
}

TEST_CASE_METHOD(Fixture, "shared objects are written once, and flat data as it is") {
  Value tower = heap.makeString(std::string(5000, 'x'));
  for (int storey = 0; storey < 60; ++storey) {
    tower = heap.makeRecord({tower, tower});
  }
  CHECK(marshaller.encode(tower).bytes.size() < 5000 + 60 * 4);
}

TEST_CASE_METHOD(Fixture, "an encoding lists its units and its names, each once") {
  const Value name = heap.makeExternal(std::make_unique<TestName>());
  const Value other = heap.makeExternal(std::make_unique<TestName>());
  const Value value = heap.makeRecord({code[1].statics[0], name, code[1].statics[1], name});
  const Encoded encoded = marshaller.encode(value);
  CHECK(encoded.units == std::vector{&code[1]});
  CHECK(encoded.names == std::vector{name});
  CHECK(marshaller.encode(Value()).units.empty());

  const Value twin = marshaller.decode(encoded.bytes.view(), {other});
  CHECK(twin.field(1) == other);
  CHECK(twin.field(3) == other);
  CHECK_THROWS_AS(marshaller.decode(encoded.bytes.view(), {}), Malformed);
}

TEST_CASE_METHOD(Fixture, "statics are found by their unit's name, whatever its number") {
  const Encoded encoded = marshaller.encode(code[1].statics[0]);
  interp::CodeStore elsewhere({}, nullptr);
  Marshaller receiver(heap, elsewhere, names);
  CHECK_THROWS_WITH(receiver.decode(encoded.bytes.view(), {}), Catch::Contains("has not arrived"));
  elsewhere.load(decodeUnit(encodeUnit(code[1].unit)));
  CHECK(receiver.decode(encoded.bytes.view(), {}) == elsewhere[0].statics[0]);
}

TEST_CASE_METHOD(Fixture, "a refusal names the thing and the way to it, and spoils nothing") {
  const Value file = heap.makeExternal(std::make_unique<TestFile>());
  CHECK(refusalOf(*this, file) == "the open file log.txt cannot leave its process");

  const Value graph = RandomGraphs(*this, 2).make(100);
  const Value inner = makeClosure(heap.makeRecord({graph, file}), graph);
  const Value nameless = makeClosure(inner, Value(), 1);
  Value outer = makeClosure(makeClosure(graph, graph), nameless);
  const std::vector<Word> shape = shapeOf(outer);
  CHECK_THAT(refusalOf(*this, inner), Catch::EndsWith("through the captured variable first"));
  CHECK_THAT(refusalOf(*this, outer), Catch::EndsWith("captured variables second -> first"));
  CHECK((shapeOf(outer) == shape));
  CHECK((shapeOf(copy(graph)) == shapeOf(graph)));

  for (int level = 0; level < 1000; ++level) {
    outer = makeClosure(outer, Value());
  }
  CHECK_THAT(refusalOf(*this, outer),
             Catch::EndsWith("first -> ... -> first -> first -> second -> first"));
}

TEST_CASE_METHOD(Fixture, "a message is refused if it is cut anywhere, or goes on") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    const Encoded encoded = marshaller.encode(RandomGraphs(*this, seed).make(12));
    for (std::size_t size = 0; size < encoded.bytes.size(); ++size) {
      REQUIRE_FALSE(isAccepted(*this, encoded.bytes.view().substr(0, size), encoded.names));
    }
    REQUIRE(isAccepted(*this, encoded.bytes.view(), encoded.names));
    REQUIRE_FALSE(isAccepted(*this, std::string(encoded.bytes.view()) + '\x80', encoded.names));
    heap.collectAll();
  }
}

TEST_CASE_METHOD(Fixture, "a large message that is cut leaves the old space sound") {
  const Encoded encoded = marshaller.encode(RandomGraphs(*this, 3).make(20000));
  for (const std::size_t lost : {1, 1000, 100000}) {
    const std::string_view bytes = encoded.bytes.view().substr(0, encoded.bytes.size() - lost);
    CHECK_FALSE(isAccepted(*this, bytes, encoded.names));
  }
  const gc::Root survivor(heap, marshaller.decode(encoded.bytes.view(), encoded.names));
  heap.collectAll();
  CHECK(marshaller.encode(survivor.get()).bytes.size() == encoded.bytes.size());
}

TEST_CASE_METHOD(Fixture, "a corrupted message is refused, or is some sound graph") {
  int refused = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    RandomGraphs random(*this, seed);
    const Encoded encoded = marshaller.encode(random.make(15));
    for (int attempt = 0; attempt < 100; ++attempt) {
      std::string bytes(encoded.bytes.view());
      for (int change = 0; change <= attempt % 3; ++change) {
        bytes[random.below(bytes.size())] = static_cast<char>(random.below(256));
      }
      refused += isAccepted(*this, bytes, encoded.names) ? 0 : 1;
    }
    heap.collect();
  }
  CHECK(refused > 2000);
}

TEST_CASE_METHOD(Fixture, "each kind of nonsense is refused") {
  using namespace std::string_literals;
  const std::string bytes =
      GENERATE("\x01\x80"s,          // An unknown version
               "\xA2\x3F"s,          // An unknown item
               "\xA3\x40\x08\x01"s,  // A reference to before the first object
               "\xA2\x07\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF"s,  // An integer of 64 bits
               "\xA2\x10\xFF\xFF\xFF\xFF\xFF\x01\x80"s,      // A vector longer than the message
               "\xA2\x16\x80\x00"s,                          // A length with a needless byte
               "\xA2\x18\x01\x02\x00\x80\x80"s,              // More scanned fields than fields
               "\xA2\x1A\x01\x01\x00\x80"s,                  // A closure of an integer
               "\xA2\x1A\x00\x00\x00"s,                      // A closure of nothing
               "\xA2\x1B\x01\x00"s);                         // A unit that was never named
  CHECK_FALSE(isAccepted(*this, bytes, {}));
}

TEST_CASE_METHOD(Fixture, "nested lengths cannot claim more memory than the message justifies") {
  std::string bytes = "\xA2";
  for (int level = 0; level < 2000; ++level) {
    bytes += "\x10\xE8\x07";  // A vector of 1000
  }
  const Word* before = heap.nursery().next;
  CHECK_FALSE(isAccepted(*this, bytes, {}));
  CHECK(static_cast<std::size_t>(heap.nursery().next - before) <= 2 * bytes.size());
}

TEST_CASE("a unit comes back, and its name depends on its content alone") {
  code::Unit unit = sampleUnit("unit");
  const code::Unit twin = decodeUnit(encodeUnit(unit));
  CHECK(encodeUnit(twin) == encodeUnit(unit));
  CHECK(code::toText(twin) == code::toText(unit));
  CHECK_THAT(code::toText(twin), Catch::Contains("r2:real = Move 0.5:real"));

  unit.id = {};
  CHECK(code::hashOf(unit) == twin.id);
  unit.imports.push_back(twin.id);
  CHECK(code::hashOf(unit) != twin.id);
}

TEST_CASE("a unit is refused if it is cut or changed anywhere") {
  const std::string bytes = encodeUnit(sampleUnit("unit"));
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    CAPTURE(index);
    REQUIRE_THROWS_AS(decodeUnit(bytes.substr(0, index)), Malformed);
    for (unsigned bit = 0; bit < 8; ++bit) {
      std::string changed = bytes;
      changed[index] = static_cast<char>(changed[index] ^ (1U << bit));
      REQUIRE_THROWS_AS(decodeUnit(changed), Malformed);
    }
  }
  CHECK_THROWS_AS(decodeUnit(bytes + '\0'), Malformed);
}

TEST_CASE("a rightly named unit is refused if it holds an unknown operation") {
  code::Unit unit = sampleUnit("unit");
  unit.functions[0].blocks[0].instructions[0].op = static_cast<code::Op>(200);
  unit.id = code::hashOf(unit);
  CHECK_THROWS_WITH(decodeUnit(encodeUnit(unit)), Catch::Contains("unknown"));
}

}  // namespace
}  // namespace paraml::marshal::testing
