// A Builder's algebra. Reals have next to none, since NaNs and signed zeros break its laws.
#include <bit>
#include <cmath>

#include "interp/kernel/builder.hpp"

namespace paraml::interp::kernel {
namespace {

bool commutes(Op op) {
  using enum Op;
  return op == Add || op == Multiply || op == Min || op == Max || op == And || op == Or ||
         op == Xor || op == Equal || op == NotEqual;
}

}  // namespace

std::optional<ValueId> Builder::rewrite(Op op, Operands operands) {
  const ValueId x = operands.front();
  const ValueId y = operands.back();
  if (isConversion(op)) {
    return rewriteConversion(*resultOf(op, std::array{kind(x)}), x);
  }
  if (op == Op::Select) {
    return rewriteSelect(x, operands[1], y);
  }
  if (isReal(kind(x))) {
    return op == Op::Divide ? rewriteDivide(x, y) : std::nullopt;
  }
  // A constant goes last, and otherwise the older operand first.
  if (commutes(op) && (isConstant(x) == isConstant(y) ? y < x : isConstant(x))) {
    return of(op, y, x);
  }
  if (op >= Op::Quot && op <= Op::Mod) {
    return divide(op, x, y);
  }
  if (op == Op::Not) {
    return rewriteNot(x);
  }
  if (op >= Op::And && op <= Op::Xor) {
    return rewriteLogic(op, x, y);
  }
  return isComparison(op) ? rewriteComparison(op, x, y) : rewriteArithmetic(op, x, y);
}

/// The Bool of which this number is the 0 or 1.
std::optional<ValueId> Builder::truthWithin(ValueId number) const {
  if (isConversion(opOf(number)) && kind(operand(number, 0)) == Kind::Bool) {
    return operand(number, 0);
  }
  return std::nullopt;
}

std::optional<ValueId> Builder::rewriteConversion(Kind to, ValueId x) {
  if (kind(x) == to) {
    return x;
  }
  if (to == Kind::Bool) {
    return of(Op::NotEqual, x, constant(kind(x), 0));
  }
  if (kind(x) == Kind::Bool && isReal(to)) {
    return of(Op::Select, x, real(to, 1), real(to, 0));
  }
  if (isInteger(kind(x)) && isConversion(opOf(x))) {
    const ValueId source = operand(x, 0);
    if (!isReal(kind(source)) && range(source).isWithin(Range::of(kind(x)))) {
      return convert(to, source);
    }
  }
  return std::nullopt;
}

std::optional<ValueId> Builder::rewriteSelect(ValueId test, ValueId yes, ValueId no) {
  if (isConstant(test) || yes == no) {
    return is(test, 0) ? no : yes;
  }
  if (opOf(test) == Op::Not) {
    return of(Op::Select, operand(test, 0), no, yes);
  }
  if (opOf(yes) == Op::Select && operand(yes, 0) == test) {
    return of(Op::Select, test, operand(yes, 1), no);
  }
  if (opOf(no) == Op::Select && operand(no, 0) == test) {
    return of(Op::Select, test, yes, operand(no, 2));
  }
  if (kind(yes) == Kind::Bool) {
    if (is(yes, 1) || yes == test) {
      return of(Op::Or, test, no);
    }
    if (is(no, 1)) {
      return of(Op::Or, of(Op::Not, test), yes);
    }
    return of(Op::Or, of(Op::And, test, yes), of(Op::And, of(Op::Not, test), no));
  }
  if (is(yes, 1) && is(no, 0)) {
    return convert(kind(yes), test);
  }
  if (is(yes, 0) && is(no, 1)) {
    return convert(kind(yes), of(Op::Not, test));
  }
  return std::nullopt;
}

std::optional<ValueId> Builder::rewriteNot(ValueId x) {
  const ValueId left = operand(x, 0);
  const ValueId right = operand(x, 1);
  switch (opOf(x)) {
    case Op::Not:
      return left;
    case Op::Equal:
      return of(Op::NotEqual, left, right);
    case Op::NotEqual:
      return of(Op::Equal, left, right);
    default:
      return std::nullopt;
  }
}

std::optional<ValueId> Builder::rewriteLogic(Op op, ValueId x, ValueId y) {
  const Kind kind = this->kind(x);
  const Range::Bound ones = kind == Kind::Bool ? 1 : -1;
  if (x == y) {
    return op == Op::Xor ? integer(kind, 0) : x;
  }
  if (is(y, 0)) {
    return op == Op::And ? y : x;
  }
  if (is(y, ones)) {
    return op == Op::And ? x : op == Op::Or ? y : of(Op::Not, x);
  }
  if (opOf(y) == Op::Not && operand(y, 0) == x) {
    return integer(kind, op == Op::And ? 0 : ones);
  }
  if (op != Op::Xor && opOf(y) == op && (operand(y, 0) == x || operand(y, 1) == x)) {
    return y;
  }
  const Range::Bound mask = range(y).low;
  if (op == Op::And && isConstant(y) && (mask & (mask + 1)) == 0 && range(x).isWithin({0, mask})) {
    return x;
  }
  if (truthWithin(x) && truthWithin(y)) {
    return convert(kind, of(op, *truthWithin(x), *truthWithin(y)));
  }
  return std::nullopt;
}

std::optional<ValueId> Builder::rewriteComparison(Op op, ValueId x, ValueId y) {
  if (x == y) {
    return integer(Kind::Bool, op == Op::Equal || op == Op::LessEqual ? 1 : 0);
  }
  const bool testsEquality = op == Op::Equal || op == Op::NotEqual;
  if (kind(x) == Kind::Bool) {
    if (!testsEquality) {
      return of(op == Op::Less ? Op::And : Op::Or, of(Op::Not, x), y);
    }
    return of(Op::Xor, op == Op::Equal ? of(Op::Not, x) : x, y);
  }
  if (testsEquality && truthWithin(x) && (is(y, 0) || is(y, 1))) {
    return of(op, *truthWithin(x), convert(Kind::Bool, y));
  }
  return std::nullopt;
}

std::optional<ValueId> Builder::rewriteArithmetic(Op op, ValueId x, ValueId y) {
  bool isFirst = false;
  switch (op) {
    case Op::Add:
    case Op::Subtract:
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftRightZeros:
      if (op >= Op::ShiftLeft && !is(y, 0) && fitsInt32(op, x, y)) {
        return inInt32(op, x, y);
      }
      isFirst = is(y, 0);
      break;
    case Op::Multiply: {
      const auto factor = static_cast<std::uint64_t>(range(y).low);
      // Few processors multiply 64-bit lanes quickly.
      if (isConstant(y) && std::has_single_bit(factor) && range(x).bits() > 32) {
        return of(Op::ShiftLeft, x, integer(kind(x), std::countr_zero(factor)));
      }
      isFirst = is(y, 1);
      break;
    }
    case Op::Abs:
      isFirst = range(x).low >= 0;
      break;
    case Op::Min:
      isFirst = x == y || range(x).high <= range(y).low;
      break;
    case Op::Max:
      isFirst = x == y || range(x).low >= range(y).high;
      break;
    default:
      break;
  }
  return isFirst ? std::optional(x) : std::nullopt;
}

/// Whether an operation on Ints means the same on Int32s, which have twice the lanes.
bool Builder::fitsInt32(Op op, ValueId x, ValueId y) const {
  const bool isShift = op >= Op::ShiftLeft && op <= Op::ShiftRightZeros;
  const Range all = exactRange(op, kind(x), range(x), range(y)).join(range(x)).join(range(y));
  return kind(x) == Kind::Int && all.isWithin(Range::of(Kind::Int32)) &&
         (!isShift || (range(y).isWithin({0, 31}) && range(x).low >= 0));
}

ValueId Builder::inInt32(Op op, ValueId x, ValueId y) {
  return convert(Kind::Int, of(op, convert(Kind::Int32, x), convert(Kind::Int32, y)));
}

/// Dividing by a power of two is multiplying by its reciprocal, if that is a normal real too.
std::optional<ValueId> Builder::rewriteDivide(ValueId x, ValueId y) {
  if (!isConstant(y)) {
    return std::nullopt;
  }
  const ValueId wide = convert(Kind::Real, y);
  const auto divisor = std::bit_cast<double>(nodes_[wide].literal);
  int exponent = 0;
  if (std::abs(std::frexp(divisor, &exponent)) != 0.5 || std::abs(exponent) > 100) {
    return std::nullopt;
  }
  return of(Op::Multiply, x, real(kind(x), 1 / divisor));
}

}  // namespace paraml::interp::kernel
