// The code for one pass through a program, over one vector or several side by side.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "interp/kernel/x86/arithmetic.hpp"
#include "interp/kernel/x86/memory.hpp"

namespace paraml::interp::kernel::x86 {

/// These two are taken only where the program has a loop.
constexpr asmjit::x86::Gp turnsLeft = asmjit::x86::r14;
constexpr asmjit::x86::Gp turnsTaken = asmjit::x86::r15;

/// What the passes of one kernel share.
struct Context {
  const Program& program;
  Vectors& vectors;
  Memory& memory;
  std::vector<Reg> constants;  ///< By instruction
  std::optional<Reg> flagged;  ///< A variable mask, if the program has a Flag
};

/// If a check fails, the code jumps to `fault` before it has stored anything.
void emitPass(const Context& context, std::span<const Place> places, const Label& fault);

}  // namespace paraml::interp::kernel::x86
