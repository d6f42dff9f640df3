// What of a value is worth remembering.
#pragma once

#include <span>
#include <vector>

#include "gc/value.hpp"

namespace paraml::marshal {

/// An object that the writer has reached, and whose header it has replaced by twice its number.
struct Visited {
  gc::Value object;
  gc::Header header;
};

struct Survey {
  /// If the value is large and reaches nothing mutable: its objects by number, and their size.
  std::vector<gc::Word> objects;
  std::size_t heapBytes = 0;
  /// Otherwise, the greatest parts of it that are so. None reaches a later one.
  std::vector<gc::Value> parts;
};

/// With its header.
constexpr std::size_t bytesOf(gc::Header header) {
  return (header.words() + 1) * sizeof(gc::Word);
}

/// A name counts as mutable, since it is tied to its node.
constexpr bool isFixed(gc::Header header) {
  return !header.isMutable() && header.kind() != gc::Kind::External;
}

/// Takes all the objects of a walk, in its order, and gives `Survey::parts`.
std::vector<gc::Value> fixedParts(std::span<const Visited> visited);

}  // namespace paraml::marshal
