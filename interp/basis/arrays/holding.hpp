// Which numbers from a file a kind can hold.
#pragma once

#include <cmath>
#include <limits>
#include <utility>

#include "interp/basis/arrays/elements.hpp"

namespace paraml::interp::basis::arrays {

/// Whole kinds hold only what they hold exactly. Reals round, but do not overflow.
template <class T, class Number>
bool holds(Number number) {
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) >= sizeof(Number) || std::isinf(static_cast<T>(number)) == std::isinf(number);
  } else {
    constexpr Int past = std::is_same_v<T, Bool> ? 2 : sizeof(T) == 4 ? Int{1} << 31U : intLimit;
    constexpr Int least = std::is_same_v<T, Bool> ? 0 : -past;
    if constexpr (std::is_floating_point_v<Number>) {
      return number >= Number(least) && number < Number(past) &&
             number == static_cast<Number>(static_cast<Int>(number));
    } else {
      return std::cmp_greater_equal(number, least) && std::cmp_less(number, past);
    }
  }
}

inline Value makeBuffer(gc::Heap& heap, std::size_t bytes) {
  return heap.allocate(gc::Header::sequence(gc::Kind::Bytes, bytes).with(gc::Header::mutableBit));
}

}  // namespace paraml::interp::basis::arrays
