// A queue of packets from one OS process to another, in memory that both have mapped.
//
//   | taken | record | record | 0 ...            a record: | head | packet | padding |
//
// The word after the last record is always 0, so the reader watches only the place where the next
// head will be, and a small packet costs the transfer of one cache line.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

#include "cellrt/names.hpp"

namespace paraml::cellrt {

constexpr std::size_t cacheLineBytes = 64;

/// One end of a ring. It uses either `write`, or `peek` and `take`.
class Ring {
 public:
  struct Record {
    std::uint32_t label = 0;  ///< The writer's to choose
    std::string_view packet;
  };

  Ring() = default;
  /// The memory starts as zeros. It is a cache line and then a power of two in size.
  explicit Ring(std::span<char> memory)
      : taken_(reinterpret_cast<std::uint64_t*>(memory.data())),
        records_(memory.subspan(cacheLineBytes)) {}

  /// False if there is no room.
  bool write(Record record) {
    const std::size_t bytes = recordBytes(record.packet.size());
    const std::size_t untilEnd = records_.size() - offset(position_);
    const std::size_t skipped = bytes > untilEnd ? untilEnd : 0;
    const std::uint64_t start = position_ + skipped;
    if (bytes > records_.size() / 2 || !hasRoomUpTo(start + bytes + sizeof(Head))) {
      return false;
    }
    record.packet.copy(packetAt(start), record.packet.size());
    headAt(start + bytes).store({}, std::memory_order_relaxed);
    headAt(start).store({static_cast<std::uint32_t>(record.packet.size() + 1), record.label});
    if (skipped > 0) {
      headAt(position_).store({.sizePlusOne = wraps});
    }
    position_ = start + bytes;
    return true;
  }

  /// The next record. Its bytes are the reader's until `release`.
  std::optional<Record> peek() {
    Head head = headAt(position_).load();
    if (head.sizePlusOne == wraps) {
      position_ += records_.size() - offset(position_);
      head = headAt(position_).load();
    }
    if (head.sizePlusOne == 0) {
      return std::nullopt;
    }
    const std::size_t size = head.sizePlusOne - 1;
    if (offset(position_) + recordBytes(size) > records_.size()) {
      throw ProtocolError("a packet that is longer than its ring");
    }
    return Record{head.label, {packetAt(position_), size}};
  }

  void take(const Record& record) {
    position_ += recordBytes(record.packet.size());
    // The writer has just had that cache line, and the next `peek` would wait for it.
    __builtin_prefetch(&records_[offset(position_)]);
  }

  /// Gives the writer the room of all that has been taken.
  void release() { std::atomic_ref(*taken_).store(position_, std::memory_order_release); }

 private:
  struct alignas(std::uint64_t) Head {
    std::uint32_t sizePlusOne = 0;
    std::uint32_t label = 0;
  };
  static_assert(std::atomic_ref<Head>::is_always_lock_free);

  /// As a size: the next record is at the start.
  static constexpr std::uint32_t wraps = UINT32_MAX;

  static std::size_t recordBytes(std::size_t packetBytes) {
    return (sizeof(Head) + packetBytes + cacheLineBytes - 1) / cacheLineBytes * cacheLineBytes;
  }

  std::size_t offset(std::uint64_t position) const { return position & (records_.size() - 1); }

  std::atomic_ref<Head> headAt(std::uint64_t position) const {
    return std::atomic_ref(*reinterpret_cast<Head*>(&records_[offset(position)]));
  }

  char* packetAt(std::uint64_t position) const {
    return &records_[offset(position) + sizeof(Head)];
  }

  bool hasRoomUpTo(std::uint64_t position) {
    if (position - knownTaken_ > records_.size()) {
      knownTaken_ = std::atomic_ref(*taken_).load(std::memory_order_acquire);
    }
    return position - knownTaken_ <= records_.size();
  }

  std::uint64_t* taken_ = nullptr;
  std::span<char> records_;
  std::uint64_t position_ = 0;  ///< Counts bytes from the first, and so never wraps
  std::uint64_t knownTaken_ = 0;
};

}  // namespace paraml::cellrt
