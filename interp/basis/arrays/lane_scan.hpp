// Running sums of integers on vector instructions.
#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "interp/basis/arrays/elements.hpp"

namespace paraml::interp::basis::arrays {

/// Vectors are passed by reference, as in tree_total.hpp. They are unsigned, so that sums wrap.
template <class Sum, std::size_t Bytes>
struct LaneScan {
  using Bits = std::make_unsigned_t<Sum>;
  static constexpr std::size_t lanes = Bytes / sizeof(Sum);
  using Lanes [[gnu::vector_size(Bytes)]] = Bits;

  template <std::size_t By, std::size_t... Lane>
  static void addEarlier(Lanes& sums, std::index_sequence<Lane...> sequence) {
    if constexpr (By < lanes) {
      sums += __builtin_shufflevector(Lanes{}, sums, (Lane + lanes - By)...);
      addEarlier<2 * By>(sums, sequence);
    }
  }

  template <std::size_t... Lane>
  static void addLast(Lanes& carry, const Lanes& sums, std::index_sequence<Lane...> /*lanes*/) {
    carry += __builtin_shufflevector(sums, sums, (Lane | (lanes - 1))...);
  }

  /// Each lane gets a word that has its Bool in it, and shifts that down.
  template <std::size_t... Lane>
  static void load(Lanes& out, const Bool* flags, std::index_sequence<Lane...> /*lanes*/) {
    constexpr std::size_t inAWord = std::min(lanes, sizeof(Bits));
    std::array<Bits, lanes / inAWord> words{};
    std::memcpy(words.data(), flags, lanes);
    out = (Lanes{words[Lane / inAWord]...} >> Lanes{(Lane % inAWord * 8)...}) & 1;
  }

  template <class Sequence>
  static void load(Lanes& out, const Sum* values, Sequence /*lanes*/) {
    std::memcpy(&out, values, Bytes);
  }

  /// Does the whole vectors among so many values, and gives their number. `excess` becomes negative
  /// if a sum that is written is beyond an ML int. The mask may be null.
  template <bool Inclusive, class Input>
  static Int run(const Input* values, const Bool* mask, Sum* out, Int count, Sum& sum,
                 Int& excess) {
    constexpr auto sequence = std::make_index_sequence<lanes>();
    Lanes carry = Lanes{} + static_cast<Bits>(sum);
    Lanes excesses{};
    Int next = 0;
    for (; next + Int{lanes} <= count; next += lanes) {
      Lanes own;
      load(own, values + next, sequence);
      if (mask != nullptr) {
        Lanes flags;
        load(flags, mask + next, sequence);
        own &= -flags;
      }
      Lanes sums = own;
      addEarlier<1>(sums, sequence);
      const Lanes results = Inclusive ? carry + sums : carry + sums - own;
      std::memcpy(out + next, &results, Bytes);
      excesses |= results + static_cast<Bits>(intLimit);
      addLast(carry, sums, sequence);
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      excess |= static_cast<Int>(excesses[lane]);
    }
    sum = static_cast<Sum>(carry[0]);
    return next;
  }
};

}  // namespace paraml::interp::basis::arrays
