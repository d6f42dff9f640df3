// The memory of ML stacks. They grow downwards, and by copying, so nothing may point into one:
// engines keep places as distances from `end()`.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "gc/value.hpp"

namespace paraml::interp {

/// The words from `begin` up to `end`, aligned to 16 bytes.
struct StackMemory {
  gc::Word* begin = nullptr;
  gc::Word* end = nullptr;
  gc::Word* floor = nullptr;  ///< Of a large stack: it can grow down to here without moving

  std::size_t words() const { return static_cast<std::size_t>(end - begin); }
};

/// Keeps a few stacks of each small size for reuse; large ones go straight back to the OS.
class StackPool {
 public:
  static constexpr std::size_t smallestWords = 64;

  explicit StackPool(std::size_t limitBytes) : mostWords_(limitBytes / sizeof(gc::Word)) {}
  StackPool(const StackPool&) = delete;
  StackPool& operator=(const StackPool&) = delete;
  ~StackPool();

  /// At least `words`; empty if that passes the limit, or the OS has no memory to give.
  StackMemory take(std::size_t words);
  /// Whether `memory` could be made to have at least `words` where it stands.
  bool extend(StackMemory& memory, std::size_t words) const;
  void give(StackMemory memory);

 private:
  static constexpr std::size_t pooledSizes = 12;

  std::size_t sizeFor(std::size_t words) const;
  StackMemory map(std::size_t words) const;

  std::size_t mostWords_;
  std::array<std::vector<gc::Word*>, pooledSizes> spare_;
};

}  // namespace paraml::interp
