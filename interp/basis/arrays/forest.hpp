// What is known of a run of positions, under a bracketing that the positions alone decide.
//
// A node covers 2^level positions from a multiple of that, and its total combines those of its two
// halves. A run is covered by the fewest nodes, and its value combines their totals from the left,
// after the identity. So a scan's value at a position is the reduction of all up to there, to the
// bit. stdlib/collectives/custom.sml does the same for ML's functions.
#pragma once

#include <array>
#include <bit>
#include <string_view>

#include "interp/basis/arrays/monoids.hpp"

namespace paraml::interp::basis::arrays {

/// The combination of the values since the last start of a segment, if there is one among them.
template <class M>
struct Tail {
  typename M::State value = M::identity;
  Int restarted = 0;

  Tail then(const Tail& right) const {
    return {M::combine(choose(static_cast<Bool>(right.restarted), M::identity, value), right.value),
            restarted | right.restarted};
  }
};

/// ML keeps it as a string: `past`, and then the nodes.
template <class M>
class Forest {
 public:
  explicit Forest(std::string_view bytes) : count_((bytes.size() - sizeof(Int)) / sizeof(Node)) {
    std::memcpy(&stored_, bytes.data(), bytes.size());
  }

  Value save(gc::Heap& heap) const {
    return heap.makeString(
        {reinterpret_cast<const char*>(&stored_), sizeof(Int) + (count_ * sizeof(Node))});
  }

  Int past() const { return stored_.past; }
  Tail<M> value() const { return count_ == 0 ? Tail<M>() : read(node(count_ - 1).through); }

  /// Of the largest node that can come next, among so many positions.
  int nextLevel(Int positions) const {
    return std::min<int>(std::countr_zero<std::uint64_t>(stored_.past),
                         std::bit_width<std::uint64_t>(positions) - 1);
  }

  /// An exact monoid needs no more than one node, and ignores levels. Its scans push their running
  /// value as a restart.
  void push(int level, Tail<M> total) {
    const Int first = stored_.past;
    stored_.past += Int{1} << level;
    while (count_ > 0 &&
           (M::exact || ((first >> level & 1) != 0 && node(count_ - 1).level == level))) {
      total = read(node(--count_).total).then(total);
      ++level;
    }
    const Node added{write(total), write(value().then(total)), M::exact ? 0 : level};
    stored_.nodes[count_++] = added;
  }

  void append(const Forest& right) {
    for (std::size_t i = 0; i < right.count_; ++i) {
      push(right.node(i).level, read(right.node(i).total));
    }
  }

 private:
  /// A Tail in whole words, so that no padding is saved.
  using Packed = std::array<Int, 1 + ((sizeof(typename M::State) + sizeof(Int) - 1) / sizeof(Int))>;
  struct Node {
    Packed total;
    Packed through;  ///< The run's value as far as this node's end
    Int level;
  };

  static Tail<M> read(const Packed& packed) {
    return {loadBytes<typename M::State>(&packed[1]), packed[0]};
  }
  static Packed write(const Tail<M>& tail) {
    Packed packed{tail.restarted};
    std::memcpy(&packed[1], &tail.value, sizeof tail.value);
    return packed;
  }
  const Node& node(std::size_t index) const { return stored_.nodes[index]; }

  /// Levels rise and then fall along a run.
  static constexpr std::size_t mostNodes = 2 * std::numeric_limits<Int>::digits;
  struct {
    Int past;
    std::array<Node, mostNodes> nodes;
  } stored_;
  std::size_t count_;
};

}  // namespace paraml::interp::basis::arrays
