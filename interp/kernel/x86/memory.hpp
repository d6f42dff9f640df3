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
  Memory(Vectors& vectors, const Program& program, const Layout& layout,
         std::span<const asmjit::x86::Gp> registers);

  void enter();
  void nextRow();

  /// Sets rax to the points before the first aligned vector of the access that matters most.
  void countUnaligned();

  /// Round the loop over whole vectors, which must leave `readAhead` points of the row.
  void openWindows();
  void slideWindows();
  int readAhead() const;

  /// In lanes of that width. Only a Bool's may be wider than its elements.
  Reg load(std::uint32_t access, unsigned width, const Place& place);
  Reg loadMask(std::uint32_t access, const Place& place);
  Reg ramp(std::uint32_t access, const Place& place);
  void store(std::uint32_t access, Reg value, const Place& place);

  // gathers.cpp
  Reg gather(std::uint32_t access, const Reg& positions);
  /// Jumps if the Gather's buffer may well be in a cache.
  void skipUnlessLarge(std::uint32_t access, const Label& skip);
  void prefetch(std::uint32_t access, const Reg& positions);

 private:
  /// Consecutive vectors of a Window's row. `here` starts at its middle.
  struct Panes {
    const Window* window;
    Reg before;
    Reg here;
    std::optional<Reg> after;
    std::map<int, Reg> shifts;
  };

  // windows.cpp
  /// The access whose cursor this one uses, and the distance from that.
  std::pair<std::uint32_t, int> leaderOf(std::uint32_t access) const;
  Reg loadPane(const Panes& panes, int offset);
  Reg shifted(unsigned width, const Reg& low, const Reg& high, int by);
  Reg loadFromWindow(std::uint32_t access);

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
  std::vector<Panes> panes_;
  std::map<std::uint32_t, std::pair<std::size_t, int>> inWindows_;  ///< Which, and how far along
  std::map<std::pair<std::uint32_t, unsigned>, Reg> fixed_;
};

}  // namespace paraml::interp::kernel::x86
