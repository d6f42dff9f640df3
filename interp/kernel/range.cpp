#include "interp/kernel/range.hpp"

#include <bit>

namespace paraml::interp::kernel {
namespace {

using Bound = Range::Bound;

template <class Combine>
Range corners(Range x, Range y, Combine combine) {
  const auto [low, high] = std::minmax({combine(x.low, y.low), combine(x.low, y.high),
                                        combine(x.high, y.low), combine(x.high, y.high)});
  return {low, high};
}

Range truth(bool always, bool never) {
  return {always ? 1 : 0, never ? 0 : 1};
}

Range ofLogic(Op op, Range x, Range y) {
  if (op == Op::And && (x.low >= 0 || y.low >= 0)) {
    return {0, x.low < 0 ? y.high : y.low < 0 ? x.high : std::min(x.high, y.high)};
  }
  const Range both = x.join(y);
  const auto largest = static_cast<std::uint64_t>(std::max(~both.low, both.high));
  const Range all = Range::ofBits(std::bit_width(largest) + 1);
  return {both.low >= 0 ? 0 : all.low, all.high};
}

Range ofShift(Op op, Kind kind, Range x, Range count) {
  const unsigned width = 8 * widthOf(kind);
  if (const Range counts{0, width - 1}; !count.isWithin(counts)) {
    count = counts;
  }
  if (op == Op::ShiftLeft) {
    return corners(x, count, [](Bound n, Bound by) { return n * (Bound{1} << by); });
  }
  if (op == Op::ShiftRightZeros && x.low < 0) {
    return count.low == 0 ? Range::of(kind) : Range{0, ((Bound{1} << width) - 1) >> count.low};
  }
  return corners(x, count, [](Bound n, Bound by) { return n >> by; });
}

}  // namespace

std::uint16_t Range::bits() const {
  for (const std::uint16_t count : {8, 16, 32, 52}) {
    if (isWithin(ofBits(count))) {
      return count;
    }
  }
  return 64;
}

Range exactRange(Op op, Kind kind, Range x, Range y) {
  const bool areSame = x.low == y.high && x.high == y.low;
  const bool areApart = x.high < y.low || y.high < x.low;
  switch (op) {
    case Op::Add:
      return {x.low + y.low, x.high + y.high};
    case Op::Subtract:
      return {x.low - y.high, x.high - y.low};
    case Op::Multiply:
      return corners(x, y, [](Bound a, Bound b) { return a * b; });
    case Op::Negate:
      return {-x.high, -x.low};
    case Op::Abs:
      return {std::max({Bound{0}, x.low, -x.high}), x.magnitude()};
    case Op::Min:
      return {std::min(x.low, y.low), std::min(x.high, y.high)};
    case Op::Max:
      return {std::max(x.low, y.low), std::max(x.high, y.high)};
    case Op::Quot:
    case Op::Div: {
      const Range positive = x.join({0, 0});
      const bool mayNegate = y.low < 0;
      return mayNegate ? Range{-x.magnitude(), x.magnitude()} : positive;
    }
    case Op::Rem: {
      const Bound most = std::max(y.magnitude() - 1, Bound{0});
      return x.join({0, 0}).meet({-most, most});
    }
    case Op::Mod:
      return {std::min(y.low + 1, Bound{0}), std::max(y.high - 1, Bound{0})};
    case Op::And:
    case Op::Or:
    case Op::Xor:
      return ofLogic(op, x, y);
    case Op::Not:
      return kind == Kind::Bool ? Range{1 - x.high, 1 - x.low} : Range{~x.high, ~x.low};
    case Op::ShiftLeft:
    case Op::ShiftRight:
    case Op::ShiftRightZeros:
      return ofShift(op, kind, x, y);
    case Op::Equal:
      return truth(areSame, areApart);
    case Op::NotEqual:
      return truth(areApart, areSame);
    case Op::Less:
      return truth(x.high < y.low, x.low >= y.high);
    case Op::LessEqual:
      return truth(x.high <= y.low, x.low > y.high);
    case Op::Select:
      return x.join(y);
    case Op::ToInt32:
    case Op::ToInt:
      return x;
    default:
      return Range::of(kind);
  }
}

}  // namespace paraml::interp::kernel
