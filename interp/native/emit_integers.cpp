// Arithmetic on tagged and raw words. The tagged n is 2n + 1, so with the tag of one operand
// cleared, the machine's sum, difference and overflow flag are ML's.
#include "interp/native/demands.hpp"
#include "interp/native/emitter.hpp"

namespace paraml::interp::native {

void Emitter::emitBinary(Mnemonic mnemonic, Place left, Place right, bool commutes) {
  if (commutes && (left.isConstant() || right == result())) {
    std::swap(left, right);
  }
  if (mnemonic == Mnemonic::kIdAnd && left.isRegister() && right == Place::constant(UINT32_MAX)) {
    mov(target().r32(), general(left.reg()).r32());
    return;
  }
  if (right == result() && left != right) {
    move(scratchPlace, right);
    right = scratchPlace;
  }
  const MachineOperand second = source(right);
  if (mnemonic == Mnemonic::kIdImul && second.isImm() && !left.isConstant()) {
    emit(mnemonic, target(), source(left), second);
    return;
  }
  move(result(), left);
  emit(mnemonic, target(), second);
}

// A constant comes second, and the result's register is second only if it is also first.
std::pair<Place, Place> Emitter::commutedOperands() const {
  if (operand(0).isConstant() || operand(1) == result()) {
    return {operand(1), operand(0)};
  }
  return {operand(0), operand(1)};
}

void Emitter::clearTag(const General& to, Place from) {
  if (from.isRegister()) {
    lea(to, ptr(general(from.reg()), -1));
    return;
  }
  move(Place::inRegister(static_cast<MachineRegister>(to.id()), code::Rep::Raw), from);
  dec(to);
}

void Emitter::tagResult(const General& value) {
  lea(target(), ptr(value, value, 0, 1));
}

void Emitter::checkOverflow() {
  const auto [entry, isNew] =
      overflows_.try_emplace({instruction_->position, step().framed, handler_});
  if (isNew) {
    entry->second = newLabel();
    outOfLine(entry->second, [this, where = entry->first] {
      const auto [position, framed, handler] = where;
      noteRaise(position, framed, stubs_.traceOverflow);
      callTo(stubs_.overflow);
      passException(handler);
    });
  }
  jo(entry->second);
}

void Emitter::emitAdd(bool checked) {
  const auto [left, right] = commutedOperands();
  if (right.isConstant()) {
    if (!checked && left.isRegister() && fitsImmediate(right.value - 1)) {
      lea(target(), ptr(general(left.reg()), static_cast<std::int32_t>(right.value - 1)));
    } else {
      emitBinary(Mnemonic::kIdAdd, left, Place::constant(right.value - 1), false);
    }
  } else if (!checked && left.isRegister() && right.isRegister()) {
    lea(target(), ptr(general(left.reg()), general(right.reg()), 0, -1));
  } else if (left != result() || right.isSlot()) {
    clearTag(target(), left);
    emit(Mnemonic::kIdAdd, target(), source(right));
  } else {
    // The first operand is probably a running total, so it waits for one instruction only.
    clearTag(scratch, right);
    add(target(), scratch);
  }
  if (checked) {
    checkOverflow();
  }
}

void Emitter::emitRawAdd() {
  const auto [left, right] = commutedOperands();
  if (left != result() && left.isRegister() && right.isRegister()) {
    lea(target(), ptr(general(left.reg()), general(right.reg())));
  } else {
    emitBinary(Mnemonic::kIdAdd, left, right, true);
  }
}

void Emitter::emitSubtract(bool checked) {
  Place right = scratchPlace;
  if (operand(1).isConstant()) {
    right = Place::constant(operand(1).value - 1);
  } else {
    clearTag(scratch, operand(1));
  }
  emitBinary(Mnemonic::kIdSub, operand(0), right, false);
  if (checked) {
    checkOverflow();
  }
}

void Emitter::emitMultiply(bool checked) {
  const auto [left, right] = commutedOperands();
  if (right.isConstant()) {
    const auto factor = static_cast<std::uint64_t>(code::untagged(right.value));
    clearTag(target(), left);
    if (factor == 2) {
      add(target(), target());
    } else if (!checked && std::has_single_bit(factor)) {
      shl(target(), std::countr_zero(factor));
    } else {
      emit(Mnemonic::kIdImul, target(), source(Place::constant(factor)));
    }
  } else {
    move(scratchPlace, right);
    sar(scratch, 1);
    clearTag(target(), left);
    imul(target(), scratch);
  }
  if (checked) {
    checkOverflow();
  }
  inc(target());
}

void Emitter::emitXor() {
  const auto [left, right] = commutedOperands();
  if (right.isConstant()) {
    emitBinary(Mnemonic::kIdXor, left, Place::constant(right.value - 1), false);
  } else {
    emitBinary(Mnemonic::kIdXor, left, right, true);
    inc(target());
  }
}

void Emitter::emitShift(Mnemonic mnemonic, bool tagged) {
  constexpr std::uint64_t countMask = 63;
  MachineOperand distance = Immediate(operand(1).value >> 1U & countMask);
  if (!operand(1).isConstant()) {
    move(countPlace, operand(1));
    shr(count.r32(), 1);
    distance = count.r8();
  }
  const Place work = result() == countPlace && distance.isReg() ? scratchPlace : result();
  const bool isLeft = mnemonic == Mnemonic::kIdShl;
  if (tagged && isLeft) {
    clearTag(general(work.reg()), operand(0));
  } else {
    move(work, operand(0));
  }
  emit(mnemonic, general(work.reg()), distance);
  if (tagged) {
    isLeft ? inc(general(work.reg())) : or_(general(work.reg()), 1);
  }
  move(result(), work);
}

void Emitter::emitUntag(Mnemonic mnemonic) {
  move(result(), operand(0));
  emit(mnemonic, target(), 1);
}

}  // namespace paraml::interp::native
