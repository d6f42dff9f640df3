#include "lang/front/elaborate/literal.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <string>
#include <vector>

namespace paraml::front {
namespace {

/// A sign and a magnitude, whose little-endian limbs do not end in zero.
struct Integer {
  bool negative = false;
  std::vector<std::uint64_t> limbs;
};

void multiplyAndAdd(std::vector<std::uint64_t>& limbs, std::uint64_t factor, std::uint64_t carry) {
  for (std::uint64_t& limb : limbs) {
    const __uint128_t product = (static_cast<__uint128_t>(limb) * factor) + carry;
    limb = static_cast<std::uint64_t>(product);
    carry = static_cast<std::uint64_t>(product >> 64U);
  }
  if (carry != 0) {
    limbs.push_back(carry);
  }
}

Integer parseInteger(std::string_view text) {
  constexpr std::size_t digitsAtOnce = 15;
  Integer result{text.front() == '~', {}};
  const int base = text.find('x') != std::string_view::npos ? 16 : 10;
  text.remove_prefix(text.find_last_of("~wx") + 1);
  while (!text.empty()) {
    const std::string_view digits = text.substr(0, digitsAtOnce);
    std::uint64_t value = 0;
    std::from_chars(digits.begin(), digits.end(), value, base);
    std::uint64_t factor = 1;
    for (std::size_t count = 0; count < digits.size(); ++count) {
      factor *= base;
    }
    multiplyAndAdd(result.limbs, factor, value);
    text.remove_prefix(digits.size());
  }
  return result;
}

unsigned widthOf(Builtin type) {
  switch (type) {
    case Builtin::Int8:
    case Builtin::Word8:
      return 8;
    case Builtin::Int16:
    case Builtin::Word16:
      return 16;
    case Builtin::Int31:
    case Builtin::Word31:
      return 31;
    case Builtin::Int32:
    case Builtin::Word32:
      return 32;
    case Builtin::Int64:
    case Builtin::Word64:
      return 64;
    default:
      return 63;
  }
}

bool evaluateInteger(typed::Literal& literal, Builtin type, SymbolTable& symbols) {
  Integer value = parseInteger(literal.written.text->text);
  const unsigned width = widthOf(type);
  std::uint64_t largest = ~std::uint64_t{0} >> (64 - width);
  if (literal.written.kind == ast::Literal::Kind::Integer) {
    largest = (largest / 2) + (value.negative ? 1 : 0);
  }
  const std::uint64_t low = value.limbs.empty() ? 0 : value.limbs.front();
  if (value.limbs.size() <= 1 && low <= largest) {
    const std::uint64_t bits = value.negative ? 0 - low : low;
    literal.bits = width == 64 ? bits : code::tagged(static_cast<std::int64_t>(bits));
    return true;
  }
  if (type != Builtin::IntInf) {
    return false;
  }
  value.limbs.insert(value.limbs.begin(), value.negative ? 1 : 0);
  literal.bytes = symbols.intern({reinterpret_cast<const char*>(value.limbs.data()),
                                  value.limbs.size() * sizeof(std::uint64_t)});
  return true;
}

/// `convert` rounds once, to the width wanted, and takes what is too small to zero.
template <class Bits, class Convert>
bool evaluateReal(typed::Literal& literal, Convert convert) {
  std::string text = textOf(literal.written.text);
  std::ranges::replace(text, '~', '-');
  const auto value = convert(text.c_str(), nullptr);
  literal.bits = std::bit_cast<Bits>(value);
  return std::isfinite(value);
}

}  // namespace

Type* scalarType(const typed::Literal& literal) {
  Type* type = resolve(literal.type);
  return type->name->builtin == Builtin::Exp ? resolve(type->parts.front()) : type;
}

bool evaluate(typed::Literal& literal, SymbolTable& symbols) {
  const Builtin type = scalarType(literal)->name->builtin;
  switch (type) {
    case Builtin::String:
      literal.bytes = literal.written.text;
      return true;
    case Builtin::Char:
      literal.bits = code::tagged(static_cast<unsigned char>(literal.written.text->text.front()));
      return true;
    case Builtin::Real:
      return evaluateReal<std::uint64_t>(literal, std::strtod);
    case Builtin::Real32:
      return evaluateReal<std::uint32_t>(literal, std::strtof);
    default:
      return evaluateInteger(literal, type, symbols);
  }
}

}  // namespace paraml::front
