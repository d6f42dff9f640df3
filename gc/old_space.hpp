// The old space, in which nothing moves.
//
// Small objects are packed end to end into chunks; each chunk, and each larger object, is one of
// Boehm's blocks. Marking sets a bit for every word of a small object. There is no sweep: whatever
// is still clear is a gap, and is found in the bits, without touching it, when room is wanted.
// A chunk with no bit set goes back to Boehm.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "gc/heap.hpp"
#include "gc/word_bits.hpp"

namespace paraml::gc {

class OldSpace {
 public:
  /// Objects of at most this size, in words and with the header, go in chunks.
  static constexpr std::size_t smallSize = Heap::packedWords + 1;

  /// `gap` is kept as the place for the next small objects. Its user takes words from it, and
  /// calls `allocate` for an object that does not fit.
  explicit OldSpace(Gap& gap);

  /// `size` words, not cleared; null if the OS has no memory to give.
  Word* allocate(std::size_t size);

  /// Since the last collection.
  std::size_t allocatedBytes() const;

  /// Frees what `trace` does not mark. It may not allocate.
  void collect(const std::function<void()>& trace);

  /// Straight after `collect`: gives the free pages back to the OS.
  void release();

  /// For `trace`: whether the object was unmarked until now.
  bool mark(const Word* object, std::size_t size) {
    if (size > smallSize) [[unlikely]] {
      return markLarge(object);
    }
    std::uint64_t* group = bits_.groupOf(object);
    const unsigned bit = WordBits::bitOf(object);
    if ((*group >> bit & 1U) != 0) {
      return false;
    }
    WordBits::set(group, bit, size);
    return true;
  }

  static bool isMarked(const Word* object);

 private:
  static constexpr std::size_t chunkWords = (std::size_t{256} << 10U) / sizeof(Word);

  /// One pass over the chunks that the last collection kept. Each range of sizes has its own, so
  /// that a search for a wide gap does not pass over narrow ones for good.
  struct Search {
    std::size_t largestSize;
    Gap gap;
    std::size_t nextChunk = 0;
    std::span<Word> rest;  ///< Of the chunk before that one
  };

  static std::span<Word> wordsOf(Word* chunk) { return {chunk, chunkWords}; }

  std::span<Word> findGap(Search& search, std::size_t size);
  std::span<Word> addChunk();
  bool markLarge(const Word* object);

  Gap& gap_;  ///< Stands for that of the first search
  std::array<Search, 3> searches_{{{8}, {64}, {smallSize}}};
  WordBits bits_;
  std::vector<Word*> chunks_;  ///< First those that the last collection kept
  std::size_t keptChunks_ = 0;
  std::vector<const Word*> markedLarge_;
  std::size_t takenWords_ = 0;  ///< Counting all of each gap that is in use
};

}  // namespace paraml::gc
