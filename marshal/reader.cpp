#include "marshal/reader.hpp"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <utility>

#include "lang/support/varint.hpp"
#include "marshal/integers.hpp"
#include "marshal/pages.hpp"

namespace paraml::marshal {

using gc::Header;
using gc::Kind;
using gc::Value;
using gc::Word;

namespace {

/// A message of this size would fill much of the nursery, only to be copied out of it.
constexpr std::size_t leastOldSpaceBytes = std::size_t{256} << 10U;

[[noreturn]] void refuse(const char* fault) {
  throw Malformed(std::string("malformed message: ") + fault);
}

void require(bool condition, const char* fault) {
  if (!condition) [[unlikely]] {
    refuse(fault);
  }
}

void abandon(format::Fields fields) {
  std::fill(fields.next, fields.end, Value().bits());
}

}  // namespace

class Reader::Input {
 public:
  explicit Input(std::string_view bytes) : next_(bytes.data()), end_(next_ + bytes.size()) {}

  std::size_t left() const { return end_ - next_; }

  const char* take(std::size_t count) {
    require(count <= left(), "it is cut short");
    return std::exchange(next_, next_ + count);
  }

  unsigned byte() { return static_cast<unsigned char>(*take(1)); }

  /// A number of 1 to 8 bytes.
  [[gnu::always_inline]] Word sized(unsigned count) {
    Word number = 0;
    if (left() >= sizeof number) [[likely]] {
      std::memcpy(&number, take(count), sizeof number);
      return number & (~Word{0} >> (64 - 8 * count));
    }
    for (unsigned index = 0; index < count; ++index) {
      number |= Word{byte()} << (8 * index);
    }
    return number;
  }

  Word varintBelow(Word bound) {
    Word number = 0;
    require(readVarint(next_, end_, number), "a number is cut short or misspelt");
    require(number < bound, "a length or an index is out of range");
    return number;
  }

