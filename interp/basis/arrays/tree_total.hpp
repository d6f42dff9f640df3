// The total of a node of reals (forest.hpp) on vector instructions, of any width to the same bits.
#pragma once

#include <array>
#include <utility>

#include "interp/basis/arrays/elements.hpp"

namespace paraml::interp::basis::arrays {

/// Eight of the widest vectors, of the narrowest reals.
constexpr Int leastForVectors = 128;

/// The lanes of a vector hold the totals of neighbouring nodes. Vectors are passed by reference,
/// since these functions are not compiled for them until they are inlined.
template <class M, std::size_t Bytes>
struct VectorTree {
  using Real = typename M::State;
  using Lanes [[gnu::vector_size(Bytes)]] = Real;
  static constexpr Int lanes = Bytes / sizeof(Real);

  template <std::size_t... Lane>
  static void halve(Lanes& out, const Lanes& left, const Lanes& right,
                    std::index_sequence<Lane...> /*lanes*/) {
    const Lanes evens = __builtin_shufflevector(left, right, (2 * Lane)...);
    const Lanes odds = __builtin_shufflevector(left, right, ((2 * Lane) + 1)...);
    out = std::is_same_v<typename M::Operation, std::plus<>> ? evens + odds : evens * odds;
  }

  /// The parents of the nodes in two vectors.
  static void halve(Lanes& out, const Lanes& left, const Lanes& right) {
    halve(out, left, right, std::make_index_sequence<lanes>());
  }

  template <Int Vectors>
  static void gather(Lanes& out, const Real* values) {
    if constexpr (Vectors == 1) {
      std::memcpy(&out, values, Bytes);
    } else {
      Lanes left;
      Lanes right;
      gather<Vectors / 2>(left, values);
      gather<Vectors / 2>(right, values + (Vectors / 2 * lanes));
      halve(out, left, right);
    }
  }

  static Real total(const Real* values, Int size) {
    constexpr Int step = leastForVectors;
    Lanes stack[std::numeric_limits<Int>::digits];
    std::size_t depth = 0;
    Lanes top{};
    for (Int done = 0; done * step < size; ++done) {
      gather<step / lanes>(top, values + (done * step));
      for (Int carries = done; (carries & 1) != 0; carries >>= 1U) {
        halve(top, stack[--depth], top);
      }
      stack[depth++] = top;
    }
    for (Int left = lanes; left > 1; left /= 2) {
      halve(top, top, top);
    }
    return top[0];
  }
};

/// `size` is a power of two, and at least leastForVectors.
template <class M>
typename M::State treeTotal(const typename M::State* values, Int size) {
  return withVectors([=](auto width) { return VectorTree<M, width>::total(values, size); });
}

}  // namespace paraml::interp::basis::arrays
