#include "interp/stack.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

namespace paraml::interp {

namespace {

/// How much the pool keeps of each size.
constexpr std::size_t spareWordsPerSize = std::size_t{1} << 17U;

/// A large stack has address space for this many times its size, unless that passes the limit.
constexpr std::size_t reservedFactor = 1024;

constexpr std::size_t smallPagedBytes = std::size_t{2} << 20U;

std::size_t sizeClassOf(std::size_t words) {
  return static_cast<std::size_t>(std::countr_zero(words / StackPool::smallestWords));
}

}  // namespace

StackPool::~StackPool() {
  for (const std::vector<gc::Word*>& stacks : spare_) {
    for (gc::Word* stack : stacks) {
      std::free(stack);
    }
  }
}

std::size_t StackPool::sizeFor(std::size_t words) const {
  const std::size_t rounded = std::bit_ceil(std::max(words, smallestWords));
  return sizeClassOf(rounded) < pooledSizes ? rounded : std::min(rounded, mostWords_);
}

StackMemory StackPool::map(std::size_t words) const {
  // Address space may be short, and then the stack grows by moving, as a small one does.
  for (const std::size_t reserved : {std::min(mostWords_, words * reservedFactor), words}) {
    const std::size_t bytes = reserved * sizeof(gc::Word);
    void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory != MAP_FAILED) {
      // The end has small pages, so that many stacks of a middling size take no more than they use.
      madvise(memory, bytes - std::min(bytes, smallPagedBytes), MADV_HUGEPAGE);
      auto* floor = static_cast<gc::Word*>(memory);
      return {floor + reserved - words, floor + reserved, floor};
    }
  }
  return {};
}

StackMemory StackPool::take(std::size_t words) {
  if (words > mostWords_) {
    return {};
  }
  const std::size_t sizeClass = sizeClassOf(std::bit_ceil(std::max(words, smallestWords)));
  words = sizeFor(words);
  if (sizeClass >= pooledSizes) {
    return map(words);
  }
  gc::Word* begin = nullptr;
  if (spare_[sizeClass].empty()) {
    begin = static_cast<gc::Word*>(std::malloc(words * sizeof(gc::Word)));
  } else {
    begin = spare_[sizeClass].back();
    spare_[sizeClass].pop_back();
  }
  return begin == nullptr ? StackMemory{} : StackMemory{begin, begin + words};
}

bool StackPool::extend(StackMemory& memory, std::size_t words) const {
  const std::size_t size = std::max(words, sizeFor(words));
  if (memory.floor == nullptr || std::cmp_less(memory.end - memory.floor, size)) {
    return false;
  }
  memory.begin = memory.end - size;
  return true;
}

void StackPool::give(StackMemory memory) {
  if (memory.begin == nullptr) {
    return;
  }
  const std::size_t sizeClass = sizeClassOf(memory.words());
  if (memory.floor != nullptr) {
    munmap(memory.floor, static_cast<std::size_t>(memory.end - memory.floor) * sizeof(gc::Word));
  } else if (spare_[sizeClass].size() * memory.words() < spareWordsPerSize) {
    spare_[sizeClass].push_back(memory.begin);
  } else {
    std::free(memory.begin);
  }
}

}  // namespace paraml::interp
