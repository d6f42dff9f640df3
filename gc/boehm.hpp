// All that paraML asks of the Boehm collector: blocks of memory, marking and sweeping them, and
// returning free pages to the OS.
//
// Boehm never starts a collection, and takes every block to be free of pointers: gc/marker.hpp does
// the tracing, since headers say exactly which fields are values.
#pragma once

#include <cstddef>
#include <functional>

#include "gc/value.hpp"

namespace paraml::gc::boehm {

void start();

/// A block of whole pages, not cleared; null if the OS has no memory to give. Pages that a
/// collection has freed are used before new ones.
Word* allocate(std::size_t bytes);

/// Frees the blocks that `trace` does not mark. It may not allocate.
void collect(const std::function<void()>& trace);

/// The same, and gives every free page back to the OS. `trace` is called several times.
void collectAndRelease(const std::function<void()>& trace);

/// For `trace`.
void mark(const Word* block);
bool isMarked(const Word* block);

}  // namespace paraml::gc::boehm
