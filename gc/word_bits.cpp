#include "gc/word_bits.hpp"

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <climits>

#include "gc/pages.hpp"

namespace paraml::gc {

namespace {

constexpr const char* purpose = "reserving the heap's mark bits";

/// The number of the first bit from `from` on that is `wanted`, or else `end`.
std::size_t find(const std::uint64_t* groups, std::size_t from, std::size_t end, bool wanted) {
  constexpr std::size_t perGroup = WordBits::perGroup;
  const std::uint64_t flip = wanted ? 0 : ~std::uint64_t{0};
  for (; from < end; from = (from / perGroup + 1) * perGroup) {
    if (const std::uint64_t bits = (groups[from / perGroup] ^ flip) >> from % perGroup; bits != 0) {
      return from + static_cast<std::size_t>(std::countr_zero(bits));
    }
  }
  return end;
}

}  // namespace

WordBits::WordBits()
    : windows_(static_cast<std::uint64_t**>(reservePages(windowCount * sizeof(void*), purpose))) {}

WordBits::~WordBits() {
  for (std::uint64_t* bits : covered_) {
    munmap(bits, bitBytesPerWindow);
  }
  munmap(windows_, windowCount * sizeof(void*));
}

bool WordBits::cover(std::span<const Word> words) {
  const std::size_t window = reinterpret_cast<Word>(&words.front()) / windowBytes;
  if (window != reinterpret_cast<Word>(&words.back()) / windowBytes) {
    return false;
  }
  if (windows_[window] == nullptr) {
    windows_[window] = static_cast<std::uint64_t*>(reservePages(bitBytesPerWindow, purpose));
    covered_.push_back(windows_[window]);
  }
  return true;
}

void WordBits::clear(std::span<const Word> words) {
  std::fill_n(groupOf(words.data()), words.size() / perGroup, 0);
}

bool WordBits::isClear(std::span<const Word> words) const {
  return find(groupOf(words.data()), 0, words.size(), true) == words.size();
}

std::span<Word> WordBits::claim(std::span<Word> words, std::size_t count) {
  if (words.empty()) {
    return {};
  }
  std::uint64_t* groups = groupOf(words.data());
  const std::size_t first = bitOf(words.data());
  const std::size_t end = first + words.size();
  for (std::size_t stop = first; stop < end;) {
    const std::size_t start = find(groups, stop, end, false);
    stop = find(groups, start, end, true);
    if (stop - start >= count) {
      set(groups + start / perGroup, start % perGroup, stop - start);
      return words.subspan(start - first, stop - start);
    }
  }
  return {};
}

void WordBits::releaseClearPages() {
  const auto pageBytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t pageBits = pageBytes * CHAR_BIT;
  std::vector<unsigned char> isResident(bitBytesPerWindow / pageBytes);
  for (std::uint64_t* bits : covered_) {
    mincore(bits, bitBytesPerWindow, isResident.data());
    for (std::size_t page = 0; page < isResident.size(); ++page) {
      std::uint64_t* groups = bits + page * pageBits / perGroup;
      if ((isResident[page] & 1U) != 0 && find(groups, 0, pageBits, true) == pageBits) {
        madvise(groups, pageBytes, MADV_DONTNEED);
      }
    }
  }
}

}  // namespace paraml::gc
