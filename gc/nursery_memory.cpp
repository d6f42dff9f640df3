#include "gc/nursery_memory.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>

#include "gc/pages.hpp"

namespace paraml::gc {

namespace {

constexpr std::size_t megabyte = std::size_t{1} << 20U;
constexpr std::size_t smallestBytes = megabyte;
constexpr std::size_t largestBytes = 64 * megabyte;

/// Beyond this the nursery takes at most half as much again as the data that is known to be live.
constexpr std::size_t freeBytes = 28 * megabyte;

/// The size doubles when more than one byte in `busyShare` survives, and halves when, for
/// `quietRun` collections on end, less than one in `quietShare` has.
constexpr std::size_t busyShare = 25;
constexpr std::size_t quietShare = 400;
constexpr unsigned quietRun = 8;

/// The start has small pages, so that a cell which does little stays small.
constexpr std::size_t smallPagedBytes = megabyte / 4;
constexpr std::size_t hugePageBytes = 2 * megabyte;

/// So small a nursery is a test's. What is left in it is spoiled, so that stale pointers fault.
constexpr std::size_t testBytes = std::size_t{64} << 10U;
constexpr Word spoiled = 0xDEAD'0000'DEAD'0000;

}  // namespace

NurseryMemory::NurseryMemory(std::size_t fixedBytes, std::size_t heapLimit)
    : mapping_(reservePages(Nursery::reservedBytes + hugePageBytes, "reserving the nursery")),
      bytes_(fixedBytes == 0 ? smallestBytes : std::min(fixedBytes, largestBytes)),
      mostBytes_(std::clamp(heapLimit / 8, smallestBytes, largestBytes)),
      adapts_(fixedBytes == 0) {
  const Word huge = (reinterpret_cast<Word>(mapping_) + smallPagedBytes + hugePageBytes - 1) /
                    hugePageBytes * hugePageBytes;
  begin_ = reinterpret_cast<Word*>(huge - smallPagedBytes);
  madvise(reinterpret_cast<void*>(huge), Nursery::reservedBytes - smallPagedBytes, MADV_HUGEPAGE);
}

NurseryMemory::~NurseryMemory() {
  munmap(mapping_, Nursery::reservedBytes + hugePageBytes);
}

void NurseryMemory::recycle(std::size_t usedBytes, std::size_t survivingBytes,
                            std::size_t liveBytes) {
  if (bytes_ <= testBytes) {
    std::fill_n(begin_, usedBytes / sizeof(Word), spoiled);
  }
  // A collection that came early says little about survival.
  if (adapts_ && usedBytes >= bytes_ / 2) {
    adapt(usedBytes, survivingBytes);
    bytes_ = std::min(bytes_, freeBytes + std::max(survivingBytes, liveBytes) / 2);
  }
  touchedBytes_ = std::max(touchedBytes_, usedBytes);
  const std::size_t keptBytes = 4 * std::bit_ceil(std::max(bytes_, smallestBytes));
  if (touchedBytes_ > keptBytes) {
    madvise(begin_ + keptBytes / sizeof(Word), touchedBytes_ - keptBytes, MADV_DONTNEED);
    touchedBytes_ = keptBytes;
  }
}

void NurseryMemory::adapt(std::size_t usedBytes, std::size_t survivingBytes) {
  quietCollections_ = survivingBytes < usedBytes / quietShare ? quietCollections_ + 1 : 0;
  promotedBytes_ += survivingBytes;
  if (survivingBytes > usedBytes / busyShare) {
    // A fresh page costs about as much as promoting a page, so a brief spell is not worth any.
    if (bytes_ * 2 <= touchedBytes_ || promotedBytes_ >= bytes_ / 2) {
      bytes_ = std::min(bytes_ * 2, mostBytes_);
      promotedBytes_ = 0;
    }
  } else if (quietCollections_ == quietRun) {
    bytes_ = std::max(bytes_ / 2, smallestBytes);
    quietCollections_ = 0;
  }
}

}  // namespace paraml::gc
