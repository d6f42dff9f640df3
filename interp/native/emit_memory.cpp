// Making objects, reading them, and assigning to them.
#include <algorithm>
#include <climits>

#include <utility>
#include "interp/native/demands.hpp"

#include "interp/native/emitter.hpp"

namespace paraml::interp::native {

using code::Op;
using code::Rep;
using gc::Header;

// The heap has been checked (Allocator::checkHeap).
void Emitter::emitAllocation(Header header) {
  const std::int32_t start = allocatedBytes_;
  storeWord(qword_ptr(heapNext, start), Place::constant(header.bits()));
  for (std::size_t index = 0; index < instruction_->operands.size(); ++index) {
    storeWord(qword_ptr(heapNext, start + bytesOf(1 + index)), operand(index));
  }
  start == 0 ? mov(target(), heapNext) : lea(target(), ptr(heapNext, start));
  allocatedBytes_ += static_cast<std::int32_t>(bytesAllocatedBy(*instruction_));
  const Step& next = plan_.steps[point_ + 1];
  if (bytesAllocatedBy(instruction_[1]) == 0 || next.checksHeap || next.opensFrame) {
    add(heapNext, std::exchange(allocatedBytes_, 0));
  }
}

void Emitter::emitRecord(gc::Kind kind) {
  const auto& fields = instruction_->operands;
  const auto scanned = std::ranges::count(fields, Rep::Word, &code::Operand::rep);
  emitAllocation(
      Header::fixed(kind, fields.size(), static_cast<gc::Word>(scanned), instruction_->number));
}

void Emitter::emitNewSequence(CodeAddress stub) {
  for (std::size_t index = 0; index < instruction_->operands.size(); ++index) {
    storeWord(callArgument(index), operand(index));
  }
  callTo(stub);
  noteReturnAddress(step(), instruction_->position);
  mov(target(), scratch);
}

void Emitter::emitTagOf() {
  movzx(target().r32(), word_ptr(inGeneral(operand(0)), Header::tagShift / CHAR_BIT));
  const code::Instruction* reader = soleReader(0);
  tagIsRaw_ = reader != nullptr && (reader->op == Op::Switch ||
                                    (reader->test <= Op::BelowEqual &&
                                     reader->operands[1].kind == code::Operand::Kind::Immediate));
  if (!tagIsRaw_) {
    tagResult(target());
  }
}

void Emitter::emitLength() {
  mov(target(), qword_ptr(inGeneral(operand(0))));
  shr(target(), Header::sizeShift - 1);
  // Whether a tagged index is less than this does not depend on its lowest bit.
  const code::Instruction* reader = soleReader(1);
  if (reader == nullptr || (reader->test != Op::Below && reader->test != Op::Less)) {
    or_(target(), 1);
  }
}

// The element of operand 0 at the index in operand 1. For bytes it uses the scratch register.
Memory Emitter::element(std::uint32_t bytes) {
  const General sequence = general(operand(0).reg());
  const Place index = operand(1);
  if (index.isConstant()) {
    return ptr(sequence, static_cast<std::int32_t>(wordBytes + (index.value >> 1U) * bytes), bytes);
  }
  if (bytes == 1) {
    move(scratchPlace, index);
    shr(scratch, 1);
    return byte_ptr(sequence, scratch, 0, wordBytes);
  }
  // The tagged index is already doubled, and its tag makes half an element.
  const auto scale = static_cast<std::uint32_t>(std::countr_zero(bytes / 2));
  return ptr(sequence, general(index.reg()), scale,
             wordBytes - static_cast<std::int32_t>(bytes / 2), bytes);
}

void Emitter::emitLoad() {
  load(result(), element(result().rep == Rep::Real32 ? sizeof(float) : wordBytes));
}

void Emitter::emitLoadByte() {
  movzx(scratch.r32(), element(1));
  tagResult(scratch);
}

void Emitter::emitStore() {
  const Place value = operand(2);
  if (value.rep != Rep::Real32) {
    emitAssignment(element(wordBytes), 2);
  } else if (value.isConstant()) {
    mov(element(sizeof(float)), value.value);
  } else {
    movss(element(sizeof(float)), real(value.reg()));
  }
}

void Emitter::emitStoreByte() {
  if (operand(2).isConstant()) {
    mov(element(1), static_cast<std::uint8_t>(operand(2).value >> 1U));
    return;
  }
  mov(count.r32(), general(operand(2).reg()).r32());
  shr(count.r32(), 1);
  mov(element(1), count.r8());
}

// Whether the instruction before this one made the operand.
bool Emitter::isFresh(std::size_t index) const {
  return point_ != plan_.usage.start(block_) && bytesAllocatedBy(instruction_[-1]) != 0 &&
         instruction_[-1].results[0] == instruction_->operands[index].value;
}

// The write barrier is that of gc::Nursery. What stays in line is a store to a young object if the
// value is sure to be one too, and otherwise that of an integer.
void Emitter::emitAssignment(const Memory& slot, std::size_t valueIndex) {
  if (!mayPoint(valueIndex) || !isRegister(instruction_->operands[valueIndex])) {
    storeWord(slot, operand(valueIndex));
    return;
  }
  const General object = general(operand(0).reg());
  const General value = general(operand(valueIndex).reg());
  const Label pointer = newLabel();
  const bool fresh = isFresh(valueIndex);
  if (fresh) {
    testYoung(object);
    jnz(pointer);
  } else {
    test(value.r8(), 1);
    jz(pointer);
  }
  const Label plain = labelHere();
  mov(slot, value);
  outOfLine(pointer, [this, slot, object, value, fresh, plain, done = labelHere()] {
    if (!fresh) {
      testYoung(value);
      jnz(plain);
      testYoung(object);
      jz(plain);
    }
    testYoung(slot);
    jz(plain);
    mov(slot, value);
    lea(scratch, slot);
    callTo(helpers_.remember);
    jmp(done);
  });
}

void Emitter::emitFreeze() {
  and_(qword_ptr(inGeneral(operand(0))), static_cast<std::int64_t>(~Header::mutableBit));
  move(result(), operand(0));
}

}  // namespace paraml::interp::native
