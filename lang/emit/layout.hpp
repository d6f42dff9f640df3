#pragma once

#include <vector>

#include "lang/code/unit.hpp"

namespace paraml::emit {

/// Puts the blocks of `function` in their final order, with each loop in one piece and without
/// those that are not needed. In `order` only loops jump backwards. Adds Fuel (fuel.hpp).
void layOut(code::Function& function, const std::vector<code::BlockIndex>& order, bool mayRecur);

}  // namespace paraml::emit
