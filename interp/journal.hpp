// What a process has overwritten in its watched objects, so that it can be put back.
//
// Whoever stores to a mutable object calls `beforeStore` first, unless it has just made the object.
// Native code does so only after Machine::checkStores. Reading costs nothing, and undoing costs in
// proportion to the stores made, however large the objects are.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "gc/heap.hpp"
#include "interp/world.hpp"

namespace paraml::interp {

class Journal : private gc::RootSet {
 public:
  struct Entry {
    gc::Word object = 0;
    std::size_t first = 0;  ///< These two count words
    std::size_t count = 0;
  };

  explicit Journal(gc::Heap& heap) : heap_(heap) {}
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  virtual ~Journal();

  /// Keeps these words of a watched object. It may keep all of them, and then stops watching the
  /// object until `undo`. Allocates nothing in the heap.
  void save(gc::Value object, std::size_t first, std::size_t count);

  std::span<const Entry> entries() const { return entries_; }

  /// Puts back all that was saved, and gives the number of words.
  std::size_t undo();

 private:
  void visitRoots(gc::RootVisitor& visitor) override;

  gc::Heap& heap_;
  std::vector<Entry> entries_;
  std::vector<gc::Word> saved_;  ///< The words of each entry in turn
  std::size_t credit_ = 0;       ///< Words that could have been copied in the time spent on entries
  std::size_t oldEntries_ = 0;   ///< These, and `oldSaved_`, have been through a collection
  std::size_t oldSaved_ = 0;
  bool isRoot_ = false;
};

/// The slow path of `beforeStore`.
void saveWatched(World& world, gc::Value object, std::size_t firstByte, std::size_t bytes);

inline void beforeStore(World& world, gc::Value object, std::size_t firstByte, std::size_t bytes) {
  if ((object.header().bits() & gc::Header::watchedBit) != 0) [[unlikely]] {
    saveWatched(world, object, firstByte, bytes);
  }
}

}  // namespace paraml::interp
