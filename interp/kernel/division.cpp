// Integer division, in terms of Quot if the divisor varies, and else of multiplication.
#include <bit>

#include "interp/kernel/builder.hpp"

namespace paraml::interp::kernel {

using Bound = Range::Bound;

ValueId Builder::knownWithin(ValueId value, Range range) {
  if (range.isWithin(Range::of(kind(value)))) {
    nodes_[value].range = nodes_[value].range.meet(range);
  }
  return value;
}

ValueId Builder::divide(Op op, ValueId x, ValueId y) {
  const Kind kind = this->kind(x);
  const Range bounds = exactRange(op, kind, range(x), range(y));
  const Bound divisor = range(y).low;
  if (is(y, 0)) {
    return y;
  }
  if (range(x).low >= 0 && divisor >= 0) {
    op = op == Op::Quot ? Op::Div : op == Op::Rem ? Op::Mod : op;
  }
  const bool roundsDown = op == Op::Div || op == Op::Mod;
  const bool wantsQuotient = op == Op::Quot || op == Op::Div;
  if (!isConstant(y) || (divisor < 0 && roundsDown) || divisor == Range::of(kind).low) {
    return knownWithin(divideByVariable(op, x, y), bounds);
  }
  if (op == Op::Mod && (divisor & (divisor - 1)) == 0) {
    return of(Op::And, x, integer(kind, divisor - 1));
  }
  if (fitsInt32(op, x, y)) {
    return inInt32(op, x, y);
  }
  const ValueId quotient = quotientByConstant(roundsDown, x, divisor);
  if (wantsQuotient) {
    return quotient;
  }
  return knownWithin(of(Op::Subtract, x, of(Op::Multiply, quotient, y)), bounds);
}

ValueId Builder::divideByVariable(Op op, ValueId x, ValueId y) {
  const Kind kind = this->kind(x);
  const bool isPlain = isConstant(y) && range(y).low != Range::of(kind).low;
  const ValueId quotient = isPlain ? of(Op::Quot, x, y) : make(Op::Quot, kind, std::array{x, y});
  if (op == Op::Quot) {
    return quotient;
  }
  const ValueId zero = integer(kind, 0);
  const ValueId rest = of(Op::Subtract, x, of(Op::Multiply, quotient, y));
  const ValueId remainder = knownWithin(of(Op::Select, of(Op::Equal, y, zero), zero, rest),
                                        exactRange(Op::Rem, kind, range(x), range(y)));
  if (op == Op::Rem) {
    return remainder;
  }
  const ValueId roundedUp =
      of(Op::And, of(Op::NotEqual, remainder, zero), of(Op::Less, of(Op::Xor, remainder, y), zero));
  return op == Op::Div ? of(Op::Subtract, quotient, convert(kind, roundedUp))
                       : of(Op::Select, roundedUp, of(Op::Add, remainder, y), remainder);
}

/// The divisor is positive if it rounds down.
ValueId Builder::quotientByConstant(bool roundsDown, ValueId x, Bound divisor) {
  if (divisor < 0) {
    return of(Op::Negate, quotientByConstant(false, x, -divisor));
  }
  const Kind kind = this->kind(x);
  const auto bits = static_cast<std::uint64_t>(divisor);
  if (divisor == 1 || (roundsDown && std::has_single_bit(bits))) {
    return of(Op::ShiftRight, x, integer(kind, std::countr_zero(bits)));
  }
  const auto rounded = [&](Bound n) { return n / divisor - (roundsDown && n % divisor < 0); };
  const Range bounds{rounded(range(x).low), rounded(range(x).high)};
  if (bounds.low == bounds.high) {
    return integer(kind, bounds.low);
  }
  const ValueId sign = of(Op::ShiftRight, x, integer(kind, 8 * widthOf(kind) - 1));
  const ValueId positive = roundsDown ? of(Op::Xor, x, sign) : of(Op::Abs, x);
  const ValueId flipped = of(Op::Xor, unsignedQuotient(positive, divisor), sign);
  return knownWithin(roundsDown ? flipped : of(Op::Subtract, flipped, sign), bounds);
}

/// With w bits, `x` is at most 2^(w-1) as an unsigned number. For 2^(l-1) < divisor <= 2^l, the
/// multiplier 2^(w-1+l) / divisor, rounded up, then fits w bits and errs by less than 1 / divisor.
ValueId Builder::unsignedQuotient(ValueId x, Bound divisor) {
  const Kind kind = this->kind(x);
  const auto bits = static_cast<std::uint64_t>(divisor);
  const auto power = static_cast<int>(std::bit_width(bits - 1));
  if (std::has_single_bit(bits)) {
    return of(Op::ShiftRightZeros, x, integer(kind, power));
  }
  const Bound multiplier = (Bound{1} << (8 * widthOf(kind) - 1 + power)) / divisor + 1;
  const ValueId high = of(Op::MultiplyHigh, x, integer(kind, multiplier));
  return of(Op::ShiftRightZeros, high, integer(kind, power - 1));
}

}  // namespace paraml::interp::kernel
