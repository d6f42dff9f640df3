// The representation of values.
//
// A value is one 64-bit word: an integer n as 2n + 1, or the address of an object's header. The
// header is followed by the object's fields or elements, padded with zeros to a whole word.
//
//              63      48 47      32 31      16 15    8 7      4    3     2      1     0
//   fixed     |   tag    | scanned  |  fields  | spare | kind   | deep |static|mutable| 1 |
//   sequence  |        length in elements      | spare | kind   | deep |static|mutable| 1 |
//
// The first `scanned` fields of a fixed object are values, and the rest are raw bits. Bit 0 is
// clear only while the collector or the marshaller has put something else in the header's place.
// `static` objects belong to a code unit and lie outside the heap. `deep` marks the objects
// of the graphs that the marshaller remembers. Two of the spare bits are the farms'
// (cellrt/isolation.hpp): a store to a `watched` object is noted in its process's journal.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace paraml::gc {

using Word = std::uint64_t;

enum class Kind : std::uint8_t {
  Record,    ///< Also constructors and exceptions; a ref is a mutable record of one field
  Closure,   ///< Field 0 is a Function, and counts as scanned
  Function,  ///< A descriptor (interp/code_store.hpp): static, with no fields
  External,  ///< One raw field, which owns a gc::External
  Values,    ///< The sequences, by element: vectors if immutable, else arrays
  Raw64,     ///< Real64 or Raw
  Raw32,
  Bytes,
};

class Header {
 public:
  static constexpr Word presentBit = 1;
  static constexpr Word mutableBit = 2;
  static constexpr Word staticBit = 4;
  static constexpr Word deepBit = 8;
  static constexpr Word watchedBit = 0x100;
  static constexpr Word seenBit = 0x200;
  static constexpr unsigned kindShift = 4;
  static constexpr unsigned sizeShift = 16;
  static constexpr unsigned scannedShift = 32;
  static constexpr unsigned tagShift = 48;

  constexpr explicit Header(Word bits) : bits_(bits) {}

  static constexpr Header fixed(Kind kind, Word fields, Word scanned, Word tag = 0) {
    return Header(presentBit | static_cast<Word>(kind) << kindShift | fields << sizeShift |
                  scanned << scannedShift | tag << tagShift);
  }
  static constexpr Header sequence(Kind kind, Word length) {
    return Header(presentBit | static_cast<Word>(kind) << kindShift | length << sizeShift);
  }
  static constexpr Header ref(bool scanned) {
    return fixed(Kind::Record, 1, scanned ? 1 : 0).with(mutableBit);
  }

  constexpr Header with(Word flags) const { return Header(bits_ | flags); }
  constexpr Header without(Word flags) const { return Header(bits_ & ~flags); }

  constexpr Word bits() const { return bits_; }
  constexpr Kind kind() const { return static_cast<Kind>(bits_ >> kindShift & 0xFU); }
  constexpr bool isMutable() const { return (bits_ & mutableBit) != 0; }
  constexpr bool isStatic() const { return (bits_ & staticBit) != 0; }
  constexpr bool isSequence() const { return kind() >= Kind::Values; }
  constexpr Word tag() const { return bits_ >> tagShift; }
  constexpr Word length() const { return bits_ >> sizeShift; }

  /// The words after the header.
  constexpr std::size_t words() const {
    if (!isSequence()) {
      return bits_ >> sizeShift & 0xFFFFU;
    }
    if (kind() == Kind::Bytes) {
      return (length() + 7) / 8;
    }
    return kind() == Kind::Raw32 ? (length() + 1) / 2 : length();
  }

  /// How many of those words, from the first, are values.
  constexpr std::size_t scanned() const {
    if (!isSequence()) {
      return bits_ >> scannedShift & 0xFFFFU;
    }
    return kind() == Kind::Values ? length() : 0;
  }

 private:
  Word bits_;
};

class Value {
 public:
  /// Unit.
  constexpr Value() = default;

  static constexpr Value fromBits(Word bits) { return Value(bits); }
  static constexpr Value fromInt(std::int64_t n) { return Value(static_cast<Word>(n) << 1U | 1U); }
  static constexpr Value fromBool(bool truth) { return fromInt(truth ? 1 : 0); }
  static Value fromObject(const Word* header) { return Value(reinterpret_cast<Word>(header)); }

  constexpr Word bits() const { return bits_; }
  constexpr bool isImmediate() const { return (bits_ & 1U) != 0; }
  constexpr std::int64_t toInt() const { return static_cast<std::int64_t>(bits_) >> 1; }
  constexpr bool toBool() const { return toInt() != 0; }
  constexpr bool operator==(const Value&) const = default;

  Word* object() const { return reinterpret_cast<Word*>(bits_); }
  Header header() const { return Header(*object()); }
  Word* fields() const { return object() + 1; }
  Value field(std::size_t index) const { return Value(fields()[index]); }
  char* bytes() const { return reinterpret_cast<char*>(fields()); }
  std::string_view text() const { return {bytes(), header().length()}; }

 private:
  constexpr explicit Value(Word bits) : bits_(bits) {}

  Word bits_ = 1;
};

}  // namespace paraml::gc
