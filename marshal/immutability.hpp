// Whether a value can be shared, and so need not be copied, between processes with one heap.
#pragma once

#include <optional>

#include "marshal/marshal.hpp"

namespace paraml::marshal {

/// If the value reaches nothing but immutable objects and names, gives about how many bytes it has.
/// The walk marks nothing, and so gives up after as many fields as the least remembered graph has.
std::optional<std::size_t> sizeIfImmutable(gc::Value value, const Names& names);

}  // namespace paraml::marshal
