#include "interp/kernel/x86/arithmetic.hpp"

namespace paraml::interp::kernel::x86 {

using enum asmjit::x86::Inst::Id;

Reg Arithmetic::ofIntegers(Op op, const Held& x, const Held& y) {
  const unsigned width = widthOf(x.kind);
  const bool isMissing = width == 8 && !vectors_.hasAvx512;
  switch (op) {
    case Op::Add:
      return add(width, x.reg, y.reg);
    case Op::Subtract:
      return subtract(width, x.reg, y.reg);
    case Op::Multiply:
      return multiply(x, y);
    case Op::MultiplyHigh:
      return multiplyHigh(width, x.reg, y.reg);
    case Op::Quot:
      return quotient(x, y);
    case Op::Negate:
      return subtract(width, vectors_.literal(width, 0), x.reg);
    case Op::Abs:
      if (isMissing) {
        const Reg sign = signOf(x.reg);
        return subtract(width, vectors_.logic(Op::Xor, x.reg, sign), sign);
      }
      return listing_.compute(member({kIdVpabsb, kIdVpabsw, kIdVpabsd, kIdVpabsq}, width),
                              x.reg.type(), {x.reg});
    case Op::Min:
    case Op::Max: {
      if (isMissing) {
        const Reg isLess = vectors_.compareIntegers(Op::Less, width, x.reg, y.reg);
        return op == Op::Min ? vectors_.select(width, isLess, x.reg, y.reg)
                             : vectors_.select(width, isLess, y.reg, x.reg);
      }
      constexpr Family least{kIdVpminsb, kIdVpminsw, kIdVpminsd, kIdVpminsq};
      constexpr Family greatest{kIdVpmaxsb, kIdVpmaxsw, kIdVpmaxsd, kIdVpmaxsq};
      return vectors_.binary(member(op == Op::Min ? least : greatest, width), x.reg, y.reg);
    }
    case Op::And:
    case Op::Or:
    case Op::Xor:
      return vectors_.logic(op, x.reg, y.reg);
    case Op::Not:
      return vectors_.logic(Op::Xor, x.reg, vectors_.literal(width, UINT64_MAX));
    default:
      return shift(op, width, x.reg,
                   vectors_.logic(Op::And, y.reg, vectors_.literal(width, 8 * width - 1)));
  }
}

Reg Arithmetic::add(unsigned width, const Reg& x, const Reg& y) {
  return vectors_.binary(member({kIdVpaddb, kIdVpaddw, kIdVpaddd, kIdVpaddq}, width), x, y);
}

Reg Arithmetic::subtract(unsigned width, const Reg& x, const Reg& y) {
  return vectors_.binary(member({kIdVpsubb, kIdVpsubw, kIdVpsubd, kIdVpsubq}, width), x, y);
}

/// AVX2 only: -1 in the lanes that are negative.
Reg Arithmetic::signOf(const Reg& wide) {
  return vectors_.compareIntegers(Op::Less, 8, wide, vectors_.literal(8, 0));
}

Reg Arithmetic::highHalves(const Reg& wide) {
  return vectors_.withImmediate(kIdVpsrlq, wide, 32);
}

Reg Arithmetic::lowHalves(const Reg& wide) {
  return vectors_.logic(Op::And, wide, resized(vectors_.literal(8, UINT32_MAX), wide.type()));
}

Reg Arithmetic::multiply(const Held& x, const Held& y) {
  const unsigned width = widthOf(x.kind);
  if (width < 8) {
    return vectors_.binary(width == 4 ? kIdVpmulld : kIdVpmullw, x.reg, y.reg);
  }
  if (x.bits <= 32 && y.bits <= 32) {
    return vectors_.binary(kIdVpmuldq, x.reg, y.reg);
  }
  if (vectors_.hasAvx512) {
    return vectors_.binary(kIdVpmullq, x.reg, y.reg);
  }
  const Reg cross = add(8, vectors_.binary(kIdVpmuludq, highHalves(x.reg), y.reg),
                        vectors_.binary(kIdVpmuludq, x.reg, highHalves(y.reg)));
  return add(8, vectors_.binary(kIdVpmuludq, x.reg, y.reg),
             vectors_.withImmediate(kIdVpsllq, cross, 32));
}

Reg Arithmetic::multiplyHigh(unsigned width, const Reg& x, const Reg& y) {
  const auto product = [&](const Reg& a, const Reg& b) {
    return vectors_.binary(kIdVpmuludq, a, b);
  };
  const Reg xHigh = highHalves(x);
  const Reg yHigh = highHalves(y);
  const Reg carry = highHalves(product(x, y));
  const Reg highs = product(xHigh, yHigh);
  if (width == 4) {
    return vectors_.logic(Op::Or, carry, vectors_.logic(Op::Xor, highs, lowHalves(highs)));
  }
  const Reg first = add(8, product(xHigh, y), carry);
  const Reg second = add(8, product(x, yHigh), lowHalves(first));
  return add(8, add(8, highs, highHalves(first)), highHalves(second));
}

Reg Arithmetic::shift(Op op, unsigned width, const Reg& x, const Reg& count) {
  if (op == Op::ShiftLeft) {
    return vectors_.binary(width == 8 ? kIdVpsllvq : kIdVpsllvd, x, count);
  }
  if (op == Op::ShiftRightZeros) {
    return vectors_.binary(width == 8 ? kIdVpsrlvq : kIdVpsrlvd, x, count);
  }
  if (width == 4 || vectors_.hasAvx512) {
    return vectors_.binary(width == 8 ? kIdVpsravq : kIdVpsravd, x, count);
  }
  const Reg sign = signOf(x);
  const Reg positive = vectors_.logic(Op::Xor, x, sign);
  return vectors_.logic(Op::Xor, shift(Op::ShiftRightZeros, width, positive, count), sign);
}

/// A quotient of doubles has the right whole part if the integers have at most 52 bits.
Reg Arithmetic::quotient(const Held& x, const Held& y) {
  const unsigned width = widthOf(x.kind);
  const Reg real = vectors_.binary(kIdVdivpd, integerToReal({x.reg, x.kind, 52}),
                                   integerToReal({y.reg, y.kind, 52}));
  Reg whole = width == 8 ? truncate(real) : listing_.compute(kIdVcvttpd2dq, x.reg.type(), {real});
  if (x.bits > 52 || y.bits > 52) {
    whole = width == 8 ? mendLargeQuotients(whole, x.reg, y.reg) : whole;
  }
  const Reg zero = vectors_.literal(width, 0);
  return vectors_.zeroUnless(width, vectors_.compareIntegers(Op::NotEqual, width, y.reg, zero),
                             whole);
}

/// If any lane has a larger operand, divides them all one by one.
Reg Arithmetic::mendLargeQuotients(const Reg& quotient, const Reg& x, const Reg& y) {
  using namespace asmjit::x86;
  const Reg half = vectors_.literal(8, std::uint64_t{1} << 51U);
  const Reg raised = vectors_.logic(Op::Or, add(8, x, half), add(8, y, half));
  const Reg result = vectors_.variable(quotient);
  const Label done = listing_.newLabel();
  vectors_.test(vectors_.nonZero(8, vectors_.withImmediate(kIdVpsrlq, raised, 52)));
  listing_.emit(kIdJz, {done});
  listing_.emit(kIdVmovaps, {frameLanes(0), x});
  listing_.emit(kIdVmovaps, {frameLanes(1), y});
  listing_.emit(kIdMov, {inFrame(offsetof(Frame, saved)), rdx});
  for (unsigned offset = 0; offset < 8 * vectors_.lanes; offset += 8) {
    // Dividing by 0 or by -1 may trap. Both negate instead, and the caller zeroes the former.
    const Label next = listing_.newLabel();
    const Mem lane = frameLanes(0, offset, 8);
    listing_.emit(kIdMov, {rax, lane});
    listing_.emit(kIdNeg, {lane});
    listing_.emit(kIdMov, {rcx, frameLanes(1, offset, 8)});
    listing_.emit(kIdLea, {rdx, ptr(rcx, 1)});
    listing_.emit(kIdCmp, {rdx, Imm(1)});
    listing_.emit(kIdJbe, {next});
    listing_.emit(kIdCqo, {rdx, rax});
    listing_.emit(kIdIdiv, {rdx, rax, rcx});
    listing_.emit(kIdMov, {lane, rax});
    listing_.bind(next);
  }
  listing_.emit(kIdMov, {rdx, inFrame(offsetof(Frame, saved))});
  listing_.add(Step::Role::Update, kIdVmovaps, {result, frameLanes(0)});
  listing_.bind(done);
  return result;
}

}  // namespace paraml::interp::kernel::x86
