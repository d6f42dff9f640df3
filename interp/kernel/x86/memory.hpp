// A kernel's views, as its machine code reads and writes them.
//
// A vector at the edge of a row has a mask of the lanes that count. AVX-512 touches no others.
// AVX2 moves the vector back until it lies within the row, and stores the others as they were.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "interp/kernel/x86/vectors.hpp"

namespace paraml::interp::kernel::x86 {

constexpr asmjit::x86::Gp cursors = asmjit::x86::rbp;
/// Of the first lane of the first vector.
constexpr asmjit::x86::Gp column = asmjit::x86::r12;

/// One of the vectors that a pass through the code works on.
struct Place {
  int offset = 0;  ///< From `column`
  std::optional<Reg> edge;
};

class Memory {
 public:
  /// The first accesses keep their place in the row in these registers.
  Memory(Vectors& vectors, const Program& program, std::span<const Walk> walks,
         std::span<const asmjit::x86::Gp> registers);

  void enter();
  void nextRow();

  /// Sets rax to the points before the first aligned vector of the access that matters most.
  void countUnaligned();

  /// In lanes of that width. Only a Bool's may be wider than its elements.
  Reg load(std::uint32_t access, unsigned width, const Place& place);
  Reg loadMask(std::uint32_t access, const Place& place);
  Reg ramp(std::uint32_t access, const Place& place);
  Reg gather(std::uint32_t access, const Reg& positions);
  void store(std::uint32_t access, Reg value, const Place& place);

 private:
  unsigned elementWidth(std::uint32_t access) const;
  Mem field(std::uint32_t access, std::size_t offset) const;
  /// It may be rax.
  asmjit::x86::Gp start(std::uint32_t access);
  Mem elements(std::uint32_t access, const Place& place);
  Reg loadFixed(std::uint32_t access, unsigned width);
  Reg gatherOneByOne(unsigned width, const Reg& positions);

  Vectors& vectors_;
  Listing& listing_;
  std::span<const Access> accesses_;
  std::span<const Walk> walks_;
  std::vector<std::optional<asmjit::x86::Gp>> homes_;
  std::map<std::pair<std::uint32_t, unsigned>, Reg> fixed_;
};

}  // namespace paraml::interp::kernel::x86
