// Where ML would raise an exception. At an active point with no earlier fault, each Int operand is
// an ML int, so a sum or a difference is exact in 64 bits.
#include "interp/kernel/builder.hpp"
#include "interp/kernel/operators.hpp"

namespace paraml::interp::kernel {

std::optional<ValueId> Builder::hazard(Hazard hazard, ValueId active, Op op, Operands operands) {
  const Kind result = kind(apply(op, operands));
  const ValueId x = operands.front();
  const ValueId y = operands.back();
  const bool makesWhole = isInteger(result) && isReal(kind(y));
  std::optional<ValueId> bad;
  if (hazard == Hazard::Div && op >= Op::Quot && op <= Op::Mod) {
    bad = of(Op::Equal, y, integer(result, 0));
  } else if (hazard == Hazard::Domain && makesWhole) {
    bad = of(Op::NotEqual, x, x);
  } else if (hazard == Hazard::Overflow && makesWhole) {
    bad = realOverflow(result, x);
  } else if (hazard == Hazard::Overflow && result == Kind::Int) {
    bad = integerOverflow(op, x, y);
  }
  if (bad) {
    bad = of(Op::And, active, *bad);
  }
  return bad && is(*bad, 0) ? std::nullopt : bad;
}

ValueId Builder::outside(ValueId value, Range possible, Range allowed) {
  const bool mayBeLow = possible.low < allowed.low;
  const bool mayBeHigh = possible.high > allowed.high;
  if (mayBeLow && mayBeHigh && allowed.low == mlInts.low && allowed.high == mlInts.high) {
    const ValueId raised = of(Op::Subtract, value, integer(Kind::Int, mlInts.low));
    return of(Op::Less, raised, integer(Kind::Int, 0));
  }
  const ValueId never = integer(Kind::Bool, 0);
  return of(Op::Or, mayBeLow ? of(Op::Less, value, integer(Kind::Int, allowed.low)) : never,
            mayBeHigh ? of(Op::Less, integer(Kind::Int, allowed.high), value) : never);
}

std::optional<ValueId> Builder::integerOverflow(Op op, ValueId x, ValueId y) {
  const bool mayGrow = op <= Op::Abs || op == Op::Quot || op == Op::Div || op == Op::ShiftLeft ||
                       op == Op::ShiftRightZeros;
  if (!mayGrow) {
    return std::nullopt;
  }
  const Range exact = exactRange(op, Kind::Int, range(x).meet(mlInts), range(y).meet(mlInts));
  if (exact.isWithin(mlInts)) {
    return std::nullopt;
  }
  if (op == Op::Multiply) {
    return isConstant(x) ? productOverflow(y, x) : productOverflow(x, y);
  }
  if (op == Op::Quot || op == Op::Div) {
    return of(Op::And, of(Op::Equal, y, integer(Kind::Int, -1)),
              of(Op::Equal, x, integer(Kind::Int, mlInts.low)));
  }
  const ValueId result = operandCount(op) == 1 ? of(op, x) : of(op, x, y);
  const ValueId bad = outside(result, exact, mlInts);
  if (op == Op::ShiftLeft) {
    return of(Op::Or, bad, of(Op::NotEqual, of(Op::ShiftRight, result, y), x));
  }
  return bad;
}

ValueId Builder::productOverflow(ValueId x, ValueId y) {
  if (isConstant(y)) {
    const Range::Bound first = mlInts.low / range(y).low;
    const Range::Bound last = mlInts.high / range(y).low;
    return outside(x, range(x).meet(mlInts), {std::min(first, last), std::max(first, last)});
  }
  // The product in reals errs very little. Where it is below 1.5 * 2^62, that in 64 bits is exact.
  const ValueId rough = of(Op::Multiply, convert(Kind::Real, x), convert(Kind::Real, y));
  return of(Op::Or, of(Op::Less, real(Kind::Real, 0x1.8p62), of(Op::Abs, rough)),
            outside(of(Op::Multiply, x, y), Range::of(Kind::Int), mlInts));
}

ValueId Builder::realOverflow(Kind to, ValueId x) {
  const double limit = wholeLimit(to);
  const bool hasFractions = to == Kind::Int32 && kind(x) == Kind::Real;
  const ValueId isLow = hasFractions ? of(Op::LessEqual, x, real(kind(x), -limit - 1))
                                     : of(Op::Less, x, real(kind(x), -limit));
  return of(Op::Or, isLow, of(Op::LessEqual, real(kind(x), limit), x));
}

}  // namespace paraml::interp::kernel
