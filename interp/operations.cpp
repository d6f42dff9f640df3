#include "interp/operations.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

namespace paraml::interp {

namespace {

using gc::Header;
using gc::Kind;
using gc::Value;
using gc::Word;

void chargeFor(std::size_t words, std::int64_t& fuel) {
  fuel -= static_cast<std::int64_t>(1 + words / wordsPerFuel);
}

bool differAtOnce(Value left, Value right) {
  if (left.header().words() == 0 || right.header().words() == 0) {
    return false;
  }
  const Word first = left.fields()[0];
  const Word second = right.fields()[0];
  return first != second && ((first | second) & 1U) != 0;
}

/// Compares two distinct objects in all but the values that they hold.
bool equalOnSurface(Value left, Value right, std::int64_t& fuel) {
  const Header header = left.header().without(bitsIgnoredByEquality);
  if (header.bits() != right.header().without(bitsIgnoredByEquality).bits() || header.isMutable() ||
      (header.kind() != Kind::Record && !header.isSequence())) {
    return false;
  }
  chargeFor(header.words(), fuel);
  const std::size_t scanned = header.scanned();
  const std::size_t raw = header.words() - scanned;
  // Padding is zero, so whole words can be compared.
  return raw == 0 ||
         std::memcmp(left.fields() + scanned, right.fields() + scanned, raw * sizeof(Word)) == 0;
}

/// Fields that are yet to be compared.
struct Fields {
  const Word* left;
  const Word* right;
  std::size_t count;
};

/// A stack that allocates nothing while it is shallow.
class PendingFields {
 public:
  bool empty() const { return size_ == 0; }

  void push(Fields fields) {
    if (size_ < shallowCount) {
      shallow_[size_] = fields;
    } else {
      deep_.push_back(fields);
    }
    ++size_;
  }

  Fields pop() {
    if (--size_ < shallowCount) {
      return shallow_[size_];
    }
    const Fields fields = deep_.back();
    deep_.pop_back();
    return fields;
  }

 private:
  static constexpr std::size_t shallowCount = 32;

  Fields shallow_[shallowCount];
  std::vector<Fields> deep_;
  std::size_t size_ = 0;
};

[[gnu::noinline]] bool equalFields(Value first, Value second, std::int64_t& fuel) {
  Fields fields{first.fields(), second.fields(), first.header().scanned()};
  PendingFields pending;
  while (fields.count != 0 || !pending.empty()) {
    if (fields.count == 0) {
      fields = pending.pop();
    }
    const Value left = Value::fromBits(*fields.left++);
    const Value right = Value::fromBits(*fields.right++);
    --fields.count;
    if (left == right) {
      continue;
    }
    if (left.isImmediate() || right.isImmediate() || !equalOnSurface(left, right, fuel)) {
      return false;
    }
    if (const std::size_t scanned = left.header().scanned(); scanned != 0) {
      if (fields.count != 0) {
        pending.push(fields);
      }
      fields = {left.fields(), right.fields(), scanned};
    }
  }
  return true;
}

Header chargedArray(Kind kind, std::int64_t length, std::int64_t& fuel) {
  const Header header = Header::sequence(kind, static_cast<Word>(length)).with(Header::mutableBit);
  chargeFor(header.words(), fuel);
  return header;
}

}  // namespace

Header headerFor(Kind kind, std::span<const code::Operand> fields, Word tag) {
  const auto scanned = std::ranges::count(fields, code::Rep::Word, &code::Operand::rep);
  return Header::fixed(kind, fields.size(), static_cast<Word>(scanned), tag);
}

Value makeException(gc::Heap& heap, std::int64_t stamp) {
  const Value number = Value::fromInt(stamp);
  return heap.makeRecord(
      {number, heap.makeRecord({heap.makeString(code::engineExceptions[stamp]), number})});
}

bool equalDeep(Value left, Value right, std::int64_t& fuel) {
  if (left == right) {
    return true;
  }
  if (left.isImmediate() || right.isImmediate() || differAtOnce(left, right) ||
      !equalOnSurface(left, right, fuel)) {
    return false;
  }
  return left.header().scanned() == 0 || equalFields(left, right, fuel);
}

Value newArray(gc::Heap& heap, std::int64_t length, Word element, code::Rep rep,
               std::int64_t& fuel) {
  if (rep == code::Rep::Real32) {
    const Value array = heap.allocate(chargedArray(Kind::Raw32, length, fuel));
    const auto bits = static_cast<std::uint32_t>(element);
    for (std::int64_t index = 0; index < length; ++index) {
      std::memcpy(array.bytes() + index * sizeof bits, &bits, sizeof bits);
    }
    return array;
  }
  const Kind kind = rep == code::Rep::Word ? Kind::Values : Kind::Raw64;
  return heap.makeFilled(chargedArray(kind, length, fuel), element);
}

Value newBytes(gc::Heap& heap, std::int64_t length, std::int64_t& fuel) {
  return heap.allocate(chargedArray(Kind::Bytes, length, fuel));
}

}  // namespace paraml::interp
