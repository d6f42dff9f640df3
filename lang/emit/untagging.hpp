#pragma once

#include "lang/code/unit.hpp"

namespace paraml::emit {

/// Does on raw words each web of arithmetic on tagged ones in which keeping the tags right would
/// take more instructions than removing them at its edges and putting them back.
void untagWords(code::Function& function);

}  // namespace paraml::emit
