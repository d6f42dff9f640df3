#pragma once

#include <cstdint>

namespace paraml::code {

/// How a value is held in a register, a field or an element. Only `Word` can be a pointer.
enum class Rep : std::uint8_t {
  Word,    ///< A pointer to an object, or the 63-bit integer n as 2n + 1
  Real64,  ///< An IEEE double
  Real32,  ///< An IEEE single; in a 64-bit place, the low half, with the rest zero
  Raw,     ///< 64 untagged bits: Word64 and Int64
};

constexpr bool isReal(Rep rep) {
  return rep == Rep::Real64 || rep == Rep::Real32;
}

constexpr std::uint64_t tagged(std::int64_t n) {
  return (static_cast<std::uint64_t>(n) << 1U) | 1U;
}

constexpr std::int64_t untagged(std::uint64_t bits) {
  return static_cast<std::int64_t>(bits) >> 1;
}

// How ML's types use these.
//
// - int, word, char, and the integers and words of up to 32 bits are tagged: integers
//   sign-extended, words zero-extended. unit and false are tagged 0; true is tagged 1.
// - IntInf.int is tagged when it fits 63 bits. Otherwise it is a byte vector: a 64-bit sign
//   (0, or 1 for negative), then the magnitude in little-endian 64-bit limbs, the last not zero.
// - A record stores its Word fields first and then the others, each group in label order.
// - The constructors of a datatype are numbered with the constant ones first. A constant one is
//   its number, tagged (nil, NONE: 0). Any other is a record with its number as the tag
//   (::, SOME: 1), holding the fields of its argument if that is declared as a record of two or
//   more fields, and otherwise the argument itself. The sole constructor of a datatype is its
//   argument, when that is a Word whatever the type arguments.
// - An exception is the record {stamp, {name, declaration}, argument}, without the argument if
//   it has none. The tagged stamp alone is its identity. `declaration` is the front end's number
//   for the exception declaration, by which the host finds the argument's type.

/// The exceptions that engines raise themselves, by stamp, which is also the declaration's number.
inline constexpr const char* engineExceptions[] = {"Overflow", "StackOverflow", "OutOfMemory"};
constexpr std::int64_t overflowStamp = 0;
constexpr std::int64_t stackOverflowStamp = 1;
constexpr std::int64_t outOfMemoryStamp = 2;

/// The compiler gives out stamps below this, and running programs those from here up.
constexpr std::int64_t firstDynamicStamp = std::int64_t{1} << 30;

}  // namespace paraml::code
