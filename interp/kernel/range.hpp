// Bounds on integers and Bools, which drop checks and narrow lanes. They hold at every point,
// whether or not it is active or has a fault.
#pragma once

#include <algorithm>
#include <cstdint>

#include "interp/kernel/program.hpp"

namespace paraml::interp::kernel {

struct Range {
  using Bound = __int128;

  Bound low = 0;
  Bound high = 0;

  /// The integers of so many bits, with the sign.
  static constexpr Range ofBits(unsigned bits) {
    return {-(Bound{1} << (bits - 1)), (Bound{1} << (bits - 1)) - 1};
  }
  static constexpr Range of(Kind kind) {
    return kind == Kind::Bool ? Range{0, 1} : ofBits(8 * widthOf(kind));
  }

  bool isWithin(Range other) const { return low >= other.low && high <= other.high; }
  Range meet(Range other) const { return {std::max(low, other.low), std::min(high, other.high)}; }
  Range join(Range other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
  Bound magnitude() const { return std::max(-low, high); }

  /// For Instruction::bits.
  std::uint16_t bits() const;
};

constexpr Range mlInts = Range::ofBits(63);
constexpr Range ramps = Range::ofBits(49);

/// Of an operator's result on integers or Bools of the given kind, before it wraps. For Select,
/// `x` and `y` are its choices.
Range exactRange(Op op, Kind kind, Range x, Range y);

}  // namespace paraml::interp::kernel
