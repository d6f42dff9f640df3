// The code generator for AVX2 and AVX-512, without its dependence on asmjit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "interp/kernel/machine_code.hpp"

namespace paraml::interp::kernel::x86 {

/// It runs at any address that is a multiple of 64.
struct Assembled {
  std::vector<std::uint8_t> bytes;
  std::size_t frameBytes;
};

std::int64_t laneCount(Target target, const Program& program);

Assembled generate(Target target, const Program& program, const Layout& layout);

}  // namespace paraml::interp::kernel::x86
