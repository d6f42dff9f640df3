// Gathers load one element at a time. That is as fast as the gather instruction where this is at
// its best, and on some processors far faster.
#include <bit>

#include "interp/kernel/x86/memory.hpp"

namespace paraml::interp::kernel::x86 {

using namespace asmjit::x86;
using enum Inst::Id;

Reg Memory::gather(std::uint32_t access, const Reg& positions) {
  const unsigned width = elementWidth(access);
  const Reg length = listing_.at(
      Level::Call, [&] { return vectors_.broadcast(8, field(access, offsetof(Cursor, step))); });
  const Reg isInside = vectors_.logic(
      Op::And, vectors_.compareIntegers(Op::Less, 8, vectors_.literal(8, UINT64_MAX), positions),
      vectors_.compareIntegers(Op::Less, 8, positions, length));
  listing_.emit(kIdMov, {rcx, field(access, offsetof(Cursor, at))});
  const Reg elements = gatherOneByOne(width, vectors_.zeroUnless(8, isInside, positions));
  if (width > 1) {
    return vectors_.zeroUnless(width, isInside, elements);
  }
  const Reg wide = listing_.compute(kIdVpmovzxbq, vectors_.typeOf(8), {elements});
  return vectors_.logic(Op::And, isInside, vectors_.nonZero(8, wide));
}

/// From the buffer at rcx.
Reg Memory::gatherOneByOne(unsigned width, const Reg& positions) {
  constexpr Family inserts{kIdVpinsrb, kIdVpinsrw, kIdVpinsrd, kIdVpinsrq};
  listing_.emit(kIdVmovaps, {frameLanes(0), positions});
  std::vector<Reg> parts;
  for (unsigned lane = 0; lane < vectors_.lanes; ++lane) {
    listing_.emit(kIdMov, {rax, frameLanes(0, 8 * lane, 8)});
    const Mem element = ptr(rcx, rax, std::countr_zero(width), 0, width);
    const unsigned within = lane % (16 / width);
    if (within == 0) {
      const Mnemonic first = width == 1 ? kIdVpbroadcastb : plainMove(width);
      parts.push_back(listing_.define(first, RegType::kX86_Xmm, {element}));
    } else {
      parts.back() = listing_.define(member(inserts, width), RegType::kX86_Xmm,
                                     {parts.back(), element, Imm(within)});
    }
  }
  const auto join = [&](Mnemonic insert, RegType type, const Reg& low, const Reg& high) {
    return listing_.compute(insert, type, {resized(low, type), high, Imm(1)});
  };
  const auto pair = [&](std::size_t first) {
    return join(vectors_.hasAvx512 ? kIdVinserti32x4 : kIdVinserti128, RegType::kX86_Ymm,
                parts[first], parts[first + 1]);
  };
  if (parts.size() < 4) {
    return parts.size() == 1 ? parts[0] : pair(0);
  }
  return join(kIdVinserti64x4, RegType::kX86_Zmm, pair(0), pair(2));
}

void Memory::skipUnlessLarge(std::uint32_t access, const Label& skip) {
  constexpr std::int32_t cacheBytes = 6 << 20;
  listing_.emit(kIdCmp,
                {field(access, offsetof(Cursor, step)), Imm(cacheBytes / elementWidth(access))});
  listing_.emit(kIdJle, {skip});
}

void Memory::prefetch(std::uint32_t access, const Reg& positions) {
  listing_.emit(kIdMov, {rcx, field(access, offsetof(Cursor, at))});
  listing_.emit(kIdVmovaps, {frameLanes(1), positions});
  for (unsigned lane = 0; lane < vectors_.lanes; ++lane) {
    listing_.emit(kIdMov, {rax, frameLanes(1, 8 * lane, 8)});
    // The second cache can await more lines at once than the first.
    listing_.emit(kIdPrefetcht1, {ptr(rcx, rax, accesses_[access].width)});
  }
}

}  // namespace paraml::interp::kernel::x86
