#pragma once

#include <vector>

#include "interp/kernel/x86/listing.hpp"

namespace paraml::interp::kernel::x86 {

/// Uses AVX-512's predicates in place of instructions: arithmetic that is only blended becomes
/// masked arithmetic, and a comparison that is only And-ed a masked comparison. It leaves the steps
/// that this makes dead.
std::vector<Step> predicate(const std::vector<Step>& steps, std::size_t registerCount);

}  // namespace paraml::interp::kernel::x86
