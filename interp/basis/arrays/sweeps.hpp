// The loops of reductions and scans, which add a block of values to a Forest.
#pragma once

#include <cmath>
#include <utility>

#include "interp/basis/arrays/forest.hpp"
#include "interp/basis/arrays/tree_total.hpp"

namespace paraml::interp::basis::arrays {

template <class M>
struct Block {
  const typename M::Input* values;
  const Bool* starts;  ///< Null if there are no segments
  Int count;

  Block part(Int first, Int size) const {
    return {values + first, starts ? starts + first : nullptr, size};
  }
};

/// Numbered as InternalFold.yield. Totals are those of the segments that end before a start.
enum class Yield : std::uint8_t { Nothing, Inclusive, Exclusive, Totals };

/// Is shown the running value on each side of each position, once that has been read.
template <class M, Yield What>
struct Sink {
  typename M::Output* out;
  Int excess = 0;

  /// The sink for the next block.
  Sink past(Int count) const { return {What == Yield::Totals ? out : out + count, excess}; }

  void put(Int position, typename M::State state) {
    out[position] = M::narrow(state);
    excess |= M::excess(state);
  }
  void before(Int position, typename M::State state) {
    if constexpr (What == Yield::Exclusive) {
      put(position, state);
    }
  }
  void before(Int position, typename M::State state, bool starts) {
    if constexpr (What == Yield::Totals) {
      put(0, choose(starts, state, M::identity));
      out += starts;
    } else {
      before(position, choose(starts, M::identity, state));
    }
  }
  void after(Int position, typename M::State state) {
    if constexpr (What == Yield::Inclusive) {
      put(position, state);
    }
  }
};

/// So many positions are done in straight code, and at once if no segment starts among them.
constexpr Int groupSize = 16;

inline bool groupHasStart(const Bool* starts) {
  return (loadBytes<Int>(starts) | loadBytes<Int>(starts + (groupSize / 2))) != 0;
}

template <class M, Yield What>
  requires(M::exact)
[[gnu::noinline]] void sweep(Forest<M>& forest, const Block<M> block, Sink<M, What>& given) {
  const auto [values, starts, count] = block;
  if constexpr (What == Yield::Nothing) {
    const auto* last = static_cast<const Bool*>(starts ? memrchr(starts, 1, count) : nullptr);
    const Int first = last != nullptr ? last - starts : 0;
    forest.push(0, {M::total(values + first, count - first), last != nullptr});
  } else {
    Sink<M, What> sink = given;
    typename M::State state = forest.value().value;
    const auto step = [&](Int i, auto segmented) {
      const typename M::State value = M::lift(values[i]);
      if constexpr (segmented) {
        const bool restarts = starts[i] != 0;
        sink.before(i, state, restarts);
        state = choose(restarts, M::identity, state);
      } else {
        sink.before(i, state);
      }
      state = M::combine(state, value);
      sink.after(i, state);
    };
    const auto group = [&](Int first, auto segmented) {
#pragma GCC unroll 16
      for (Int i = 0; i < groupSize; ++i) {
        step(first + i, segmented);
      }
    };
    Int next = 0;
    for (; next + groupSize <= count; next += groupSize) {
      starts&& groupHasStart(starts + next) ? group(next, std::true_type())
                                            : group(next, std::false_type());
    }
    for (; next < count; ++next) {
      starts ? step(next, std::true_type()) : step(next, std::false_type());
    }
    forest.push(0, {state, 1});
    given = sink.past(count);
  }
}

/// Finds the totals of nodes, and shows the sink all that is known within them.
template <class M, Yield What>
struct Walk {
  using Real = typename M::State;
  Block<M> block;
  Sink<M, What> sink;

  template <Int Size>
  [[gnu::always_inline]] Real plain(Int first, Real before) {
    if constexpr (Size == 1) {
      const Real value = block.values[first];
      sink.before(first, before);
      return value;
    } else {
      const Real left = plain<Size / 2>(first, before);
      const Real middle = M::combine(before, left);
      sink.after(first + (Size / 2) - 1, middle);
      return M::combine(left, plain<Size / 2>(first + (Size / 2), middle));
    }
  }

  template <Int Size>
  [[gnu::always_inline]] Tail<M> segmented(Int first, Real before) {
    if constexpr (Size == 1) {
      const Tail<M> own{block.values[first], block.starts[first]};
      sink.before(first, before, own.restarted != 0);
      return own;
    } else {
      const Tail<M> left = segmented<Size / 2>(first, before);
      const Real middle = Tail<M>{before}.then(left).value;
      sink.after(first + (Size / 2) - 1, middle);
      return left.then(segmented<Size / 2>(first + (Size / 2), middle));
    }
  }

  Tail<M> node(int level, Int first, Real before) {
    const Bool* starts = block.starts ? block.starts + first : nullptr;
    const Int size = Int{1} << level;
    if constexpr (What == Yield::Nothing) {
      if (size >= leastForVectors && !(starts && std::memchr(starts, 1, size))) {
        return {treeTotal<M>(block.values + first, size)};
      }
    } else if (size == 4 * groupSize && starts == nullptr) {
      return {plain<4 * groupSize>(first, before)};
    }
    if (size == groupSize) {
      return starts && groupHasStart(starts) ? segmented<groupSize>(first, before)
                                             : Tail<M>{plain<groupSize>(first, before)};
    }
    if (size == 1) {
      return starts ? segmented<1>(first, before) : Tail<M>{plain<1>(first, before)};
    }
    const Int half = size / 2;
    if constexpr (What == Yield::Nothing) {
      const Tail<M> right = node(level - 1, first + half, before);
      return (right.restarted != 0 ? Tail<M>() : node(level - 1, first, before)).then(right);
    } else {
      const Tail<M> left = node(level - 1, first, before);
      const Real middle = Tail<M>{before}.then(left).value;
      sink.after(first + half - 1, middle);
      return left.then(node(level - 1, first + half, middle));
    }
  }
};

/// Which NaN an operation gives depends on the order that the compiler chose for its operands.
/// This is the one that x86 makes of other values.
template <class Real>
void settleNans(Real* values, Int count) {
  withVectors([=](auto /*width*/) {
    BitsOf<Real> nans = 0;
    for (Int i = 0; i < count; ++i) {
      nans += std::isnan(values[i]);
    }
    for (Int i = 0; nans != 0 && i < count; ++i) {
      values[i] = std::isnan(values[i]) ? -std::numeric_limits<Real>::quiet_NaN() : values[i];
    }
  });
}

template <class M, Yield What>
  requires(!M::exact)
[[gnu::noinline]] void sweep(Forest<M>& forest, const Block<M> block, Sink<M, What>& sink) {
  Walk<M, What> walk{block, sink};
  for (Int next = 0; next < block.count;) {
    const int level = forest.nextLevel(block.count - next);
    forest.push(level, walk.node(level, next, forest.value().value));
    next += Int{1} << level;
    walk.sink.after(next - 1, forest.value().value);
  }
  if constexpr (What != Yield::Nothing) {
    auto* written = std::exchange(sink, walk.sink.past(block.count)).out;
    if (block.starts || std::isnan(forest.value().value)) {
      settleNans(written, sink.out - written);
    }
  }
}

}  // namespace paraml::interp::basis::arrays
