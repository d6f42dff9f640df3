// Chooses the loop for a block, which may have a mask.
#pragma once

#include "interp/basis/arrays/lane_scan.hpp"
#include "interp/basis/arrays/sweeps.hpp"

namespace paraml::interp::basis::arrays {

/// Where a mask is false, a value counts as the identity. That is put in its place, a strip at a
/// time that stays in the nearest cache. Strips end where nodes do.
template <class M, Yield What>
void sweepMasked(Forest<M>& forest, const Block<M> block, const Bool* mask, Sink<M, What>& sink) {
  using Input = typename M::Input;
  using Bits = BitsOf<Input>;
  static constexpr auto identity = std::bit_cast<Bits>(static_cast<Input>(M::identity));
  constexpr Int stripSize = 1024;
  alignas(64) std::array<Input, stripSize> strip;
  for (Int next = 0; next < block.count;) {
    const Int lead = M::exact ? 0 : forest.past() % stripSize;
    const Int count = std::min(block.count - next, stripSize - lead);
    withVectors([count, in = block.values + next, flags = mask + next, out = strip.data()](auto) {
      for (Int i = 0; i < count; ++i) {
        out[i] = std::bit_cast<Input>(choose(flags[i], std::bit_cast<Bits>(in[i]), identity));
      }
    });
    sweep(forest, {strip.data(), block.part(next, count).starts, count}, sink);
    next += count;
  }
}

/// For a block without segments. Gives how many of its values it has done.
template <class M, Yield What>
Int sumInLanes(Forest<M>& forest, const Block<M> block, const Bool* mask, Sink<M, What>& sink) {
  using Sum = typename M::State;
  Sum sum = forest.value().value;
  Int excess = 0;
  const Int done = withVectors([&sum, &excess, block, mask, out = sink.out](auto width) {
    return LaneScan<Sum, width>::template run < What ==
           Yield::Inclusive > (block.values, mask, out, block.count, sum, excess);
  });
  forest.push(0, {sum, 1});
  sink.excess |= excess;
  sink = sink.past(done);
  return done;
}

template <class M, Yield What>
void sweepAny(Forest<M>& forest, Block<M> block, const Bool* mask, Sink<M, What>& sink) {
  constexpr bool adds = std::is_same_v<M, RunningSum> || std::is_same_v<M, Count> ||
                        std::is_same_v<M, Wrapping<std::int32_t, std::plus<>, 0>>;
  Int done = 0;
  if constexpr (adds && (What == Yield::Inclusive || What == Yield::Exclusive)) {
    done = block.starts ? 0 : sumInLanes(forest, block, mask, sink);
    block = block.part(done, block.count - done);
  }
  mask ? sweepMasked(forest, block, mask + done, sink) : sweep(forest, block, sink);
}

}  // namespace paraml::interp::basis::arrays
