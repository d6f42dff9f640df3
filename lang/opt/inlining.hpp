// Which calls are worth replacing by a copy of their callee.
#pragma once

#include "lang/ir/ir.hpp"

namespace paraml::opt {

/// Functions up to this size are inlined wherever they are called.
constexpr std::uint32_t smallSize = 24;

/// Functions up to this size are inlined where that tells them which function they call.
constexpr std::uint32_t specialisedSize = 240;

/// How much a place in the code may grow.
enum class Growth : std::uint8_t {
  Little,    ///< In a wrapper, or once the budget is spent
  Ordinary,  ///< It may run only once
  Generous,  ///< In a loop or a recursion
};

bool isWorthInlining(const ir::Function& callee, const ir::Call& call, Growth growth);

/// Whether that could be true of any call.
bool mayBeInlined(const ir::Function& callee);

}  // namespace paraml::opt