 private:
  const char* next_;
  const char* end_;
};

Value Reader::read(std::string_view bytes, std::span<const Value> names, const Graphs& graphs,
                   Remembered* whole) {
  struct ResetOnExit {
    Reader& reader;
    ~ResetOnExit() { reader.reset(); }
  } const resetOnExit{*this};

  Input input(bytes);
  const unsigned preamble = input.byte();
  require(preamble == format::Tree || preamble == format::Graph,
          "it is not from this version of paraML");
  remembering_ = preamble == format::Graph || whole != nullptr;
  intoOldSpace_ = whole != nullptr || bytes.size() >= leastOldSpaceBytes;
  flags_ = whole != nullptr && whole->listing != 0 ? Header::deepBit : 0;
  fieldsLeft_ = bytes.size();
  namesLeft_ = names;
  graphs_ = &graphs;

  Word root = 0;
  walk(input, root);
  if (whole != nullptr) {
    require(!objects_.empty() && objects_.size() == whole->objectCount,
            "a graph has another size than it claims");
    whole->objects.reserve(objects_.size());
    expectFilling(whole->objects.data(), objects_.size() * sizeof(Word));
    std::ranges::transform(objects_.elements(), std::back_inserter(whole->objects), &Value::bits);
    whole->isDeep = flags_ != 0;
    whole->units.assign(units_.elements().begin(), units_.elements().end());
  }
  return Value::fromBits(root);
}

[[gnu::always_inline]] inline Reader::Item Reader::allocate(Header header) {
  const std::size_t scanned = header.scanned();
  require(scanned <= fieldsLeft_, "it is cut short");
  fieldsLeft_ -= scanned;
  if (remembering_) {
    objects_.reserve(1);
  }
  const Value object =
      intoOldSpace_ ? heap_.allocateOld(header.with(flags_)) : heap_.allocate(header);
  if (remembering_) {
    objects_.push(object);
  }
  return {object, {object.fields(), object.fields() + scanned}};
}

// Invariant: the fields that are yet to be filled are `fields` and those of `pending_`. Only copies
// of `input` are passed on, so that it stays in registers.
void Reader::walk(Input input, Word& root) {
  format::Fields fields{&root, &root + 1};
  try {
    while (true) {
      if (fields.next == fields.end) {
        if (pending_.empty()) {
          break;
        }
        fields = pending_.pop();
      }

      const unsigned code = input.byte();
      if (code >= format::SmallInteger) {
        *fields.next++ = Value::fromInt(code - format::SmallInteger).bits();
        continue;
      }
      if (code < format::Earlier) {
        const Word number = input.sized(code - format::Integer + 1);
        require(number >> 63U == 0, "an integer is too large");
        *fields.next++ = Value::fromInt(unzigzag(number)).bits();
        continue;
      }

      // Nothing may throw between an object's allocation and its place in the invariant.
      pending_.reserve(1);
      Item item;
      if (code >= format::SmallRecord) [[likely]] {
        const Word count = code % format::smallFields + 1;
        const Word tag = (code - format::SmallRecord) / format::smallFields;
        item = allocate(Header::fixed(Kind::Record, count, count, tag));
      } else {
        Input rest = input;
        if (code >= format::Integers) {
          item = {readIntegers(rest, code), {}};
        } else if (code >= format::Sequence && code <= format::Closure) {
          item = readObject(rest, code);
        } else {
          item = {readReference(rest, code), {}};
        }
        input = rest;
      }
      *fields.next = item.value.bits();
      // Names are not made here, and so may be young.
      if (intoOldSpace_ && heap_.isYoung(item.value) && fields.next != &root) [[unlikely]] {
        heap_.remember(*fields.next);
      }
      ++fields.next;
      if (item.unfilled.next != item.unfilled.end) {
        if (fields.next != fields.end) {
          pending_.push(fields);
        }
        fields = item.unfilled;
      }
    }
  } catch (...) {
    abandon(fields);
    throw;
  }
  require(input.left() == 0, "bytes follow its end");
}

Reader::Item Reader::readObject(Input& input, unsigned code) {
  const Word mutability = code % 2 == 1 ? Header::mutableBit : 0;
  Header header(0);
  if (code < format::Record) {
    const auto kind =
        static_cast<Kind>(static_cast<unsigned>(Kind::Values) + (code - format::Sequence) / 2);
    header = Header::sequence(kind, input.varintBelow(input.left()));
  } else {
    const Word fields = input.varintBelow(code::maxFields + 1);
    const Word scanned = input.varintBelow(fields + 1);
    const Word tag = input.varintBelow(code::maxFields + 1);
    header =
        Header::fixed(code == format::Closure ? Kind::Closure : Kind::Record, fields, scanned, tag);
  }
  const std::size_t rawBytes = format::rawBytes(header);
  const char* raw = input.take(rawBytes);

  Value function;
  if (code == format::Closure) {
    require(header.scanned() != 0 && input.byte() == format::Function, "a closure has no function");
    function = readReference(input, format::Function);
  }
  Item item = allocate(header.with(mutability));
  if (code == format::Closure) {
    *item.unfilled.next++ = function.bits();
  }
  std::memcpy(item.unfilled.end, raw, rawBytes);
  return item;
}

Value Reader::readIntegers(Input& input, unsigned code) {
  const unsigned scale = (code - format::Integers) / 2;
  require(scale < integers::scales, "an item is of no known kind");
  const Word length = input.varintBelow(input.left());
  const char* raw = input.take(length << scale);
  const Header header = Header::sequence(Kind::Values, length);
  const Value sequence = allocate(header.with(code % 2 == 1 ? Header::mutableBit : 0)).value;
  integers::unpack(raw, scale, {sequence.fields(), length});
  return sequence;
}

Value Reader::readReference(Input& input, unsigned code) {
  if (code < format::Sequence) {
    const Word distance = input.sized(code - format::Earlier + 1);
    require(distance < objects_.size(), "it refers to an object that it does not hold");
    return objects_.elements()[objects_.size() - 1 - distance];
  }
  if (code == format::Function) {
    const interp::LoadedUnit& unit = readUnit(input);
    return unit.descriptors[input.varintBelow(unit.unit.functions.size())].value();
  }
  if (code == format::Static) {
    const interp::LoadedUnit& unit = readUnit(input);
    return unit.statics[input.varintBelow(unit.statics.size())];
  }
  if (code == format::Recalled) {
    const Remembered& graph = *(*graphs_)[input.varintBelow(graphs_->size())];
    return Value::fromBits(graph.objects[input.varintBelow(graph.objects.size())]);
  }
  require(code == format::Name, "an item is of no known kind");
  require(!namesLeft_.empty(), "it holds more names than came with it");
  const Value name = namesLeft_.front();
  namesLeft_ = namesLeft_.subspan(1);
  objects_.push(name);
  return name;
}

const interp::LoadedUnit& Reader::readUnit(Input& input) {
  const Word place = input.varintBelow(units_.size() + 1);
  if (place == units_.size()) {
    code::UnitId id;
    std::memcpy(id.hash.data(), input.take(sizeof id), sizeof id);
    const interp::LoadedUnit* unit = code_.find(id);
    require(unit != nullptr, "it refers to code that has not arrived");
    units_.push(unit);
  }
  return *units_.elements()[place];
}

void Reader::reset() {
  for (const format::Fields fields : pending_.elements()) {
    abandon(fields);
  }
  pending_.clear();
  objects_.clear();
  units_.clear();
}

}  // namespace paraml::marshal
