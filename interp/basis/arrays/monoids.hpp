// The built-in operators of reductions and scans.
//
// A monoid lifts each Input to a State, and combines those. `narrow` gives a State's Output, and
// `excess` is negative if that does not fit. An `exact` one gives the same under any bracketing,
// and its `total` may combine a run of inputs as it likes.
#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <numeric>

#include "interp/basis/arrays/elements.hpp"

namespace paraml::interp::basis::arrays {

template <class T>
struct OfOneType {
  using Input = T;
  using State = T;
  using Output = T;
  static constexpr bool exact = true;
  static State lift(T value) { return value; }
  static Output narrow(State state) { return state; }
  static Int excess(State /*state*/) { return 0; }
};

/// For a monoid that commutes: a total kept in the lanes of a few vectors.
template <class M, class T>
T totalInLanes(const T* values, Int count) {
  return withVectors([=](auto width) {
    constexpr Int lanes = 4 * width / sizeof(T);
    T total = M::identity;
    Int next = 0;
    if (count >= lanes) {
      std::array<T, lanes> totals;
      totals.fill(M::identity);
      for (; next + lanes <= count; next += lanes) {
        for (Int lane = 0; lane < lanes; ++lane) {
          totals[lane] = M::combine(totals[lane], values[next + lane]);
        }
      }
#pragma GCC unroll 8
      for (Int half = lanes / 2; half > 0; half /= 2) {
        for (Int lane = 0; lane < half; ++lane) {
          totals[lane] = M::combine(totals[lane], totals[lane + half]);
        }
      }
      total = totals[0];
    }
    for (; next < count; ++next) {
      total = M::combine(total, values[next]);
    }
    return total;
  });
}

/// Of integers, which wrap, and of Bools.
template <class T, class Operation, int Identity>
struct Wrapping : OfOneType<T> {
  static constexpr T identity = Identity;
  static T combine(T left, T right) {
    using Bits = std::make_unsigned_t<T>;
    return static_cast<T>(Operation()(static_cast<Bits>(left), static_cast<Bits>(right)));
  }
  static T total(const T* values, Int count) { return totalInLanes<Wrapping>(values, count); }
};

template <class T, class Rounded, int Identity>
struct Rounding : OfOneType<T> {
  using Operation = Rounded;
  static constexpr bool exact = false;
  static constexpr T identity = Identity;
  static T combine(T left, T right) { return Operation()(left, right); }
};

/// Keeps the first of equal values. A State is never a NaN.
template <class T, bool Least>
struct Extreme : OfOneType<T> {
  using Limits = std::numeric_limits<T>;
  static constexpr bool isReal = std::is_floating_point_v<T>;
  static constexpr T greatest = isReal                    ? Limits::infinity()
                                : std::is_same_v<T, Bool> ? 1
                                : std::is_same_v<T, Int>  ? T(intLimit - 1)
                                                          : Limits::max();
  static constexpr T least = isReal ? -greatest : std::is_same_v<T, Bool> ? 0 : -greatest - 1;
  static constexpr T identity = Least ? greatest : least;

  static bool beats(T one, T other) { return Least ? one < other : one > other; }
  static T combine(T left, T right) { return beats(right, left) ? right : left; }
  static T lift(T value) { return combine(identity, value); }
  static T total(const T* values, Int count) {
    const T best = totalInLanes<Extreme>(values, count);
    return isReal && best == 0 ? *std::find(values, values + count, best) : best;
  }
};

inline Int excessOf(Int value) {
  return static_cast<Int>(static_cast<std::uint64_t>(value) + intLimit);
}

/// For scans of Ints. A running sum cannot wrap before an earlier one has failed to fit.
struct RunningSum : Wrapping<Int, std::plus<>, 0> {
  static Int excess(Int sum) { return excessOf(sum); }
};

/// For totals of Ints, which may fit although sums on the way do not.
struct WideSum : OfOneType<Int> {
  __extension__ using State = __int128;
  static constexpr State identity = 0;
  static State combine(State left, State right) { return left + right; }
  static Int narrow(State sum) { return static_cast<Int>(sum); }
  static Int excess(State sum) { return sum == narrow(sum) ? excessOf(narrow(sum)) : -1; }

  /// The sum of the upper halves shows how often the plain sum wrapped.
  static State total(const Int* values, Int count) {
    return withVectors([=](auto /*width*/) {
      std::uint64_t wrapped = 0;
      Int uppers = 0;
#pragma GCC unroll 4
      for (Int i = 0; i < count; ++i) {
        wrapped += values[i];
        uppers += values[i] >> 32U;
      }
      const State upper = State{uppers} * (Int{1} << 32U);
      return upper + (wrapped - static_cast<std::uint64_t>(upper));
    });
  }
};

/// Of Ints. Only a zero brings back a product that has grown `huge`.
struct SaturatingProduct : OfOneType<Int> {
  static constexpr Int identity = 1;
  static constexpr Int huge = std::numeric_limits<Int>::min();
  static Int excess(Int product) { return excessOf(product); }
  static Int combine(Int left, Int right) {
    Int product = 0;
    return __builtin_mul_overflow(left, right, &product) ? huge : product;
  }
  static Int total(const Int* values, Int count) {
    return std::accumulate(values, values + count, identity, combine);
  }
};

/// Of the true Bools.
struct Count : Wrapping<Int, std::plus<>, 0> {
  using Input = Bool;
  static Int total(const Bool* values, Int count) {
    return withVectors([=](auto width) {
      constexpr Int mostInAByte = 255;
      Int total = 0;
      Int next = 0;
      while (next + Int{width} <= count) {
        std::array<Bool, width> counts{};
        const Int past = std::min<Int>(count, next + (mostInAByte * width));
        for (; next + Int{width} <= past; next += width) {
          for (std::size_t lane = 0; lane < width; ++lane) {
            counts[lane] += values[next + lane];
          }
        }
        total += std::accumulate(counts.begin(), counts.end(), 0);
      }
      return std::accumulate(values + next, values + count, total);
    });
  }
};

}  // namespace paraml::interp::basis::arrays
