#include "interp/native/emitter.hpp"

#include <algorithm>

#include "interp/native/demands.hpp"

namespace paraml::interp::native {

using code::BlockIndex;
using code::Op;

namespace {

constexpr std::uint32_t loopAlignment = 16;

/// How far ahead of its allocations the code fetches the nursery, which may be larger than a cache.
constexpr std::int32_t prefetchedBytes = 768;

}  // namespace

Emitter::Emitter(const Plan& plan, Program& program, CodeAddress address)
    : Assembler(address),
      plan_(plan),
      program_(program),
      stubs_(program.stubs()),
      helpers_(std::ranges::any_of(plan.function.registers, code::isReal) ? stubs_.keepingReals
                                                                          : stubs_.losingReals),
      labels_(plan.function.blocks.size()),
      destinations_(plan.function.blocks.size(), noBlock) {}

void Emitter::emitFunction() {
  planJumps();
  planHandlers();
  std::vector<BlockIndex> blocks = plan_.layout.order();
  for (const BlockIndex block : blocks) {
    planSelection(block);
  }
  std::erase_if(blocks, [&](BlockIndex block) { return destinations_[block] != block; });
  for (const BlockIndex block : blocks) {
    labels_[block] = newLabel();
    if (plan_.liveness.pushOf(block) != nullptr) {
      handlerEntries_[block] = newLabel();
    }
  }

  bool followsRepeatedHead = false;
  for (std::size_t index = 0; index < blocks.size(); ++index) {
    const BlockIndex block = blocks[index];
    following_ = index + 1 < blocks.size() ? blocks[index + 1] : noBlock;
    const bool isHead = plan_.layout.isLoopHead(block) && !plan_.usage.loadOfLoop(block).calls;
    if (followsRepeatedHead || (isHead && !isRepeated(block))) {
      alignCode(loopAlignment);
    }
    followsRepeatedHead = isHead && isRepeated(block);
    if (plan_.liveness.pushOf(block) != nullptr) {
      emitHandlerEntry(block);
    }
    bind(labels_[block]);
    emitSteps(block);
  }

  for (; !outOfLine_.empty(); outOfLine_.pop_front()) {
    bind(outOfLine_.front().first);
    outOfLine_.front().second();
  }

  alignCode(wordBytes);
  for (const auto& [bits, label] : constants_) {
    bind(label);
    embedUInt64(bits);
  }
  for (const auto& [table, targets] : jumpTables_) {
    bind(table);
    for (const Label& label : targets) {
      embedUInt64(addressOf(label));
    }
  }
}

// A block that does nothing but jump is left out, unless that could leave out a whole cycle.
void Emitter::planJumps() {
  const auto& order = plan_.layout.order();
  for (auto block = order.rbegin(); block != order.rend(); ++block) {
    const code::Instruction& first = plan_.function.blocks[*block].instructions.front();
    const bool onlyJumps = first.op == Op::Jump && plan_.edges[plan_.firstEdge[*block]].isEmpty();
    if (!onlyJumps || *block == 0 || plan_.layout.isLoopHead(*block) ||
        plan_.liveness.pushOf(*block) != nullptr) {
      destinations_[*block] = *block;
    } else if (const BlockIndex to = first.targets[0]; destinations_[to] != noBlock) {
      destinations_[*block] = destinations_[to];
    } else {
      destinations_[*block] = plan_.layout.isLoopHead(to) ? to : *block;
    }
  }
}

void Emitter::emitSteps(BlockIndex block) {
  block_ = block;
  handler_ = plan_.liveness.handlerAtStart(block);
  point_ = plan_.usage.start(block);
  for (const code::Instruction& instruction : plan_.function.blocks[block].instructions) {
    instruction_ = &instruction;
    if (step().checksHeap) {
      cmp(heapNext, inContext(offsetof(Context, heapLimit)));
      stopAt(Condition::kA, stubs_.collect);
      prefetcht0(ptr(heapNext, prefetchedBytes));
    }
    if (step().opensFrame) {
      openFrame();
    }
    for (const Move& each :
         std::span(plan_.moves).subspan(step().moves.first, step().moves.count)) {
      move(each.to, each.from);
    }
    emitInstruction();
    handler_ = plan_.liveness.handlerAfter(instruction, handler_);
    ++point_;
  }
}

void Emitter::emitInstruction() {
  if (code::isStore(instruction_->op) && program_.checksStores()) {
    emitStoreCheck();
  }
  // clang-format off
  switch (instruction_->op) {
    case Op::AddInt: return emitAdd(true);
    case Op::SubInt: return emitSubtract(true);
    case Op::MulInt: return emitMultiply(true);
    case Op::QuotInt: return emitDivision({.tagged = true, .isSigned = true});
    case Op::RemInt: return emitDivision({.tagged = true, .isSigned = true, .remainder = true});
    case Op::DivInt: return emitDivision({.tagged = true, .isSigned = true, .floors = true});
    case Op::ModInt:
      return emitDivision({.tagged = true, .isSigned = true, .floors = true, .remainder = true});
    case Op::AddWord: return emitAdd(false);
    case Op::SubWord: return emitSubtract(false);
    case Op::MulWord: return emitMultiply(false);
    case Op::DivWord: return emitDivision({.tagged = true});
    case Op::ModWord: return emitDivision({.tagged = true, .remainder = true});
    case Op::XorWord: return emitXor();
    case Op::ShiftLeftWord: return emitShift(Mnemonic::kIdShl, true);
    case Op::ShiftRightWord: return emitShift(Mnemonic::kIdShr, true);
    case Op::ShiftSignedWord: return emitShift(Mnemonic::kIdSar, true);
    case Op::AddRaw: return emitRawAdd();
    case Op::SubRaw: return emitBinary(Mnemonic::kIdSub, operand(0), operand(1), false);
    case Op::MulRaw: return emitBinary(Mnemonic::kIdImul, operand(0), operand(1), true);
    case Op::DivRaw: return emitDivision({});
    case Op::ModRaw: return emitDivision({.remainder = true});
    case Op::QuotRaw: return emitDivision({.isSigned = true});
    case Op::RemRaw: return emitDivision({.isSigned = true, .remainder = true});
    case Op::XorRaw: return emitBinary(Mnemonic::kIdXor, operand(0), operand(1), true);
    case Op::ShiftLeftRaw: return emitShift(Mnemonic::kIdShl, false);
    case Op::ShiftRightRaw: return emitShift(Mnemonic::kIdShr, false);
    case Op::ShiftSignedRaw: return emitShift(Mnemonic::kIdSar, false);
    case Op::And: return emitBinary(Mnemonic::kIdAnd, operand(0), operand(1), true);
    case Op::Or: return emitBinary(Mnemonic::kIdOr, operand(0), operand(1), true);
    case Op::Tag: return tagResult(inGeneral(operand(0)));
    case Op::UntagSigned: return emitUntag(Mnemonic::kIdSar);
    case Op::UntagUnsigned: return emitUntag(Mnemonic::kIdShr);
    case Op::AddReal: return emitRealBinary(Mnemonic::kIdAddsd, Mnemonic::kIdAddss, true);
    case Op::SubReal: return emitRealBinary(Mnemonic::kIdSubsd, Mnemonic::kIdSubss, false);
    case Op::MulReal: return emitRealBinary(Mnemonic::kIdMulsd, Mnemonic::kIdMulss, true);
    case Op::DivReal: return emitRealBinary(Mnemonic::kIdDivsd, Mnemonic::kIdDivss, false);
    case Op::NegReal: return emitSignChange(Mnemonic::kIdXorps, true);
    case Op::AbsReal: return emitSignChange(Mnemonic::kIdAndps, false);
    case Op::SqrtReal: return emitSquareRoot();
    case Op::IntToReal: return emitIntToReal();
    case Op::RealToInt: return emitRealToInt();
    case Op::ConvertReal: return emitConvertReal();
    case Op::RealToBits: return emitRealToBits();
    case Op::BitsToReal: case Op::Move: return move(result(), operand(0));
    case Op::Equal: case Op::Less: case Op::LessEqual: case Op::Below: case Op::BelowEqual:
    case Op::EqualReal: case Op::LessReal: case Op::LessEqualReal:
    case Op::IsImmediate: case Op::EqualDeep: return emitTest();
    case Op::NewRef: return emitAllocation(gc::Header::ref(operand(0).rep == code::Rep::Word));
    case Op::GetRef: return load(result(), fieldOf(inGeneral(operand(0)), 0));
    case Op::SetRef: return emitAssignment(fieldOf(inGeneral(operand(0)), 0), 1);
    case Op::Length: return emitLength();
    case Op::Load: return emitLoad();
    case Op::Store: return emitStore();
    case Op::LoadByte: return emitLoadByte();
    case Op::StoreByte: return emitStoreByte();
    case Op::Freeze: return emitFreeze();
    case Op::NewArray:
      return emitNewSequence(helpers_.newArray[static_cast<std::size_t>(operand(1).rep)]);
    case Op::NewBytes: return emitNewSequence(helpers_.newBytes);
    case Op::Record: return emitRecord(gc::Kind::Record);
    case Op::Closure: return emitRecord(gc::Kind::Closure);
    case Op::Field: return load(result(), fieldOf(inGeneral(operand(0)), instruction_->number));
    case Op::TagOf: return emitTagOf();
    case Op::Primitive: return emitPrimitive();
    case Op::Call: return emitCall(false);
    case Op::CallClosure: return emitCallClosure(false);
    case Op::Fuel: return emitFuel();
    case Op::PushHandler: return emitPushHandler();
    case Op::PopHandler: return emitPopHandler(handler_);
    case Op::Jump: return emitJump();
    case Op::Branch: return emitBranch();
    case Op::Switch: return emitSwitch();
    case Op::Return: return emitReturn();
    case Op::TailCall: return emitCall(true);
    case Op::TailCallClosure: return emitCallClosure(true);
    case Op::Raise: return emitRaise(true);
    case Op::Reraise: return emitRaise(false);
  }
  // clang-format on
}

// `code` runs when the current instruction is long past, so it must bring what it needs of that.
void Emitter::outOfLine(const Label& label, std::function<void()> code) {
  outOfLine_.emplace_back(label, std::move(code));
}

void Emitter::stopAt(Condition condition, CodeAddress stub) {
  const Label stop = newLabel();
  j(condition, stop);
  outOfLine(stop,
            [this, stub, safe = &step(), position = instruction_->position, back = labelHere()] {
              callTo(stub);
              noteReturnAddress(*safe, position);
              jmp(back);
            });
}

void Emitter::noteReturnAddress(const Step& step, code::PositionIndex call) {
  returnAddresses_.push_back({here(), &plan_.safePoints[step.safePoint], call});
}

void Emitter::openFrame() {
  const Label retry = labelHere();
  const Label grow = newLabel();
  if (plan_.frameWords != 0) {
    sub(stackPointer, bytesOf(plan_.frameWords));
  }
  cmp(stackPointer, inContext(offsetof(Context, stackLimit)));
  jb(grow);
  outOfLine(grow, [this, retry] {
    closeFrame();
    mov(scratch, plan_.frameWords);
    callTo(stubs_.growStack);
    jmp(retry);
  });
}

void Emitter::closeFrame() {
  if (plan_.frameWords != 0) {
    add(stackPointer, bytesOf(plan_.frameWords));
  }
}

bool Emitter::mayPoint(std::size_t index) const {
  const code::Operand& value = instruction_->operands[index];
  return isRegister(value) ? plan_.usage.mayPoint(static_cast<code::Register>(value.value))
                           : value.kind != code::Operand::Kind::Immediate;
}

// The next instruction, if it ends the block and its operand `index` is the only use of the result.
const code::Instruction* Emitter::soleReader(std::size_t index) const {
  const code::Instruction& next = instruction_[1];
  const std::uint32_t first = plan_.usage.firstMention(point_ + 1);
  const auto isResult = [&](const code::Operand& each) {
    return isRegister(each) && each.value == instruction_->results[0];
  };
  const bool isSole = (next.op == Op::Branch || next.op == Op::Switch) &&
                      index < next.operands.size() && isResult(next.operands[index]) &&
                      std::ranges::count_if(next.operands, isResult) == 1 &&
                      plan_.usage.isLast(first + static_cast<std::uint32_t>(index));
  return isSole ? &next : nullptr;
}

}  // namespace paraml::interp::native
