// What each operator means, as a plain loop. The portable evaluator runs these, a Builder folds
// constants with them, and machine code calls them for what it has no instructions for.
#pragma once

#include <cstddef>

#include "interp/kernel/program.hpp"

namespace paraml::interp::kernel {

/// Each pointer is to `count` elements. The result overlaps no operand.
using BlockFunction = void (*)(void* result, const void* x, const void* y, const void* z,
                               std::size_t count);

/// `kind` is that of the last operand. Null for what no program contains.
BlockFunction blockFunction(Op op, Kind kind);

/// A real is made an integer only if that lies in [-limit, limit).
constexpr double wholeLimit(Kind integer) {
  return integer == Kind::Int32 ? 0x1p31 : 0x1p62;
}

}  // namespace paraml::interp::kernel
