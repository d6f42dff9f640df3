#include "interp/native/allocator.hpp"

#include <algorithm>

#include "gc/heap.hpp"
#include "interp/native/demands.hpp"

namespace paraml::interp::native {

using code::BlockIndex;
using code::Instruction;
using code::Op;
using code::Register;

void allocateRegisters(Plan& plan) {
  Allocator(plan).run();
}

Allocator::Allocator(Plan& plan)
    : plan_(plan),
      usage_(plan.usage),
      starts_(plan.function.blocks.size()),
      ends_(plan.function.blocks.size()),
      homes_(plan.function.registers.size(), noMachineRegister) {
  plan.steps.resize(usage_.points());
  plan.places.resize(usage_.mentions());
  plan.firstEdge.resize(plan.function.blocks.size());
}

void Allocator::run() {
  for (const BlockIndex block : plan_.layout.order()) {
    point_ = usage_.start(block);
    loop_ = plan_.layout[block].loop;
    state_ = starts_[block] = stateAtStart(block);
    for (const Instruction& instruction : plan_.function.blocks[block].instructions) {
      allocate(instruction);
      ++point_;
    }
    ends_[block] = state_;
  }
  for (const BlockIndex block : plan_.layout.order()) {
    plan_.firstEdge[block] = static_cast<std::uint32_t>(plan_.edges.size());
    for (const BlockIndex target : exitOf(block).targets) {
      plan_.edges.push_back(connect(block, target));
    }
  }
}

void Allocator::allocate(const Instruction& instruction) {
  Step& step = plan_.steps[point_];
  step.moves.first = static_cast<std::uint32_t>(plan_.moves.size());
  const bool wasFramed = state_.framed;
  locked_ = 0;

  if (isCall(instruction.op)) {
    allocateCall(instruction);
  } else if (instruction.op == Op::PushHandler) {
    allocatePush(instruction);
  } else if (instruction.op == Op::Jump) {
    allocateJump(instruction);
  } else if (instruction.op == Op::Fuel) {
    addSafePoint();
  } else {
    checkHeap(instruction);
    vacate(claimsOf(instruction));
    loadOperands(instruction);
    noteOperands(instruction);
    const RegisterMask released = releaseOperands(instruction);
    if (!instruction.results.empty()) {
      allocateResult(instruction, released);
    }
    // Its stub checks the heap afterwards.
    if (code::isNewSequence(instruction.op)) {
      addSafePoint();
      state_.bytesSinceCheck = 0;
    }
  }

  step.moves.count = static_cast<std::uint32_t>(plan_.moves.size()) - step.moves.first;
  step.framed = state_.framed;
  step.opensFrame = state_.framed && !wasFramed;
}

// One check serves all that follows it, up to a call or a loop's head. Stopping for fuel does not
// undo it, since a fiber is never resumed with the nursery past its limit.
void Allocator::checkHeap(const Instruction& instruction) {
  const std::uint32_t bytes = bytesAllocatedBy(instruction);
  if (bytes == 0) {
    return;
  }
  if (state_.bytesSinceCheck > gc::Nursery::slackBytes / 2) {
    plan_.steps[point_].checksHeap = true;
    addSafePoint();
    state_.bytesSinceCheck = 0;
  }
  state_.bytesSinceCheck += bytes;
}

void Allocator::addSafePoint() {
  plan_.steps[point_].safePoint = static_cast<std::uint32_t>(plan_.safePoints.size());
  SafePoint& safePoint = plan_.safePoints.emplace_back();
  safePoint.framed = state_.framed;
  safePoint.dirty = state_.dirty;
  safePoint.holders.fill(noRegister);
  forEachRegister(state_.occupied & generalRegisters,
                  [&](MachineRegister reg) { safePoint.holders[reg] = state_.holders[reg]; });
}

void Allocator::allocateCall(const Instruction& instruction) {
  noteOperands(instruction);
  releaseOperands(instruction);
  store(state_.occupied);
  state_ = {.framed = true};
  addSafePoint();
  if (instruction.op == Op::Primitive) {
    state_.bytesSinceCheck = 0;
  }

  ArgumentRegisters results;
  auto mention =
      static_cast<std::uint32_t>(usage_.firstMention(point_) + instruction.operands.size());
  for (const Register result : instruction.results) {
    const MachineRegister reg = results.next(repOf(result));
    plan_.places[mention] = Place::inRegister(reg, repOf(result));
    if (!usage_.isLast(mention++)) {
      state_.hold(reg, result, true);
    }
  }
}

// A handler finds all that it reads in slots.
void Allocator::allocatePush(const Instruction& instruction) {
  forEachRegister(state_.dirty, [&](MachineRegister reg) {
    const Register value = state_.holders[reg];
    if (value != instruction.results[0] && isLiveIn(instruction.targets[0], value)) {
      store(maskOf(reg));
    }
  });
  state_.framed = true;
}

// The first jump to a join tells the others where to put its arguments.
void Allocator::allocateJump(const Instruction& instruction) {
  noteOperands(instruction);
  for (std::size_t index = 0; index < instruction.results.size(); ++index) {
    MachineRegister& home = homes_[instruction.results[index]];
    if (home == noMachineRegister && operandPlace(index).isRegister() &&
        usage_.isLast(usage_.firstMention(point_) + static_cast<std::uint32_t>(index))) {
      home = operandPlace(index).reg();
    }
  }
}

void Allocator::vacate(RegisterMask claims) {
  locked_ = claims;
  forEachRegister(claims & state_.occupied, [&](MachineRegister reg) {
    const Register value = state_.holders[reg];
    if (const RegisterMask free = generalRegisters & ~state_.occupied & ~claims; free != 0) {
      const MachineRegister other = chooseFree(free, wantedBy(value));
      plan_.moves.push_back({Place::inRegister(other, repOf(value)), placeOf(value, state_)});
      state_.hold(other, value, state_.isDirty(reg));
    } else {
      store(maskOf(reg));
    }
    state_.release(maskOf(reg));
  });
}

void Allocator::loadOperands(const Instruction& instruction) {
  const auto& operands = instruction.operands;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    if (isRegister(operands[index]) && demandOn(instruction, index) != Demand::Anywhere) {
      const MachineRegister reg = state_.find(static_cast<Register>(operands[index].value));
      locked_ |= reg == noMachineRegister ? 0 : maskOf(reg);
    }
  }

