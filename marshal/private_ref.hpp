// A private ref is a cache that belongs to one process. What it holds is no part of any value that
// reaches it: a copy arrives holding the integer 0, and farms neither watch nor undo it.
#pragma once

#include "gc/value.hpp"

namespace paraml::marshal {

/// Its tag tells it from other refs.
constexpr gc::Header privateRef =
    gc::Header::fixed(gc::Kind::Record, 1, 1, 1).with(gc::Header::mutableBit);

constexpr bool isPrivateRef(gc::Header header) {
  return header.bits() == privateRef.bits();
}

}  // namespace paraml::marshal
