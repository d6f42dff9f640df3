// A heap, some code and a marshaller; random graphs in them; and a description of a graph that is
// equal for two graphs exactly when they are isomorphic.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "marshal/marshal.hpp"

namespace paraml::marshal::testing {

using gc::Header;
using gc::Kind;
using gc::Value;
using gc::Word;

struct TestName : gc::External {
  std::string describe() const override { return "a name"; }
};

struct TestFile : gc::External {
  std::string describe() const override { return "the open file log.txt"; }
};

struct TestNames final : Names {
  bool travels(const gc::External& external) const override {
    return dynamic_cast<const TestName*>(&external) != nullptr;
  }
};

/// Two functions, the first of which captures `first` and `second`, and a static of each kind.
inline code::Unit sampleUnit(const std::string& text) {
  using code::Operand;
  code::Function function{.name = text, .position = 1, .parameters = 2};
  function.registers = {code::Rep::Word, code::Rep::Word, code::Rep::Real64};
  const Operand argument{.kind = Operand::Kind::Register, .value = 1};
  const Operand half{.rep = code::Rep::Real64, .value = 0x3FE0000000000000};
  function.blocks = {{{{.op = code::Op::Move, .results = {2}, .operands = {half}},
                       {.op = code::Op::Jump, .position = 1, .targets = {1}}}},
                     {{{.op = code::Op::Return, .operands = {argument}}}}};

  code::Unit unit;
  unit.functions = {function, function};
  unit.functions[0].captured = {"first", "second"};
  unit.statics = {
      {.kind = code::Static::Kind::Bytes, .bytes = text},
      {.tag = 3, .fields = {{.kind = Operand::Kind::Static}, {.value = code::tagged(-7)}}},
      {.kind = code::Static::Kind::Closure, .fields = {{.kind = Operand::Kind::Function}}}};
  unit.positions = {{.line = 300, .column = 4}};
  unit.files = {{.name = "sample.sml"}};
  unit.id = code::hashOf(unit);
  return unit;
}

struct Fixture {
  Fixture() {
    code.load(sampleUnit("one"));
    code.load(sampleUnit("two"));
  }

  Value copy(Value value) {
    const Encoded encoded = marshaller.encode(value);
    return marshaller.decode(encoded.bytes.view(), encoded.names);
  }

  Value makeClosure(Value first, Value second, std::uint32_t function = 0) {
    const Value closure = heap.allocate(Header::fixed(Kind::Closure, 3, 3));
    closure.fields()[0] = code[0].descriptors[function].value().bits();
    closure.fields()[1] = first.bits();
    closure.fields()[2] = second.bits();
    return closure;
  }

  gc::Heap heap;
  interp::CodeStore code{{}, nullptr};
  TestNames names;
  Marshaller marshaller{heap, code, names};
};

/// Statics and externals stand for themselves, and other objects for their order of discovery.
inline std::vector<Word> shapeOf(Value root) {
  std::vector<Word> shape;
  std::vector<Value> objects;
  std::unordered_map<Word, Word> numbers;
  const auto mention = [&](Value value) {
    if (value.isImmediate() || value.header().isStatic() ||
        value.header().kind() == Kind::External) {
      shape.push_back(value.bits());
      return;
    }
    const auto [entry, isNew] = numbers.emplace(value.bits(), objects.size());
    if (isNew) {
      objects.push_back(value);
    }
    shape.push_back(entry->second * 8 + 2);
  };
  mention(root);
  for (std::size_t described = 0; described != objects.size();) {
    const Value object = objects[described++];
    const Header header = object.header();
    shape.push_back(header.bits());
    for (std::size_t index = 0; index < header.scanned(); ++index) {
      mention(object.field(index));
    }
    shape.insert(shape.end(), object.fields() + header.scanned(), object.fields() + header.words());
  }
  return shape;
}

class RandomGraphs {
 public:
  RandomGraphs(Fixture& fixture, std::uint64_t seed) : fixture_(fixture), random_(seed) {}

  Word below(Word bound) { return random_() % bound; }

  /// A vector of `size` objects whose fields point anywhere among them.
  Value make(std::size_t size) {
    objects_.clear();
    const Value root = fixture_.heap.allocate(Header::sequence(Kind::Values, size));
    for (std::size_t index = 0; index < size; ++index) {
      objects_.push_back(makeObject());
      root.fields()[index] = objects_.back().bits();
    }
    for (const Value object : objects_) {
      const std::size_t first = object.header().kind() == Kind::Closure ? 1 : 0;
      for (std::size_t index = first; index < object.header().scanned(); ++index) {
        if (object.field(index).isImmediate()) {
          object.fields()[index] = anyValue().bits();
        }
      }
    }
    return root;
  }

 private:
  const interp::LoadedUnit& anyUnit() { return fixture_.code[below(fixture_.code.size())]; }

  Value anyValue() {
    switch (below(8)) {
      case 0:
        return anyUnit().statics[below(3)];
      case 1:
      case 2:
      case 3:
        return objects_[below(objects_.size())];
      default:
        return Value::fromInt(static_cast<std::int64_t>(random_()) >> (1 + below(63)));
    }
  }

  /// With unit in its scanned fields, and noise in the rest.
  Value fill(Header header) {
    const Value object = fixture_.heap.allocate(header);
    std::fill_n(object.fields(), header.scanned(), Value().bits());
    const std::size_t bytes = header.kind() == Kind::Bytes   ? header.length()
                              : header.kind() == Kind::Raw32 ? header.length() * 4
                                                             : header.words() * 8;
    for (std::size_t index = header.scanned() * 8; index < bytes; ++index) {
      object.bytes()[index] = static_cast<char>(random_());
    }
    return object;
  }

  Value makeObject() {
    gc::Heap& heap = fixture_.heap;
    const Word fields = 1 + below(11);
    switch (below(8)) {
      case 0:
        return fill(Header::ref(below(4) != 0));
      case 1:
        return fill(Header::fixed(Kind::Record, fields, below(fields + 1), below(0x10000)));
      case 2: {
        const Value closure = fill(Header::fixed(Kind::Closure, fields, 1 + below(fields)));
        closure.fields()[0] = anyUnit().descriptors[below(2)].value().bits();
        return closure;
      }
      case 3: {
        const auto kind = static_cast<Kind>(static_cast<Word>(Kind::Values) + below(4));
        const Word length = below(40) == 0 ? below(1500) : below(10);
        return fill(Header::sequence(kind, length).with(below(2) * Header::mutableBit));
      }
      case 4: {
        const Value name = heap.makeRecord({heap.makeString("Failure"), Value::fromInt(12)});
        return heap.makeRecord({Value::fromInt(code::firstDynamicStamp), name, Value()});
      }
      case 5:
        return heap.makeExternal(std::make_unique<TestName>());
      default:
        return fill(Header::fixed(Kind::Record, fields, fields, below(10)));
    }
  }

  Fixture& fixture_;
  std::mt19937_64 random_;
  std::vector<Value> objects_;
};

}  // namespace paraml::marshal::testing
