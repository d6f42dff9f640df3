#include "interp/kernel/x86/vectors.hpp"

#include <bit>
#include <numeric>

namespace paraml::interp::kernel::x86 {
namespace {

using enum asmjit::x86::Inst::Id;

constexpr Family broadcasts{kIdVpbroadcastb, kIdVpbroadcastw, kIdVpbroadcastd, kIdVpbroadcastq};

Mnemonic moveOf(const Reg& x) {
  return x.isKReg() ? kIdKmovq : kIdVmovaps;
}

}  // namespace

Mnemonic member(const Family& family, unsigned width) {
  return family[std::countr_zero(width)];
}

Vectors::Vectors(Listing& listing, Target target, unsigned widest)
    : listing(listing),
      hasAvx512(target == Target::Avx512),
      widest(widest),
      lanes((hasAvx512 ? 64 : 32) / widest) {}

RegType Vectors::typeOf(unsigned width) const {
  const unsigned bytes = width * lanes;
  return bytes == 64 ? RegType::kX86_Zmm : bytes == 32 ? RegType::kX86_Ymm : RegType::kX86_Xmm;
}

Reg Vectors::literal(unsigned width, std::uint64_t bits) {
  for (unsigned filled = 8 * width; filled < 64; filled *= 2) {
    bits = (bits & ((std::uint64_t{1} << filled) - 1)) | bits << filled;
  }
  const auto [entry, isNew] = literals_.try_emplace(bits);
  if (isNew) {
    const Mem place = listing.data(std::bit_cast<std::array<std::uint8_t, 8>>(bits));
    entry->second = listing.at(
        Level::Call, [&] { return listing.define(kIdVpbroadcastq, typeOf(widest), {place}); });
  }
  return resized(entry->second, typeOf(width));
}

Reg Vectors::realLiteral(unsigned width, double x) {
  return literal(width, width == 8 ? std::bit_cast<std::uint64_t>(x)
                                   : std::bit_cast<std::uint32_t>(static_cast<float>(x)));
}

Reg Vectors::counting() {
  if (!counting_.isValid()) {
    std::vector<std::uint8_t> numbers(lanes);
    std::iota(numbers.begin(), numbers.end(), 0);
    counting_ = listing.at(Level::Call, [&] {
      return listing.define(widest == 1 ? kIdVmovups : kIdVpmovzxbq, typeOf(widest),
                            {listing.data(numbers)});
    });
  }
  return counting_;
}

Reg Vectors::broadcast(unsigned width, Mem element) {
  element.setSize(width);
  return listing.define(member(broadcasts, width), typeOf(width), {element});
}

Reg Vectors::broadcast(unsigned width, const asmjit::x86::Gp& element) {
  Operand source = element;
  if (!hasAvx512) {
    source = listing.define(kIdVmovq, RegType::kX86_Xmm, {element});
  } else if (width < 8) {
    source = element.r32();
  }
  return listing.define(member(broadcasts, width), typeOf(width), {source});
}

Reg Vectors::binary(Mnemonic mnemonic, const Reg& x, const Reg& y) {
  return listing.compute(mnemonic, x.type(), {x, y}, {.mayFold = !x.isKReg()});
}

Reg Vectors::withImmediate(Mnemonic mnemonic, const Reg& x, int immediate) {
  return listing.compute(mnemonic, x.type(), {x, Imm(immediate)});
}

Reg Vectors::logic(Op op, const Reg& x, const Reg& y) {
  constexpr std::array<Family, 3> ofMasks{{{kIdKandb, kIdKandw, kIdKandd, kIdKandq},
                                           {kIdKorb, kIdKorw, kIdKord, kIdKorq},
                                           {kIdKxorb, kIdKxorw, kIdKxord, kIdKxorq}}};
  constexpr std::array ofAvx512{kIdVpandq, kIdVporq, kIdVpxorq};
  constexpr std::array ofAvx2{kIdVpand, kIdVpor, kIdVpxor};
  const int which = static_cast<int>(op) - static_cast<int>(Op::And);
  return binary(x.isKReg() ? forMasks(ofMasks[which]) : (hasAvx512 ? ofAvx512 : ofAvx2)[which], x,
                y);
}

Reg Vectors::widen(const Reg& x) {
  return listing.compute(kIdVpmovsxdq, typeOf(8), {x});
}

Reg Vectors::narrow(const Reg& x) {
  if (hasAvx512) {
    return listing.compute(kIdVpmovqd, typeOf(4), {x});
  }
  constexpr int evenLanes = 0b10'00'10'00;
  const Reg high = listing.compute(kIdVextracti128, RegType::kX86_Xmm, {x, Imm(1)});
  return listing.compute(kIdVshufps, high.type(), {resized(x, high.type()), high, Imm(evenLanes)});
}

Reg Vectors::variable(const Reg& x) {
  const Reg copy = listing.define(moveOf(x), x.type(), {x});
  listing.letVary(copy);
  return copy;
}

void Vectors::assign(const Reg& variable, const Reg& x) {
  listing.add(Step::Role::Update, moveOf(x), {variable, x});
}

}  // namespace paraml::interp::kernel::x86
