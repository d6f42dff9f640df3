#pragma once

#include "interp/kernel/x86/allocation.hpp"

namespace paraml::interp::kernel::x86 {

/// The machine code, and then the data, at the first label.
std::vector<std::uint8_t> encode(std::span<const Step> steps, const Allocation& allocation,
                                 std::span<const RegType> types, std::uint32_t labelCount,
                                 std::span<const std::uint8_t> data);

}  // namespace paraml::interp::kernel::x86
