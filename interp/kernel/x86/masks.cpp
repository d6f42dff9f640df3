#include "interp/kernel/x86/vectors.hpp"

namespace paraml::interp::kernel::x86 {

using enum asmjit::x86::Inst::Id;

Reg Vectors::invert(const Reg& mask) {
  if (hasAvx512) {
    return listing.compute(forMasks({kIdKnotb, kIdKnotw, kIdKnotd, kIdKnotq}), maskType(), {mask});
  }
  return logic(Op::Xor, mask, literal(widest, UINT64_MAX));
}

Reg Vectors::without(const Reg& mask, const Reg& other) {
  constexpr Family ofMasks{kIdKandnb, kIdKandnw, kIdKandnd, kIdKandnq};
  return binary(hasAvx512 ? forMasks(ofMasks) : kIdVpandn, other, mask);
}

Reg Vectors::never() {
  return hasAvx512 ? nonZero(widest, literal(widest, 0)) : literal(widest, 0);
}

Reg Vectors::compareIntegers(Op op, unsigned width, const Reg& x, const Reg& y) {
  if (hasAvx512) {
    const int code = op == Op::Equal ? 0 : op == Op::Less ? 1 : op == Op::LessEqual ? 2 : 4;
    return listing.compute(member({kIdVpcmpb, kIdVpcmpw, kIdVpcmpd, kIdVpcmpq}, width), maskType(),
                           {x, y, Imm(code)}, {.mayFold = true});
  }
  constexpr Family equal{kIdVpcmpeqb, kIdVpcmpeqw, kIdVpcmpeqd, kIdVpcmpeqq};
  constexpr Family greater{kIdVpcmpgtb, kIdVpcmpgtw, kIdVpcmpgtd, kIdVpcmpgtq};
  switch (op) {
    case Op::Equal:
      return widenMask(width, binary(member(equal, width), x, y));
    case Op::Less:
      return widenMask(width, binary(member(greater, width), y, x));
    case Op::NotEqual:
      return invert(compareIntegers(Op::Equal, width, x, y));
    default:
      return invert(compareIntegers(Op::Less, width, y, x));
  }
}

Reg Vectors::compareReals(Op op, unsigned width, const Reg& x, const Reg& y) {
  const int code = op == Op::Equal ? 0 : op == Op::Less ? 0x11 : op == Op::LessEqual ? 0x12 : 4;
  const Reg mask =
      listing.compute(width == 8 ? kIdVcmppd : kIdVcmpps, hasAvx512 ? maskType() : x.type(),
                      {x, y, Imm(code)}, {.mayFold = true});
  return hasAvx512 ? mask : widenMask(width, mask);
}

Reg Vectors::select(unsigned width, const Reg& mask, const Reg& yes, const Reg& no) {
  if (hasAvx512) {
    constexpr Family blends{kIdVpblendmb, kIdVpblendmw, kIdVblendmps, kIdVblendmpd};
    return listing.compute(member(blends, width), yes.type(), {no, yes},
                           {.predicate = mask, .mayFold = true});
  }
  return listing.compute(kIdVpblendvb, yes.type(), {no, yes, narrowMask(width, mask)},
                         {.mayFold = true});
}

Reg Vectors::zeroUnless(unsigned width, const Reg& mask, const Reg& x) {
  if (hasAvx512) {
    constexpr Family moves{kIdVmovdqu8, kIdVmovdqu16, kIdVmovdqu32, kIdVmovdqu64};
    return listing.compute(member(moves, width), x.type(), {x},
                           {.predicate = mask, .zeroes = true});
  }
  return logic(Op::And, narrowMask(width, mask), x);
}

Reg Vectors::nonZero(unsigned width, const Reg& x) {
  if (hasAvx512) {
    constexpr Family tests{kIdVptestmb, kIdVptestmw, kIdVptestmd, kIdVptestmq};
    return listing.compute(member(tests, width), maskType(), {x, x});
  }
  return compareIntegers(Op::Less, width, literal(width, 0), x);
}

Reg Vectors::narrowMask(unsigned width, Reg mask) {
  // Each half of a lane is as the whole, so packing words to bytes halves lanes of any width.
  for (unsigned now = widest; now > width; now /= 2) {
    const Reg low = resized(mask, RegType::kX86_Xmm);
    const Reg high =
        now == widest ? listing.compute(kIdVextracti128, low.type(), {mask, Imm(1)}) : low;
    mask = binary(kIdVpacksswb, low, high);
  }
  return mask;
}

void Vectors::test(const Reg& mask) {
  constexpr Family tests{kIdKortestb, kIdKortestw, kIdKortestd, kIdKortestq};
  listing.emit(hasAvx512 ? forMasks(tests) : kIdVptest, {mask, mask});
}

void Vectors::count(const asmjit::x86::Gp& to, const Reg& mask) {
  if (hasAvx512) {
    listing.emit(kIdKmovq, {to, mask});
  } else {
    listing.emit(kIdVpmovmskb, {to.r32(), mask});
  }
  listing.emit(kIdPopcnt, {to, to});
}

}  // namespace paraml::interp::kernel::x86
