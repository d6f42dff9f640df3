// Calls, exceptions, and the ways from one block to another.
#include <algorithm>
#include <array>

#include "interp/native/demands.hpp"
#include "interp/native/emitter.hpp"

namespace paraml::interp::native {

using code::BlockIndex;
using code::Op;

namespace {

constexpr std::size_t longestRepeatedHead = 5;

/// Up to three levels of comparisons are faster than an indirect jump.
constexpr std::size_t mostCasesCompared = 15;

}  // namespace

void Emitter::passArguments() {
  ArgumentRegisters registers;
  std::vector<Move> moves;
  for (auto index = firstArgumentOf(*instruction_); index < instruction_->operands.size();
       ++index) {
    const Place from = operand(index);
    moves.push_back({Place::inRegister(registers.next(from.rep), from.rep), from});
  }
  moveAtOnce(std::move(moves));
}

void Emitter::emitCall(bool isTail) {
  passArguments();
  if (isTail && step().framed) {
    closeFrame();
  }
  const Descriptor& callee = Descriptor::of(gc::Value::fromBits(operand(0).value));
  const auto entry = reinterpret_cast<CodeAddress>(callee.entry);
  if (callee.function == &plan_.function) {
    isTail ? jmp(labels_[0]) : call(labels_[0]);
  } else if (entry != stubs_.firstEntry) {
    isTail ? jumpTo(entry) : callTo(entry);
  } else {
    const Label uncompiled = newLabel();
    isTail ? long_().jmp(uncompiled) : call(uncompiled);
    waitingCalls_.emplace_back(here(), &callee);
    outOfLine(uncompiled, [this, descriptor = operand(0)] {
      move(scratchPlace, descriptor);
      jumpTo(stubs_.firstEntry);
    });
  }
  if (!isTail) {
    noteReturnAddress(step(), instruction_->position);
  }
}

void Emitter::emitCallClosure(bool isTail) {
  passArguments();
  mov(scratch, fieldOf(firstArgument, 0));
  if (isTail) {
    if (step().framed) {
      closeFrame();
    }
    jmp(entryOf(scratch));
  } else {
    call(entryOf(scratch));
    noteReturnAddress(step(), instruction_->position);
  }
}

void Emitter::emitPrimitive() {
  for (std::size_t index = 0; index < instruction_->operands.size(); ++index) {
    storeWord(callArgument(index), operand(index));
  }
  mov(scratch, reinterpret_cast<std::uintptr_t>(plan_.unit.primitives[instruction_->number]));
  if (plan_.unit.unit.primitives[instruction_->number].starts_with("math_")) {
    // These only compute a real from their arguments, and need of the engine just its C stack.
    mov(inContext(offsetof(Context, top)), stackPointer);
    mov(stackPointer, inContext(offsetof(Context, hostTop)));
    lea(hostArguments[0], inContext(offsetof(Context, call)));
    call(scratch);
    mov(stackPointer, inContext(offsetof(Context, top)));
    move(result(), scratchPlace);
    return;
  }
  callTo(stubs_.primitive);
  noteReturnAddress(step(), instruction_->position);
  move(result(), Place::inRegister(argumentRegisters[0], code::Rep::Raw));
}

void Emitter::emitReturn() {
  passArguments();
  if (step().framed) {
    closeFrame();
  }
  ret();
}

void Emitter::emitFuel() {
  emit(Mnemonic::kIdSub, fuel, source(Place::constant(instruction_->number)));
  const code::Instruction& next = instruction_[1];
  const bool onlyJumps = next.op == Op::Jump && edge(0).isEmpty() && !repeatsHead(next.targets[0]);
  if (onlyJumps && destinations_[next.targets[0]] != following_) {
    // The test of the fuel serves as the jump, which follows only the stop.
    jge(labels_[destinations_[next.targets[0]]]);
    callTo(stubs_.outOfFuel);
    noteReturnAddress(step(), instruction_->position);
  } else {
    stopAt(Condition::kL, stubs_.outOfFuel);
  }
}

Memory Emitter::handlerWord(BlockIndex handler, std::size_t index) const {
  return qword_ptr(stackPointer, bytesOf(plan_.handlerRecord[handler] + index));
}

void Emitter::planHandlers() {
  for (const BlockIndex block : plan_.layout.order()) {
    BlockIndex handler = plan_.liveness.handlerAtStart(block);
    for (const code::Instruction& instruction : plan_.function.blocks[block].instructions) {
      // At the last two, it is the engine that may raise.
      const Op op = instruction.op;
      if (handler != noHandler && (isCall(op) || op == Op::Fuel || code::isNewSequence(op))) {
        handlersOfCalls_.insert(handler);
      }
      handler = plan_.liveness.handlerAfter(instruction, handler);
    }
  }
}

void Emitter::emitPushHandler() {
  const BlockIndex handler = instruction_->targets[0];
  if (!handlersOfCalls_.contains(handler)) {
    return;
  }
  mov(scratch, inContext(offsetof(Context, handler)));
  mov(handlerWord(handler, 0), scratch);
  lea(scratch, ptr(handlerEntries_[handler]));
  mov(handlerWord(handler, 1), scratch);
  lea(scratch, handlerWord(handler, 0));
  sub(scratch, inContext(offsetof(Context, stackEnd)));
  mov(inContext(offsetof(Context, handler)), scratch);
}

void Emitter::emitPopHandler(BlockIndex handler) {
  if (handlersOfCalls_.contains(handler)) {
    mov(scratch, handlerWord(handler, 0));
    mov(inContext(offsetof(Context, handler)), scratch);
  }
}

void Emitter::emitHandlerEntry(BlockIndex handler) {
  bind(handlerEntries_[handler]);
  if (plan_.handlerRecord[handler] != 0) {
    sub(stackPointer, bytesOf(plan_.handlerRecord[handler]));
  }
}

void Emitter::noteRaise(code::PositionIndex position, bool framed, CodeAddress tracer) {
  mov(resized(inContext(offsetof(Context, origin)), sizeof(Context::origin)),
      program_.addOrigin({&plan_.unit, position}));
  const Label trace = newLabel();
  mov(scratch, reinterpret_cast<std::uintptr_t>(&plan_.unit.tracesLeft[position]));
  cmp(dword_ptr(scratch), 0);
  jne(trace);
  outOfLine(trace, [this, tracer, words = framed ? plan_.frameWords : 0, back = labelHere()] {
    mov(scratch, words);
    callTo(tracer);
    jmp(back);
  });
}

void Emitter::emitRaise(bool notesOrigin) {
  passArguments();
  if (notesOrigin) {
    noteRaise(instruction_->position, step().framed, stubs_.trace);
  }
  passException(handler_);
}

void Emitter::passException(BlockIndex handler) {
  if (handler == noHandler) {
    raise();
  } else {
    emitPopHandler(handler);
    jmp(labels_[handler]);
  }
}

// A loop's short head is repeated at the loop's end, so that each turn takes one branch.
bool Emitter::isRepeated(BlockIndex head) const {
  const auto& instructions = plan_.function.blocks[head].instructions;
  return instructions.size() <= longestRepeatedHead && instructions.back().op == Op::Branch;
}

bool Emitter::repeatsHead(BlockIndex target) const {
  return target == plan_.layout[block_].loop && target != following_ && isRepeated(target);
}

void Emitter::emitJump() {
  const BlockIndex to = instruction_->targets[0];
  if (repeatsHead(to)) {
    crossEdge(edge(0));
    emitSteps(to);
  } else {
    followEdge(0);
  }
}

void Emitter::emitBranch() {
  if (const auto found = selections_.find(block_); found != selections_.end()) {
    emitSelection(found->second);
    return;
  }
  const Condition condition = compare(instruction_->test);
  branchAmong(std::array{std::pair(condition, std::size_t{0}),
                         std::pair(negateCond(condition), std::size_t{1})});
}

void Emitter::emitSwitch() {
  const General value = general(operand(0).reg());
  const bool isRaw = std::exchange(tagIsRaw_, false);
  const std::size_t cases = instruction_->targets.size();
  std::vector<std::size_t> runs;
  for (std::size_t index = 0; index < cases; ++index) {
    if (index == 0 || instruction_->targets[index] != instruction_->targets[index - 1]) {
      runs.push_back(index);
    }
  }
  if (runs.size() > mostCasesCompared) {
    std::vector<Label> targets;
    for (std::size_t index = 0; index < cases; ++index) {
      targets.push_back(labelOfEdge(index));
    }
    jumpTables_.emplace_back(newLabel(), std::move(targets));
    lea(scratch, ptr(jumpTables_.back().first));
    jmp(isRaw ? qword_ptr(scratch, value, 3) : qword_ptr(scratch, value, 2, -wordBytes / 2));
    return;
  }
  runs.push_back(cases);
  searchCases(value, isRaw, runs);
}

// The cases from each of `runs` up to the next share a target. A comparison halves the runs, and
// also settles the middle one if that is a single case.
void Emitter::searchCases(const General& value, bool isRaw, std::span<const std::size_t> runs) {
  const std::size_t count = runs.size() - 1;
  if (count == 1) {
    followEdge(runs[0]);
    return;
  }
  const std::size_t middle = count / 2;
  const std::size_t pivot = runs[middle];
  const bool settles = count > 2 && runs[middle + 1] == pivot + 1;
  const auto lower = runs.first(middle + 1);
  const auto upper = runs.subspan(middle + (settles ? 1 : 0));
  cmp(value, isRaw ? pivot : code::tagged(static_cast<std::int64_t>(pivot)));
  if (lower.size() == 2 && upper.size() == 2) {
    const std::array outcomes{std::pair(Condition::kB, lower[0]),
                              std::pair(settles ? Condition::kA : Condition::kAE, upper[0]),
                              std::pair(Condition::kE, pivot)};
    branchAmong(std::span(outcomes).first(settles ? 3 : 2));
    return;
  }

  // The lower half comes last, since it is the first case whose block follows.
  const bool searchesLower = lower.size() > 2;
  const Label below = searchesLower ? newLabel() : labelOfEdge(lower[0]);
  jb(below);
  if (settles) {
    je(labelOfEdge(pivot));
  }
  const BlockIndex following = std::exchange(following_, searchesLower ? noBlock : following_);
  searchCases(value, isRaw, upper);
  following_ = following;
  if (searchesLower) {
    bind(below);
    searchCases(value, isRaw, lower);
  }
}

// Exactly one of the conditions holds; each goes with the index of a target. One target needs no
// branch of its own: the loop's next turn if it has moves to make, or else the following block, or
// else one with moves, or else the least likely.
void Emitter::branchAmong(std::span<const std::pair<Condition, std::size_t>> cases) {
  const BlockIndex loop = plan_.layout[block_].loop;
  const auto last = std::ranges::max_element(cases, {}, [&](const auto& each) {
    const BlockIndex to = destinations_[instruction_->targets[each.second]];
    const bool isRare = plan_.layout[to].cold && !plan_.layout[block_].cold;
    const bool leavesLoop = loop != noBlock && !plan_.layout.loopHolds(loop, to);
    const bool hasMoves = !edge(each.second).isEmpty();
    return std::tuple(to == loop && hasMoves, to == following_, isRare, hasMoves, leavesLoop,
                      plan_.layout[to].rank);
  });
  for (const auto& [condition, index] : cases) {
    if (index != last->second) {
      j(condition, labelOfEdge(index));
    }
  }
  followEdge(last->second);
}

const Edge& Emitter::edge(std::size_t index) const {
  return plan_.edges[plan_.firstEdge[block_] + index];
}

void Emitter::crossEdge(const Edge& edge) {
  if (edge.opensFrame) {
    openFrame();
  }
  const auto first = plan_.moves.begin() + edge.moves.first;
  moveAtOnce({first, first + edge.moves.count});
  if (edge.closesFrame) {
    closeFrame();
  }
}

void Emitter::followEdge(std::size_t index) {
  crossEdge(edge(index));
  goTo(instruction_->targets[index]);
}

void Emitter::goTo(BlockIndex block) {
  if (destinations_[block] != following_) {
    jmp(labels_[destinations_[block]]);
  }
}

Label Emitter::labelOfEdge(std::size_t index) {
  const Label destination = labels_[destinations_[instruction_->targets[index]]];
  if (edge(index).isEmpty()) {
    return destination;
  }
  const Label detour = newLabel();
  outOfLine(detour, [this, destination, way = &edge(index)] {
    crossEdge(*way);
    jmp(destination);
  });
  return detour;
}

}  // namespace paraml::interp::native
