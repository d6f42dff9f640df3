#include "lang/opt/fold.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>

namespace paraml::opt {
namespace {

using namespace ir;
using Folded = std::optional<Atom>;

Atom truth(bool holds) {
  return Atom::integer(holds ? 1 : 0);
}

Atom word(std::uint64_t value) {
  return Atom::integer(static_cast<std::int64_t>(value));
}

Atom raw(std::uint64_t bits) {
  return Atom::immediate(Rep::Raw, bits);
}

bool isObject(const Atom& atom) {
  return atom.bytes() != nullptr || atom.function() != nullptr ||
         atom.madeBy(Op::Record) != nullptr;
}

/// What overflows is left to raise when it runs.
Folded checked(bool overflowed, const std::int64_t& result) {
  if (overflowed || code::untagged(code::tagged(result)) != result) {
    return std::nullopt;
  }
  return Atom::integer(result);
}

Folded foldDivision(Op op, std::int64_t a, std::int64_t b) {
  if (b == 0) {
    return std::nullopt;
  }
  const bool roundsDown = a % b != 0 && (a < 0) != (b < 0);
  switch (op) {
    case Op::QuotInt:
      return checked(false, a / b);
    case Op::RemInt:
      return checked(false, a % b);
    case Op::DivInt:
      return checked(false, a / b - (roundsDown ? 1 : 0));
    default:
      return checked(false, a % b + (roundsDown ? b : 0));
  }
}

Folded foldTagged(Op op, std::uint64_t left, std::uint64_t right) {
  const std::int64_t a = code::untagged(left);
  const std::int64_t b = code::untagged(right);
  const std::uint64_t x = left >> 1U;
  const std::uint64_t y = right >> 1U;
  std::int64_t product = 0;
  switch (op) {
    case Op::AddInt:
      return checked(false, a + b);
    case Op::SubInt:
      return checked(false, a - b);
    case Op::MulInt:
      return checked(__builtin_mul_overflow(a, b, &product), product);
    case Op::QuotInt:
    case Op::RemInt:
    case Op::DivInt:
    case Op::ModInt:
      return foldDivision(op, a, b);
    case Op::AddWord:
      return word(x + y);
    case Op::SubWord:
      return word(x - y);
    case Op::MulWord:
      return word(x * y);
    case Op::DivWord:
      return y != 0 ? Folded(word(x / y)) : std::nullopt;
    case Op::ModWord:
      return y != 0 ? Folded(word(x % y)) : std::nullopt;
    case Op::XorWord:
      return word(x ^ y);
    case Op::ShiftLeftWord:
      return word(x << (y % 64));
    case Op::ShiftRightWord:
      return word(x >> (y % 64));
    case Op::ShiftSignedWord:
      return Atom::integer(a >> (y % 64));
    default:
      return std::nullopt;
  }
}

Atom real(double value) {
  return Atom::immediate(Rep::Real64, std::bit_cast<std::uint64_t>(value));
}

double realOf(const Atom& immediate) {
  return std::bit_cast<double>(immediate.bits());
}

Folded foldImmediates(Op op, const Atom& left, const Atom& right) {
  const std::uint64_t x = left.bits();
  const std::uint64_t y = right.bits();
  const std::uint64_t shift = (y >> 1U) % 64;
  switch (op) {
    case Op::And:
      return Atom::immediate(left.rep(), x & y);
    case Op::Or:
      return Atom::immediate(left.rep(), x | y);
    case Op::AddRaw:
      return raw(x + y);
    case Op::SubRaw:
      return raw(x - y);
    case Op::MulRaw:
      return raw(x * y);
    case Op::XorRaw:
      return raw(x ^ y);
    case Op::ShiftLeftRaw:
      return raw(x << shift);
    case Op::ShiftRightRaw:
      return raw(x >> shift);
    case Op::ShiftSignedRaw:
      return raw(static_cast<std::uint64_t>(static_cast<std::int64_t>(x) >> shift));
    case Op::Equal:
      return truth(x == y);
    case Op::Less:
      return truth(static_cast<std::int64_t>(x) < static_cast<std::int64_t>(y));
    case Op::LessEqual:
      return truth(static_cast<std::int64_t>(x) <= static_cast<std::int64_t>(y));
    case Op::Below:
      return truth(x < y);
    case Op::BelowEqual:
      return truth(x <= y);
    default:
      return foldTagged(op, x, y);
  }
}

/// Where the result is exact, and no zero, it is the same in every rounding mode.
Folded foldDoubles(Op op, double x, double y) {
  const auto exact = [](double result, double error) {
    const bool isPlain = error == 0 && std::abs(result) > 0x1p-500 && std::abs(result) < 0x1p500;
    return isPlain ? Folded(real(result)) : std::nullopt;
  };
  switch (op) {
    case Op::MulReal:
      return exact(x * y, std::fma(x, y, -(x * y)));
    case Op::DivReal:
      return std::abs(x) > 0x1p-500 ? exact(x / y, std::fma(x / y, y, -x)) : std::nullopt;
    case Op::EqualReal:
      return truth(x == y);
    case Op::LessReal:
      return truth(x < y);
    case Op::LessEqualReal:
      return truth(x <= y);
    default:
      return std::nullopt;
  }
}

Folded foldIdentity(Op op, const Atom& left, const Atom& right) {
  const Atom zero = Atom::integer(0);
  const Atom one = Atom::integer(1);
  const auto otherThan = [&](const Atom& identity) -> Folded {
    if (left == identity) {
      return right;
    }
    return right == identity ? Folded(left) : std::nullopt;
  };
  switch (op) {
    case Op::AddInt:
    case Op::AddWord:
    case Op::XorWord:
    case Op::Or:
      return otherThan(zero);
    case Op::MulInt:
    case Op::MulWord:
      return otherThan(one);
    case Op::And:
      return otherThan(Atom::integer(-1));
    case Op::SubInt:
    case Op::SubWord:
    case Op::ShiftLeftWord:
    case Op::ShiftRightWord:
    case Op::ShiftSignedWord:
      return right == zero ? Folded(left) : std::nullopt;
    case Op::Equal:
      if ((isObject(left) && right.isImmediate()) || (left.isImmediate() && isObject(right))) {
        return truth(false);
      }
      return left == right ? Folded(truth(true)) : std::nullopt;
    default:
      return std::nullopt;
  }
}

/// Reals are folded only where no rounding is involved, since programs can set its mode.
Folded foldUnaryImmediate(Op op, const Atom& operand, Rep result) {
  constexpr std::int64_t exactInSingle = 1 << 24;
  const std::uint64_t bits = operand.bits();
  const std::int64_t n = code::untagged(bits);
  switch (op) {
    case Op::IsImmediate:
      return truth(true);
    case Op::Tag:
      return word(bits);
    case Op::UntagSigned:
      return raw(static_cast<std::uint64_t>(n));
    case Op::UntagUnsigned:
      return raw(bits >> 1U);
    case Op::NegReal:
      return Atom::immediate(result,
                             bits ^ (std::uint64_t{1} << (result == Rep::Real64 ? 63 : 31)));
    case Op::IntToReal:
      if (result == Rep::Real64 && std::abs(n) <= exactInSingle) {
        return real(static_cast<double>(n));
      }
      return std::nullopt;
    default:
      return std::nullopt;
  }
}

/// In a branch that cannot be reached, a field may be missing or of another type.
Folded foldField(const Operation& field) {
  const Operation* record = field.operands[0].madeBy(Op::Record);
  if (record == nullptr || field.number >= record->operands.size() ||
      record->operands[field.number].rep() != field.result->rep) {
    return std::nullopt;
  }
  return record->operands[field.number];
}

Folded foldUnary(const Operation& operation) {
  const Atom& operand = operation.operands[0];
  switch (operation.op) {
    case Op::Move:
      return operand;
    case Op::Field:
      return foldField(operation);
    case Op::Length:
      if (operand.bytes() != nullptr) {
        return word(operand.bytes()->size());
      }
      for (const Op maker : {Op::NewArray, Op::NewBytes}) {
        if (const Operation* array = operand.madeBy(maker)) {
          return array->operands[0];
        }
      }
      break;
    case Op::IsImmediate:
      if (isObject(operand)) {
        return truth(false);
      }
      break;
    case Op::Tag:
      for (const Op inverse : {Op::UntagSigned, Op::UntagUnsigned}) {
        if (const Operation* untag = operand.madeBy(inverse)) {
          return untag->operands[0];
        }
      }
      break;
    default:
      break;
  }
  if (operand.isImmediate()) {
    return foldUnaryImmediate(operation.op, operand, operation.result->rep);
  }
  return std::nullopt;
}

/// Whether the value is sure to be an immediate when the program runs.
bool isInteger(const Atom& atom) {
  if (atom.variable() == nullptr || atom.variable()->definition == nullptr) {
    return atom.isImmediate();
  }
  const Op op = atom.variable()->definition->op;
  return op <= Op::ShiftSignedWord || op == Op::Length || op == Op::LoadByte || code::isTest(op);
}

/// Eight of the bytes, padded with zeros as they are in memory.
Folded wordOf(const std::string& bytes, std::uint64_t index) {
  std::array<char, sizeof(std::uint64_t)> part{};
  if (index >= (bytes.size() + part.size() - 1) / part.size()) {
    return std::nullopt;
  }
  bytes.copy(part.data(), part.size(), index * part.size());
  return raw(std::bit_cast<std::uint64_t>(part));
}

Folded foldBinary(Operation& operation) {
  const Atom& left = operation.operands[0];
  const Atom& right = operation.operands[1];
  if (operation.op == Op::EqualDeep) {
    if (left.bytes() != nullptr && right.bytes() != nullptr) {
      return truth(*left.bytes() == *right.bytes());
    }
    if (isInteger(left) || isInteger(right)) {
      operation.op = Op::Equal;
    }
  }
  if (left.isImmediate() && right.isImmediate()) {
    return left.rep() == Rep::Real64 && right.rep() == Rep::Real64
               ? foldDoubles(operation.op, realOf(left), realOf(right))
               : foldImmediates(operation.op, left, right);
  }
  if (operation.op == Op::DivReal && right.isImmediate() && right.rep() == Rep::Real64) {
    // Only a power of two has an exact reciprocal.
    if (const Folded reciprocal = foldDoubles(Op::DivReal, 1, realOf(right))) {
      operation.op = Op::MulReal;
      operation.operands[1] = *reciprocal;
    }
  }
  if (operation.op == Op::LoadByte && left.bytes() != nullptr && right.isImmediate() &&
      right.bits() >> 1U < left.bytes()->size()) {
    return word(static_cast<unsigned char>((*left.bytes())[right.bits() >> 1U]));
  }
  if (operation.op == Op::Load && left.bytes() != nullptr && right.isImmediate()) {
    return wordOf(*left.bytes(), right.bits() >> 1U);
  }
  return foldIdentity(operation.op, left, right);
}

}  // namespace

std::optional<Atom> fold(Operation& operation) {
  Folded folded;
  if (operation.operands.size() == 1) {
    folded = foldUnary(operation);
  } else if (operation.operands.size() == 2) {
    folded = foldBinary(operation);
  }
  return folded && folded->rep() == operation.result->rep ? folded : std::nullopt;
}

}  // namespace paraml::opt
