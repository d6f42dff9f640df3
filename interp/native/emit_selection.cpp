// Branches that only choose what one register gets. Such tests (a minimum, a sign, a count) often
// depend on data, and so would be mispredicted.

#include <algorithm>
#include <utility>

#include "interp/native/emitter.hpp"

namespace paraml::interp::native {

using code::BlockIndex;
using code::Op;

// Finds whether the block's two ways meet at once, differing only in what one register gets.
void Emitter::planSelection(BlockIndex block) {
  const code::Instruction& exit = plan_.function.blocks[block].instructions.back();
  if (exit.op != Op::Branch) {
    return;
  }
  Selection selection;
  std::array<BlockIndex, 2> ends{};
  std::vector<BlockIndex> passed;
  for (const std::size_t way : {0, 1}) {
    const Edge* crossed = &plan_.edges[plan_.firstEdge[block] + way];
    BlockIndex to = exit.targets[way];
    const code::Instruction& first = plan_.function.blocks[to].instructions.front();
    if (crossed->isEmpty() && first.op == Op::Jump && plan_.layout[to].predecessors.size() == 1) {
      passed.push_back(to);
      crossed = &plan_.edges[plan_.firstEdge[to]];
      to = first.targets[0];
    }
    if (crossed->opensFrame || crossed->closesFrame || crossed->moves.count > 1) {
      return;
    }
    ends[way] = to;
    if (crossed->moves.count == 1) {
      const Move& only = plan_.moves[crossed->moves.first];
      if (!only.to.isRegister() || (selection.to.isRegister() && selection.to != only.to)) {
        return;
      }
      selection.to = only.to;
      selection.from[way] = only.from;
    }
  }
  if (ends[0] != ends[1] || !selection.to.isRegister()) {
    return;
  }
  for (Place& from : selection.from) {
    from = from.kind == Place::Kind::Nowhere ? selection.to : from;
  }
  if (isRealRegister(selection.to.reg()) && !canSelectReal(block, selection)) {
    return;
  }
  selection.join = ends[0];
  selections_[block] = selection;
  for (const BlockIndex arm : passed) {
    destinations_[arm] = noBlock;
  }
}

void Emitter::emitSelection(const Selection& selection) {
  if (isRealRegister(selection.to.reg())) {
    selectReal(selection);
  } else {
    Condition condition = compare(instruction_->test);
    auto [chosen, otherwise] = selection.from;
    if (chosen == selection.to) {
      std::swap(chosen, otherwise);
      condition = negateCond(condition);
    }
    move(selection.to, otherwise);
    cmov(condition, general(selection.to.reg()), inGeneral(chosen));
  }
  goTo(selection.join);
}

bool Emitter::canSelectReal(BlockIndex block, const Selection& selection) const {
  const code::Instruction& exit = plan_.function.blocks[block].instructions.back();
  const bool ordersDoubles = (exit.test == Op::LessReal || exit.test == Op::LessEqualReal) &&
                             exit.operands[0].rep == code::Rep::Real64 &&
                             selection.to.rep == code::Rep::Real64;
  return ordersDoubles && (isExtremum(block, selection) ||
                           std::ranges::count(selection.from, Place::constant(0)) > 0);
}

// Whether a selection of a real is the lesser or the greater of the two that its test compares.
bool Emitter::isExtremum(BlockIndex block, const Selection& selection) const {
  const auto [left, right] = comparedBy(block);
  return plan_.function.blocks[block].instructions.back().test == Op::LessReal &&
         (selection.from == std::array{left, right} || selection.from == std::array{right, left});
}

std::array<Place, 2> Emitter::comparedBy(BlockIndex block) const {
  const auto length = static_cast<Point>(plan_.function.blocks[block].instructions.size());
  const std::uint32_t first = plan_.usage.firstMention(plan_.usage.start(block) + length - 1);
  return {plan_.places[first], plan_.places[first + 1]};
}

// The machine's minimum and maximum give their second operand if the test fails, even for a NaN.
// Otherwise one choice is zero, and the test gives a mask for the other.
void Emitter::selectReal(const Selection& selection) {
  const auto [chosen, otherwise] = selection.from;
  const Real to = real(selection.to.reg());
  if (isExtremum(block_, selection)) {
    const Place work = otherwise == selection.to ? realScratchPlace : selection.to;
    move(work, chosen);
    emit(chosen == operand(0) ? Mnemonic::kIdMinsd : Mnemonic::kIdMaxsd, real(work.reg()),
         source(otherwise));
    move(selection.to, work);
    return;
  }
  constexpr int less = 1;
  constexpr int lessEqual = 2;
  constexpr int negated = 4;
  const bool keepsChosen = otherwise == Place::constant(0);
  const int test = instruction_->test == Op::LessReal ? less : lessEqual;
  move(realScratchPlace, operand(0));
  emit(Mnemonic::kIdCmpsd, realScratch, source(operand(1)), test + (keepsChosen ? 0 : negated));
  move(selection.to, keepsChosen ? chosen : otherwise);
  andps(to, realScratch);
}

}  // namespace paraml::interp::native
