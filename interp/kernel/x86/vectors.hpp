// Operations on vectors, which hide the differences between AVX2 and AVX-512.
//
// Every vector of a kernel has the same number of lanes. The widest lanes fill a register, and
// 32-bit lanes beside 64-bit ones take half of one. A `width` is a lane's, in bytes. A mask is a k
// register on AVX-512, and on AVX2 a vector of the widest lanes, each 0 or -1.
#pragma once

#include <cstdint>
#include <map>

#include "interp/kernel/x86/listing.hpp"

namespace paraml::interp::kernel::x86 {

/// For lanes of 1, 2, 4 and 8 bytes.
using Family = std::array<Mnemonic, 4>;

Mnemonic member(const Family& family, unsigned width);

/// Moves so many bytes between memory and a register.
inline Mnemonic plainMove(unsigned bytes) {
  return bytes == 4 ? Mnemonic::kIdVmovd : bytes == 8 ? Mnemonic::kIdVmovq : Mnemonic::kIdVmovups;
}

/// A part of the Frame.
inline Mem inFrame(std::size_t offset, unsigned size = 8) {
  return asmjit::x86::ptr(frame, static_cast<std::int32_t>(offset), size);
}
inline Mem frameLanes(unsigned which, unsigned offset = 0, unsigned size = 0) {
  return inFrame(offsetof(Frame, lanes) + which * sizeof Frame::lanes[0] + offset, size);
}

class Vectors {
 public:
  Vectors(Listing& listing, Target target, unsigned widest);

  Listing& listing;
  const bool hasAvx512;
  const unsigned widest;
  const unsigned lanes;

  RegType typeOf(unsigned width) const;
  RegType maskType() const { return hasAvx512 ? RegType::kX86_KReg : typeOf(widest); }

  // vectors.cpp
  Reg literal(unsigned width, std::uint64_t bits);
  Reg realLiteral(unsigned width, double x);
  /// 0, 1, 2, ... in the widest lanes, which have 8 bits or 64.
  Reg counting();
  Reg broadcast(unsigned width, Mem element);
  Reg broadcast(unsigned width, const asmjit::x86::Gp& element);
  /// The result has the size of `x`.
  Reg binary(Mnemonic mnemonic, const Reg& x, const Reg& y);
  Reg withImmediate(Mnemonic mnemonic, const Reg& x, int immediate);
  /// And, Or or Xor, of vectors or of masks.
  Reg logic(Op op, const Reg& x, const Reg& y);
  /// Between 32 and 64 bits.
  Reg widen(const Reg& x);
  Reg narrow(const Reg& x);
  /// A copy that `assign` may change.
  Reg variable(const Reg& x);
  void assign(const Reg& variable, const Reg& x);

  // masks.cpp
  Reg invert(const Reg& mask);
  /// The lanes of `mask` that are not in `other`.
  Reg without(const Reg& mask, const Reg& other);
  Reg never();
  Reg compareIntegers(Op op, unsigned width, const Reg& x, const Reg& y);
  Reg compareReals(Op op, unsigned width, const Reg& x, const Reg& y);
  Reg select(unsigned width, const Reg& mask, const Reg& yes, const Reg& no);
  Reg zeroUnless(unsigned width, const Reg& mask, const Reg& x);
  /// Of the lanes that are not zero; none is negative.
  Reg nonZero(unsigned width, const Reg& x);
  /// AVX2 only: the mask in narrower lanes.
  Reg narrowMask(unsigned width, Reg mask);
  /// Clears the zero flag if any lane is set.
  void test(const Reg& mask);
  /// Sets `to` to `countUnit` times the number of lanes that are set.
  void count(const asmjit::x86::Gp& to, const Reg& mask);
  unsigned countUnit() const { return hasAvx512 ? 1 : widest; }

 private:
  Mnemonic forMasks(const Family& family) const { return member(family, lanes / 8); }
  Reg widenMask(unsigned width, const Reg& mask) { return width < widest ? widen(mask) : mask; }

  std::map<std::uint64_t, Reg> literals_;
  Reg counting_;
};

inline Reg resized(const Reg& x, RegType type) {
  return Reg::fromTypeAndId(type, x.id());
}

}  // namespace paraml::interp::kernel::x86
