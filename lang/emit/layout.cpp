#include "lang/emit/layout.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "lang/emit/fuel.hpp"

namespace paraml::emit {
namespace {

using code::Block;
using code::BlockIndex;
using code::Op;

template <class Visit>
void forEachTarget(Block& block, const Visit& visit) {
  for (code::Instruction& instruction : block.instructions) {
    std::ranges::for_each(instruction.targets, visit);
  }
}

/// Keeps just the blocks of `order`, in that order.
void reorder(std::vector<Block>& blocks, const std::vector<BlockIndex>& order) {
  std::vector<BlockIndex> places(blocks.size());
  std::vector<Block> ordered;
  ordered.reserve(order.size());
  for (const BlockIndex index : order) {
    places[index] = static_cast<BlockIndex>(ordered.size());
    ordered.push_back(std::move(blocks[index]));
  }
  for (Block& block : ordered) {
    forEachTarget(block, [&](BlockIndex& target) { target = places[target]; });
  }
  blocks = std::move(ordered);
}

/// Bypasses the blocks that only jump forwards, and drops those that nothing leads to.
void prune(std::vector<Block>& blocks) {
  std::vector<BlockIndex> onward(blocks.size());
  for (auto index = static_cast<BlockIndex>(blocks.size()); index-- > 0;) {
    const code::Instruction& first = blocks[index].instructions.front();
    const bool bare = first.op == Op::Jump && first.operands.empty() && first.targets[0] > index;
    onward[index] = bare ? onward[first.targets[0]] : index;
  }
  for (Block& block : blocks) {
    for (BlockIndex& target : block.instructions.back().targets) {
      target = onward[target];
    }
  }
  std::vector<bool> reached(blocks.size());
  for (std::vector<BlockIndex> waiting{0}; !waiting.empty();) {
    const BlockIndex index = waiting.back();
    waiting.pop_back();
    if (!reached[index]) {
      reached[index] = true;
      forEachTarget(blocks[index], [&](BlockIndex target) { waiting.push_back(target); });
    }
  }
  std::vector<BlockIndex> order;
  for (BlockIndex index = 0; index < blocks.size(); ++index) {
    if (reached[index]) {
      order.push_back(index);
    }
  }
  reorder(blocks, order);
}

class Loops {
 public:
  explicit Loops(std::vector<Block>& blocks)
      : sources_(blocks.size()), heads_(blocks.size()), order_(blocks.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    places_ = order_;
    for (BlockIndex index = 0; index < blocks.size(); ++index) {
      forEachTarget(blocks[index], [&](BlockIndex target) { sources_[target].push_back(index); });
    }
  }

  /// Outer loops go first, so that each block ends up with the head of its innermost one.
  std::vector<BlockIndex> gather() {
    for (BlockIndex place = 1; place < order_.size(); ++place) {
      gatherAt(place);
    }
    return order_;
  }

  /// By block; 0 for one in no loop.
  const std::vector<BlockIndex>& heads() const { return heads_; }

 private:
  void gatherAt(BlockIndex place) {
    const BlockIndex head = order_[place];
    BlockIndex last = place;
    std::vector<BlockIndex> waiting = sources_[head];
    while (!waiting.empty()) {
      const BlockIndex block = waiting.back();
      waiting.pop_back();
      if (places_[block] >= place && std::exchange(heads_[block], head) != head) {
        last = std::max(last, places_[block]);
        waiting.insert(waiting.end(), sources_[block].begin(), sources_[block].end());
      }
    }
    std::stable_partition(order_.begin() + place + 1, order_.begin() + last + 1,
                          [&](BlockIndex block) { return heads_[block] == head; });
    for (BlockIndex moved = place; moved <= last; ++moved) {
      places_[order_[moved]] = moved;
    }
  }

  std::vector<std::vector<BlockIndex>> sources_;
  std::vector<BlockIndex> heads_;
  std::vector<BlockIndex> order_;
  std::vector<BlockIndex> places_;
};

}  // namespace

void layOut(code::Function& function, const std::vector<BlockIndex>& order, bool mayRecur) {
  std::vector<Block>& blocks = function.blocks;
  reorder(blocks, order);
  prune(blocks);

  Loops loops(blocks);
  const std::vector<BlockIndex> gathered = loops.gather();
  addFuel(function, loops.heads(), mayRecur);
  reorder(blocks, gathered);
}

}  // namespace paraml::emit
