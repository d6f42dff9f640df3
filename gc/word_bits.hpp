// A bit for each word of the old space's chunks, kept apart from them: set if the word is in use.
//
// Bits are found by address. The address space is cut into windows, and each window that holds a
// chunk has its own array of bits, whose pages are committed as they are touched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "gc/value.hpp"

namespace paraml::gc {

class WordBits {
 public:
  static constexpr std::size_t perGroup = 64;

  WordBits();
  WordBits(const WordBits&) = delete;
  WordBits& operator=(const WordBits&) = delete;
  ~WordBits();

  /// Provides bits for these words. False if they lie in two windows, and so can have none.
  bool cover(std::span<const Word> words);

  /// The group that has the bit of `word`, and that bit's number. The next words' bits follow.
  std::uint64_t* groupOf(const Word* word) const {
    const auto address = reinterpret_cast<Word>(word);
    return windows_[address / windowBytes] + address % windowBytes / sizeof(Word) / perGroup;
  }
  static unsigned bitOf(const Word* word) {
    return reinterpret_cast<Word>(word) / sizeof(Word) % perGroup;
  }

  bool test(const Word* word) const { return (*groupOf(word) >> bitOf(word) & 1U) != 0; }

  /// Sets `count` bits, at least one, from number `bit` of `group` on.
  static void set(std::uint64_t* group, unsigned bit, std::size_t count) {
    constexpr std::uint64_t all = ~std::uint64_t{0};
    while (bit + count > perGroup) [[unlikely]] {
      *group++ |= all << bit;
      count -= perGroup - bit;
      bit = 0;
    }
    *group |= all >> (perGroup - count) << bit;
  }

  /// These two take words from the start of one group up to the start of another.
  void clear(std::span<const Word> words);
  bool isClear(std::span<const Word> words) const;

  /// The first run of at least `count` words whose bits are clear, which is then set. Empty if
  /// there is none. `words` end at the start of a group.
  std::span<Word> claim(std::span<Word> words, std::size_t count);

  /// Gives back to the OS the pages on which no bit is set.
  void releaseClearPages();

 private:
  static constexpr std::size_t windowBytes = std::size_t{1} << 30U;
  static constexpr std::size_t bitBytesPerWindow = windowBytes / perGroup;
  /// Linux gives out no higher address unless it is asked to.
  static constexpr std::size_t windowCount = (std::size_t{1} << 48U) / windowBytes;

  std::uint64_t** windows_;
  std::vector<std::uint64_t*> covered_;
};

}  // namespace paraml::gc
