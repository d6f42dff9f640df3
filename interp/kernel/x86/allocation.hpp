// Linear scan. A virtual register has one real register, or one slot of the frame, all its life.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "interp/kernel/x86/listing.hpp"

namespace paraml::interp::kernel::x86 {

constexpr std::size_t slotBytes = 64;

struct Home {
  bool isSpilled = false;
  std::uint32_t number = 0;  ///< Of the register or the slot
};

struct Allocation {
  std::vector<Home> homes;  ///< By virtual register
  std::size_t slotCount = 0;
  /// As many as one step can read, if any of their sort is spilled. The first mask is not k0.
  std::vector<std::uint32_t> vectorScratch;
  std::vector<std::uint32_t> maskScratch;
};

Allocation allocate(std::span<const Step> steps, std::span<const RegType> types,
                    unsigned vectorRegisters);

}  // namespace paraml::interp::kernel::x86
