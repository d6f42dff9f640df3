#include "gc/old_space.hpp"

#include <algorithm>
#include <utility>

#include "gc/boehm.hpp"

namespace paraml::gc {

namespace {

/// The bits of the one old space, while it is being traced.
const WordBits* traced = nullptr;

}  // namespace

OldSpace::OldSpace(Gap& gap) : gap_(gap) {
  boehm::start();
}

Word* OldSpace::allocate(std::size_t size) {
  if (size > smallSize) {
    Word* object = boehm::allocate(size * sizeof(Word));
    takenWords_ += object != nullptr ? size : 0;
    return object;
  }
  Search* search = searches_.data();
  while (search->largestSize < size) {
    ++search;
  }
  Gap& gap = search == searches_.data() ? gap_ : search->gap;
  if (gap.words() < size) {
    const std::span<Word> found = findGap(*search, size);
    if (found.empty()) {
      return nullptr;
    }
    takenWords_ += found.size() - gap.words();
    gap = {found.data(), found.data() + found.size()};
  }
  return std::exchange(gap.next, gap.next + size);
}

std::span<Word> OldSpace::findGap(Search& search, std::size_t size) {
  while (true) {
    if (const std::span<Word> found = bits_.claim(search.rest, size); !found.empty()) {
      search.rest = {found.data() + found.size(), search.rest.data() + search.rest.size()};
      return found;
    }
    search.rest = {};
    if (search.nextChunk == keptChunks_) {
      return addChunk();
    }
    search.rest = wordsOf(chunks_[search.nextChunk++]);
  }
}

std::span<Word> OldSpace::addChunk() {
  // A block that can have no bits is left for the next collection to free.
  while (Word* chunk = boehm::allocate(chunkWords * sizeof(Word))) {
    if (bits_.cover(wordsOf(chunk))) {
      chunks_.push_back(chunk);
      return wordsOf(chunk);
    }
  }
  return {};
}

std::size_t OldSpace::allocatedBytes() const {
  std::size_t words = takenWords_ - gap_.words();
  for (const Search& search : searches_) {
    words -= search.gap.words();
  }
  return words * sizeof(Word);
}

void OldSpace::collect(const std::function<void()>& trace) {
  // The other chunks have had no bit set since they were added.
  for (Word* chunk : std::span(chunks_).first(keptChunks_)) {
    bits_.clear(wordsOf(chunk));
  }
  markedLarge_.clear();
  traced = &bits_;
  boehm::collect([&] {
    trace();
    std::erase_if(chunks_, [&](Word* chunk) { return bits_.isClear(wordsOf(chunk)); });
    std::ranges::for_each(chunks_, boehm::mark);
  });
  keptChunks_ = chunks_.size();
  gap_ = {};
  for (Search& search : searches_) {
    search = {search.largestSize};
  }
  takenWords_ = 0;
}

void OldSpace::release() {
  boehm::collectAndRelease([&] {
    std::ranges::for_each(chunks_, boehm::mark);
    std::ranges::for_each(markedLarge_, boehm::mark);
  });
  bits_.releaseClearPages();
}

bool OldSpace::markLarge(const Word* object) {
  if (boehm::isMarked(object)) {
    return false;
  }
  boehm::mark(object);
  markedLarge_.push_back(object);
  return true;
}

bool OldSpace::isMarked(const Word* object) {
  return Header(*object).words() < smallSize ? traced->test(object) : boehm::isMarked(object);
}

}  // namespace paraml::gc