  for (std::size_t index = 0; index < operands.size(); ++index) {
    const code::Operand& operand = operands[index];
    const Demand demand = demandOn(instruction, index);
    if (!isRegister(operand)) {
      if (demand == Demand::Register) {
        operandPlace(index) = Place::inRegister(take(operand.rep, noMachineRegister), operand.rep);
        plan_.moves.push_back(
            {operandPlace(index), Place::constant(plan_.unit.constant(operand), operand.rep)});
      }
      continue;
    }
    const auto value = static_cast<Register>(operand.value);
    if (demand == Demand::Anywhere || state_.find(value) != noMachineRegister) {
      continue;
    }
    const bool isLast =
        usage_.isLast(usage_.firstMention(point_) + static_cast<std::uint32_t>(index));
    const bool hasRoom = (registersFor(operand.rep) & ~state_.occupied & ~locked_) != 0;
    if (demand == Demand::Register || (hasRoom && !isLast && !waitsForCall(value))) {
      const MachineRegister reg = take(operand.rep, wantedBy(value));
      plan_.moves.push_back({Place::inRegister(reg, operand.rep), slotOf(value)});
      state_.hold(reg, value, false);
    }
  }
}

void Allocator::noteOperands(const Instruction& instruction) {
  for (std::size_t index = 0; index < instruction.operands.size(); ++index) {
    const code::Operand& operand = instruction.operands[index];
    Place& place = operandPlace(index);
    if (isRegister(operand)) {
      place = placeOf(static_cast<Register>(operand.value), state_);
    } else if (place.kind == Place::Kind::Nowhere) {
      place = Place::constant(plan_.unit.constant(operand), operand.rep);
    }
  }
}

// Gives the registers that this has made free.
RegisterMask Allocator::releaseOperands(const Instruction& instruction) {
  RegisterMask released = 0;
  for (std::uint32_t index = 0; index < instruction.operands.size(); ++index) {
    if (operandPlace(index).isRegister() && usage_.isLast(usage_.firstMention(point_) + index)) {
      released |= maskOf(operandPlace(index).reg());
    }
  }
  state_.release(released);
  locked_ = 0;
  return released;
}

