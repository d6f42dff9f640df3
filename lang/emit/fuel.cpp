#include "lang/emit/fuel.hpp"

#include <algorithm>

namespace paraml::emit {
namespace {

using code::BlockIndex;
using code::Op;

/// One turn seldom runs all of a large body, so its weight stops here.
constexpr std::uint32_t maxWeight = 64;

/// What holds on every way forwards to a place.
struct Paid {
  bool sinceEntry = true;
  bool sinceHead = true;  ///< Since the latest block that is jumped back to
};

bool isCall(Op op) {
  return op == Op::Call || op == Op::CallClosure || op == Op::TailCall || op == Op::TailCallClosure;
}

bool jumpsBack(const code::Instruction& instruction, BlockIndex block) {
  return instruction.op == Op::Jump && instruction.targets[0] <= block;
}

}  // namespace

void addFuel(code::Function& function, std::span<const BlockIndex> heads, bool mayRecur) {
  std::vector<code::Block>& blocks = function.blocks;
  std::vector<std::uint32_t> weights(blocks.size());
  std::vector<Paid> starts(blocks.size());
  starts[0] = {.sinceEntry = !mayRecur, .sinceHead = false};
  for (BlockIndex block = 0; block < blocks.size(); ++block) {
    const auto& instructions = blocks[block].instructions;
    weights[heads[block]] += static_cast<std::uint32_t>(instructions.size());
    if (jumpsBack(instructions.back(), block)) {
      starts[instructions.back().targets[0]].sinceHead = false;
    }
  }

  for (BlockIndex block = 0; block < blocks.size(); ++block) {
    auto& instructions = blocks[block].instructions;
    Paid paid = starts[block];
    for (auto next = instructions.begin(); next != instructions.end(); ++next) {
      if ((isCall(next->op) && !paid.sinceEntry) || (jumpsBack(*next, block) && !paid.sinceHead)) {
        const std::uint32_t weight = std::min(weights[heads[block]], maxWeight);
        next = instructions.insert(next, {.op = Op::Fuel, .number = weight}) + 1;
        paid = {};
      }
      for (const BlockIndex target : next->targets) {
        starts[target].sinceEntry = starts[target].sinceEntry && paid.sinceEntry;
        starts[target].sinceHead = starts[target].sinceHead && paid.sinceHead;
      }
    }
  }
}

}  // namespace paraml::emit
