#pragma once

#include "lang/code/unit.hpp"

namespace paraml::emit {

/// If hundreds of values are live through most of `function`, keeps the long-lived ones in arrays.
/// The engines note what is live at each block and call, which would otherwise take time and
/// memory in proportion to the square of the function's size.
void parkLongLived(code::Function& function);

}  // namespace paraml::emit