void Allocator::allocateResult(const Instruction& instruction, RegisterMask released) {
  const Register result = instruction.results[0];
  const code::Rep rep = repOf(result);
  state_.forget(result);

  MachineRegister wanted = wantedBy(result);
  if (wanted != noMachineRegister && (state_.occupied & maskOf(wanted)) != 0) {
    if (waitsForCall(state_.holders[wanted])) {
      // It is to be stored anyway.
      store(maskOf(wanted));
      state_.release(maskOf(wanted));
    } else {
      wanted = noMachineRegister;
    }
  }
  const bool overwritesOperand = instruction.op <= Op::BitsToReal || instruction.op == Op::Move;
  for (std::size_t index = 0; overwritesOperand && index < instruction.operands.size(); ++index) {
    const Place& operand = operandPlace(index);
    if (wanted == noMachineRegister && operand.isRegister() &&
        (released & registersFor(rep) & maskOf(operand.reg())) != 0) {
      wanted = operand.reg();
    }
  }

  const MachineRegister reg = take(rep, wanted);
  operandPlace(instruction.operands.size()) = Place::inRegister(reg, rep);
  if (!usage_.isLast(usage_.firstMention(point_) +
                     static_cast<std::uint32_t>(instruction.operands.size()))) {
    state_.hold(reg, result, true);
  }
}

// Finds or makes a free register, and locks it.
MachineRegister Allocator::take(code::Rep rep, MachineRegister wanted) {
  const RegisterMask allowed = registersFor(rep) & ~locked_;
  if ((allowed & ~state_.occupied) == 0) {
    MachineRegister victim = noMachineRegister;
    std::uint64_t furthest = 0;
    forEachRegister(allowed, [&](MachineRegister reg) {
      // A value that needs no store counts as twice as far.
      const std::uint64_t distance = distanceToUse(state_.holders[reg])
                                     << (state_.isDirty(reg) ? 0U : 1U);
      if (distance >= furthest) {
        furthest = distance;
        victim = reg;
      }
    });
    store(maskOf(victim));
    state_.release(maskOf(victim));
  }
  const MachineRegister reg = chooseFree(allowed & ~state_.occupied, wanted);
  locked_ |= maskOf(reg);
  return reg;
}

MachineRegister Allocator::chooseFree(RegisterMask free, MachineRegister wanted) const {
  if (wanted != noMachineRegister && (free & maskOf(wanted)) != 0) {
    return wanted;
  }
  // Leave alone, if possible, the registers that the loop's next turn and some instructions need.
  const RegisterMask looping = loop_ == noBlock ? 0 : starts_[loop_].occupied;
  for (const RegisterMask avoided : {looping, usage_.allClaims()}) {
    free = (free & ~avoided) != 0 ? free & ~avoided : free;
  }
  // Arguments are dealt out from roughly the other end.
  const RegisterMask noArguments = free & (maskOf(countRegister) | maskOf(highRegister));
  return static_cast<MachineRegister>(std::bit_width(noArguments != 0 ? noArguments : free) - 1);
}

MachineRegister Allocator::wantedBy(Register value) const {
  constexpr int longestChain = 6;
  const RegisterMask suitable = registersFor(repOf(value));
  for (int link = 0; link < longestChain && value != noRegister; ++link) {
    const Hint hint = usage_.hint(value);
    const MachineRegister reg = homes_[value] != noMachineRegister ? homes_[value] : hint.machine;
    if (reg != noMachineRegister) {
      return (suitable & maskOf(reg)) != 0 ? reg : noMachineRegister;
    }
    value = hint.becomes;
  }
  return noMachineRegister;
}

// Whether a call in this block comes between this instruction and the value's next use.
bool Allocator::waitsForCall(Register value) const {
  return usage_.nextCall(point_) < usage_.reads().next(value, point_ + 1);
}

std::uint64_t Allocator::distanceToUse(Register value) const {
  const Point next = usage_.reads().next(value, point_);
  if (loop_ == noBlock || next < usage_.loopEnd(loop_) || point_ >= usage_.loopEnd(loop_)) {
    return next - point_;
  }
  const Point nextTurn = usage_.reads().next(value, usage_.start(loop_));
  if (nextTurn < point_) {
    return usage_.loopEnd(loop_) - point_ + (nextTurn - usage_.start(loop_));
  }
  return std::uint64_t{never} + next;
}

void Allocator::store(RegisterMask registers) {
  forEachRegister(registers & state_.dirty, [&](MachineRegister reg) {
    const Register value = state_.holders[reg];
    plan_.moves.push_back({slotOf(value), Place::inRegister(reg, repOf(value))});
  });
  state_.clean(registers);
}

Place Allocator::placeOf(Register value, const AllocationState& state) const {
  const MachineRegister reg = state.find(value);
  return reg == noMachineRegister ? slotOf(value) : Place::inRegister(reg, repOf(value));
}

Place Allocator::slotOf(Register value) const {
  return {Place::Kind::Slot, repOf(value), value};
}

Place& Allocator::operandPlace(std::size_t index) {
  return plan_.places[usage_.firstMention(point_) + index];
}

}  // namespace paraml::interp::native
