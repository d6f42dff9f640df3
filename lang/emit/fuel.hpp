#pragma once

#include <span>

#include "lang/code/unit.hpp"

namespace paraml::emit {

/// Makes every cycle spend fuel: before a jump backwards, and if `mayRecur` before a call, unless
/// the way there has already paid. So a loop that is left at once, and the base case of a
/// recursion, are free. `heads` gives each block's innermost loop, or 0; the instructions of that
/// loop are what one payment covers.
void addFuel(code::Function& function, std::span<const code::BlockIndex> heads, bool mayRecur);

}  // namespace paraml::emit
