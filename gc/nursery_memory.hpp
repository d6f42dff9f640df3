// The nursery's address space, and how much of it to use between collections.
//
// A small nursery stays in the cache; a large one gives objects longer to die. So the size follows
// the share that survives. Pages are committed as they are touched, and given back when it shrinks.
#pragma once

#include <cstddef>

#include "gc/heap.hpp"

namespace paraml::gc {

class NurseryMemory {
 public:
  /// A size of 0 adapts, and stays small beside the limit of the heap.
  NurseryMemory(std::size_t fixedBytes, std::size_t heapLimit);
  NurseryMemory(const NurseryMemory&) = delete;
  NurseryMemory& operator=(const NurseryMemory&) = delete;
  ~NurseryMemory();

  Word* begin() const { return begin_; }
  std::size_t bytes() const { return bytes_; }

  /// Follows each minor collection.
  void recycle(std::size_t usedBytes, std::size_t survivingBytes, std::size_t liveBytes);

 private:
  void adapt(std::size_t usedBytes, std::size_t survivingBytes);

  void* mapping_;
  Word* begin_ = nullptr;
  std::size_t bytes_;
  std::size_t mostBytes_;
  std::size_t touchedBytes_ = 0;
  std::size_t promotedBytes_ = 0;  ///< Since the size last grew
  unsigned quietCollections_ = 0;
  bool adapts_;
};

}  // namespace paraml::gc
