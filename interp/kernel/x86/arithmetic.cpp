#include "interp/kernel/x86/arithmetic.hpp"

#include <algorithm>
#include <bit>

#include "interp/kernel/operators.hpp"

namespace paraml::interp::kernel::x86 {
namespace {

using enum asmjit::x86::Inst::Id;

/// Adding it to a whole real of under 52 bits leaves that integer in the low bits of the sum.
constexpr double wholeBias = 0x1.8p52;

unsigned laneNeeded(const Instruction& instruction) {
  const Op op = instruction.op;
  if (op == Op::Quot) {
    return 8;
  }
  const bool isShift = op >= Op::ShiftLeft && op <= Op::ShiftRightZeros;
  if (!isInteger(instruction.kind) || usesView(op) || isShift || op == Op::MultiplyHigh) {
    return op == Op::Gather ? 8 : widthOf(instruction.kind);
  }
  const unsigned least = op == Op::Multiply ? 2 : 1;
  return std::clamp(std::bit_ceil(instruction.bits / 8U), least, widthOf(instruction.kind));
}

}  // namespace

unsigned widestLane(const Program& program) {
  unsigned widest = 1;
  for (const Instruction& instruction : program.instructions) {
    widest = std::max(widest, laneNeeded(instruction));
  }
  return widest;
}

bool mayCall(Target target, const Program& program) {
  return std::ranges::any_of(program.instructions, [&](const Instruction& instruction) {
    return isElementary(instruction.op) ||
           (target == Target::Avx2 && instruction.op == Op::ToReal32 &&
            program.instructions[instruction.operands[0]].kind == Kind::Int);
  });
}

Reg Arithmetic::apply(const Instruction& instruction, std::span<const Held> operands) {
  const Op op = instruction.op;
  const Held& x = operands.front();
  const Held& y = operands.back();
  const unsigned width = widthOf(y.kind);
  if (isConversion(op)) {
    return convert(instruction.kind, x);
  }
  if (op == Op::Select) {
    return vectors_.select(width, x.reg, operands[1].reg, y.reg);
  }
  if (isComparison(op)) {
    return isReal(x.kind) ? vectors_.compareReals(op, width, x.reg, y.reg)
                          : vectors_.compareIntegers(op, width, x.reg, y.reg);
  }
  if (x.kind == Kind::Bool) {
    return op == Op::Not ? vectors_.invert(x.reg) : vectors_.logic(op, x.reg, y.reg);
  }
  return isReal(x.kind) ? ofReals(op, x, y) : ofIntegers(op, x, y);
}

Reg Arithmetic::ofReals(Op op, const Held& x, const Held& y) {
  const unsigned width = widthOf(x.kind);
  const auto of = [&](Mnemonic singles, Mnemonic doubles) {
    return width == 8 ? doubles : singles;
  };
  const std::uint64_t sign = std::uint64_t{1} << (8 * width - 1);
  switch (op) {
    case Op::Add:
      return vectors_.binary(of(kIdVaddps, kIdVaddpd), x.reg, y.reg);
    case Op::Subtract:
      return vectors_.binary(of(kIdVsubps, kIdVsubpd), x.reg, y.reg);
    case Op::Multiply:
      return vectors_.binary(of(kIdVmulps, kIdVmulpd), x.reg, y.reg);
    case Op::Divide:
      return vectors_.binary(of(kIdVdivps, kIdVdivpd), x.reg, y.reg);
    case Op::Negate:
      return vectors_.logic(Op::Xor, x.reg, vectors_.literal(width, sign));
    case Op::Abs:
      return vectors_.logic(Op::And, x.reg, vectors_.literal(width, sign - 1));
    case Op::Sqrt:
      return listing_.compute(of(kIdVsqrtps, kIdVsqrtpd), x.reg.type(), {x.reg});
    case Op::Min:
    case Op::Max: {
      // These give their second operand if either is a NaN, or if both are equal.
      const Mnemonic pick = op == Op::Min ? of(kIdVminps, kIdVminpd) : of(kIdVmaxps, kIdVmaxpd);
      const Reg isNan = vectors_.compareReals(Op::NotEqual, width, x.reg, x.reg);
      return vectors_.select(width, isNan, y.reg, vectors_.binary(pick, y.reg, x.reg));
    }
    default:
      return isElementary(op) ? call(op, x.kind, x, y) : round(width, x.reg, op);
  }
}

Reg Arithmetic::round(unsigned width, const Reg& real, Op op) {
  constexpr int quietly = 8;
  const int mode = op == Op::Round ? 0 : op == Op::Floor ? 1 : op == Op::Ceil ? 2 : 3;
  const Mnemonic singles = vectors_.hasAvx512 ? kIdVrndscaleps : kIdVroundps;
  const Mnemonic doubles = vectors_.hasAvx512 ? kIdVrndscalepd : kIdVroundpd;
  return vectors_.withImmediate(width == 8 ? doubles : singles, real, mode | quietly);
}

Reg Arithmetic::convert(Kind to, const Held& x) {
  const unsigned from = widthOf(x.kind);
  const unsigned width = widthOf(to);
  const RegType type = vectors_.typeOf(width);
  if (x.kind == Kind::Bool) {
    return vectors_.zeroUnless(width, x.reg, vectors_.literal(width, 1));
  }
  if (isReal(x.kind)) {
    return isReal(to) ? listing_.compute(from == 8 ? kIdVcvtpd2ps : kIdVcvtps2pd, type, {x.reg})
                      : realToInteger(to, x);
  }
  if (isInteger(to)) {
    return from == width ? x.reg : from < width ? vectors_.widen(x.reg) : vectors_.narrow(x.reg);
  }
  if (to == Kind::Real) {
    return integerToReal(x);
  }
  if (from == 8 && vectors_.hasAvx512) {
    return listing_.compute(kIdVcvtqq2ps, type, {x.reg});
  }
  if (from == 8 && x.bits > 32) {
    // Going by way of a double would round twice, unless the double is exact.
    return x.bits <= 52 ? listing_.compute(kIdVcvtpd2ps, type, {integerToReal(x)})
                        : call(Op::ToReal32, to, x, x);
  }
  return listing_.compute(kIdVcvtdq2ps, type, {from == 8 ? vectors_.narrow(x.reg) : x.reg});
}

Reg Arithmetic::integerToReal(const Held& x) {
  const RegType type = vectors_.typeOf(8);
  if (x.kind == Kind::Int32) {
    return listing_.compute(kIdVcvtdq2pd, type, {x.reg});
  }
  if (vectors_.hasAvx512) {
    return listing_.compute(kIdVcvtqq2pd, type, {x.reg});
  }
  const Reg bias = vectors_.realLiteral(8, wholeBias);
  const auto exactly = [&](const Reg& small) {
    return vectors_.binary(kIdVsubpd, add(8, small, bias), bias);
  };
  Reg result;
  if (x.bits <= 52) {
    result = exactly(x.reg);
  } else {
    const Reg high = listing_.compute(kIdVcvtdq2pd, type, {vectors_.narrow(highHalves(x.reg))});
    result = vectors_.binary(kIdVaddpd,
                             vectors_.binary(kIdVmulpd, high, vectors_.realLiteral(8, 0x1p32)),
                             exactly(lowHalves(x.reg)));
  }
  // Rounding downwards, a difference of zero is -0.
  const Reg isZero = vectors_.compareIntegers(Op::Equal, 8, x.reg, vectors_.literal(8, 0));
  return vectors_.binary(kIdVpandn, isZero, result);
}

Reg Arithmetic::realToInteger(Kind to, const Held& x) {
  const unsigned width = widthOf(x.kind);
  const double limit = wholeLimit(to);
  const Reg whole = round(width, x.reg, Op::Trunc);
  const Reg fits = vectors_.logic(
      Op::And,
      vectors_.compareReals(Op::LessEqual, width, vectors_.realLiteral(width, -limit), whole),
      vectors_.compareReals(Op::Less, width, whole, vectors_.realLiteral(width, limit)));
  const Reg safe = vectors_.zeroUnless(width, fits, whole);
  if (to == Kind::Int32) {
    return listing_.compute(width == 8 ? kIdVcvttpd2dq : kIdVcvttps2dq, vectors_.typeOf(4), {safe});
  }
  return truncate(width == 8 ? safe : convert(Kind::Real, {safe, x.kind}));
}

/// Of doubles that fit an Int.
Reg Arithmetic::truncate(const Reg& real) {
  if (vectors_.hasAvx512) {
    return listing_.compute(kIdVcvttpd2qq, real.type(), {real});
  }
  const auto scaled = [&](const Reg& x, double by) {
    return vectors_.binary(kIdVmulpd, x, vectors_.realLiteral(8, by));
  };
  const auto bitsOf = [&](const Reg& whole) {
    return vectors_.binary(kIdVaddpd, whole, vectors_.realLiteral(8, wholeBias));
  };
  const Reg whole = round(8, real, Op::Trunc);
  const Reg high = round(8, scaled(whole, 0x1p-32), Op::Floor);
  const Reg low = vectors_.binary(kIdVsubpd, whole, scaled(high, 0x1p32));
  return add(8, vectors_.withImmediate(kIdVpsllq, bitsOf(high), 32), lowHalves(bitsOf(low)));
}

Reg Arithmetic::call(Op op, Kind result, const Held& x, const Held& y) {
  using namespace asmjit::x86;
  listing_.emit(kIdVmovaps, {frameLanes(1), x.reg});
  listing_.emit(kIdVmovaps, {frameLanes(2), y.reg});
  listing_.emit(kIdLea, {rdi, frameLanes(0)});
  listing_.emit(kIdLea, {rsi, frameLanes(1)});
  listing_.emit(kIdLea, {rdx, frameLanes(2)});
  listing_.emit(kIdMov, {r8d, Imm(vectors_.lanes)});
  listing_.emit(kIdMov, {rax, Imm(reinterpret_cast<std::intptr_t>(blockFunction(op, x.kind)))});
  listing_.emit(kIdVzeroupper, {});
  listing_.add(Step::Role::Clobber, kIdCall, {rax});
  return listing_.define(kIdVmovaps, vectors_.typeOf(widthOf(result)), {frameLanes(0)});
}

}  // namespace paraml::interp::kernel::x86
