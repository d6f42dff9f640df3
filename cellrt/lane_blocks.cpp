#include "cellrt/lane_blocks.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>

#include "cellrt/system.hpp"

namespace paraml::cellrt {
namespace {

using marshal::Block;
using marshal::SharedBlock;

/// A node that holds this much takes no further block, however small.
constexpr std::size_t budgetBytes = std::size_t{256} << 20U;

/// The kernel allows a process some 65,000.
constexpr std::size_t mostMappings = 8192;

constexpr Time tidyInterval = std::chrono::seconds(1);

constexpr unsigned slotShift = 36;

std::uint64_t offsetOf(NodeId place, std::uint64_t slot) {
  return (1 + (place * LaneMemory::slotCount) + slot) << slotShift;
}

/// A little over the size, so that the next message of about that size fits too.
std::size_t capacityFor(std::size_t size) {
  const std::size_t grain = std::bit_floor(size) / 8;
  return (size + grain - 1) / grain * grain;
}

/// The slots lie far apart in a sparse file, and passing a limit on its size would be fatal.
bool allowsAnyFileSize() {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
}

}  // namespace

class LaneBlocks::Mapping {
 public:
  explicit Mapping(std::span<char> memory) : memory(memory) {}
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() { munmap(memory.data(), memory.size()); }

  /// Null if the OS refuses.
  static std::shared_ptr<Mapping> of(int file, std::uint64_t offset, std::size_t size, int access) {
    void* start =
        mmap(nullptr, size, access, MAP_SHARED | MAP_POPULATE, file, static_cast<off_t>(offset));
    return start != MAP_FAILED
               ? std::make_shared<Mapping>(std::span(static_cast<char*>(start), size))
               : nullptr;
  }

  const std::span<char> memory;
};

class LaneBlocks::Own final : public Block {
 public:
  Own(std::shared_ptr<Mapping> mapping, std::size_t size, std::size_t slot)
      : Block(mapping->memory.first(size)), mapping(std::move(mapping)), slot(slot) {}

  const std::shared_ptr<Mapping> mapping;
  const std::size_t slot;
};

class LaneBlocks::Borrowed final : public Block {
 public:
  Borrowed(std::shared_ptr<Mapping> mapping, std::size_t size, const LaneBlocks& borrower,
           LaneMemory::Slot& slot)
      : Block(mapping->memory.first(size)),
        mapping_(std::move(mapping)),
        memory_(borrower.memory_),
        place_(borrower.place_),
        slot_(slot) {}
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed() override { slot_.giveBack(place_); }

 private:
  std::shared_ptr<Mapping> mapping_;
  LaneMemory memory_;  ///< Has the slot
  NodeId place_;
  LaneMemory::Slot& slot_;
};

LaneBlocks::LaneBlocks(LaneMemory memory, NodeId place)
    : memory_(std::move(memory)),
      place_(place),
      usable_(allowsAnyFileSize()),
      slots_(memory_.door(place).slotsUsed),
      lastTaken_(systemTime()) {
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    heldBytes_ += shared(slot).capacity;
  }
}

bool LaneBlocks::isFree(std::size_t slot) const {
  return slots_[slot].mapping.use_count() <= 1 && !shared(slot).isLent();
}

SharedBlock LaneBlocks::take(std::size_t size) {
  std::optional<std::size_t> found;
  for (std::size_t slot = 0; slot < slots_.size() && !found; ++slot) {
    const std::size_t capacity = slots_[slot].mapping ? slots_[slot].mapping->memory.size() : 0;
    if (capacity >= size && capacity / 2 <= size && isFree(slot)) {
      found = slot;
    }
  }
  if (!found) {
    found = makeSlot(size);
  }
  if (!found) {
    return nullptr;
  }
  slots_[*found].usedLately = true;
  lastTaken_ = systemTime();
  return std::make_shared<Own>(slots_[*found].mapping, size, *found);
}

SharedBlock LaneBlocks::takeCopy(std::string_view bytes) {
  SharedBlock block = take(bytes.size());
  if (block) {
    bytes.copy(block->data(), bytes.size());
  }
  return block;
}

std::optional<std::size_t> LaneBlocks::makeSlot(std::size_t size) {
  const std::size_t capacity = capacityFor(size);
  const auto isTight = [&] {
    return heldBytes_ + capacity > budgetBytes || slots_.size() == LaneMemory::slotCount;
  };
  std::size_t vacant = slots_.size();
  for (std::size_t slot = slots_.size(); slot-- > 0;) {
    if (isTight() && isFree(slot)) {
      empty(slot);
    }
    vacant = shared(slot).capacity == 0 ? slot : vacant;
  }
  if (!usable_ || heldBytes_ >= budgetBytes || vacant == LaneMemory::slotCount ||
      capacity >> slotShift != 0) {
    return std::nullopt;
  }
  if (vacant == slots_.size()) {
    slots_.emplace_back();
    memory_.door(place_).slotsUsed = slots_.size();
  }
  shared(vacant).capacity = capacity;
  heldBytes_ += capacity;
  const std::uint64_t offset = offsetOf(place_, vacant);
  const int file = memory_.descriptor();
  if (fallocate(file, 0, static_cast<off_t>(offset), static_cast<off_t>(capacity)) == 0) {
    slots_[vacant].mapping = Mapping::of(file, offset, capacity, PROT_READ | PROT_WRITE);
  }
  if (!slots_[vacant].mapping) {
    empty(vacant);
    return std::nullopt;
  }
  return vacant;
}

void LaneBlocks::empty(std::size_t slot) {
  if (const std::size_t capacity = std::exchange(shared(slot).capacity, 0); capacity > 0) {
    slots_[slot] = {};
    heldBytes_ -= capacity;
    fallocate(memory_.descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(offsetOf(place_, slot)), static_cast<off_t>(capacity));
  }
}

std::optional<LaneBlocks::Loan> LaneBlocks::lend(const Block& block, NodeId borrower) {
  const auto* own = dynamic_cast<const Own*>(&block);
  if (own == nullptr || !shared(own->slot).lend(borrower)) {
    return std::nullopt;
  }
  return Loan{own->slot, own->size()};
}

void LaneBlocks::recall(Loan loan, NodeId borrower) {
  shared(loan.slot).giveBack(borrower);
}

SharedBlock LaneBlocks::borrow(Loan loan, NodeId lender) {
  LaneMemory::Slot& slot = memory_.door(lender).slots.at(loan.slot);
  if (loan.size == 0 || loan.size > slot.capacity) {
    throw ProtocolError("a loan that is larger than its block");
  }
  if (borrowed_.size() >= mostMappings) {
    erase_if(borrowed_, [](const auto& each) { return each.second.use_count() <= 1; });
  }
  const bool mayKeep = borrowed_.size() < mostMappings;
  const std::uint64_t offset = offsetOf(lender, loan.slot);
  std::shared_ptr<Mapping> passing;
  std::shared_ptr<Mapping>& mapping = mayKeep ? borrowed_[offset] : passing;
  if (!mapping || mapping->memory.size() != slot.capacity) {
    mapping = Mapping::of(memory_.descriptor(), offset, slot.capacity, PROT_READ);
  }
  if (!mapping) {
    throw std::bad_alloc();
  }
  SharedBlock block = std::make_shared<Borrowed>(mapping, loan.size, *this, slot);
  return mayKeep ? block : Block::copyOf(block->view());
}

std::optional<Time> LaneBlocks::tidy(Time now) {
  // A block that is held for long is looked at ever more rarely.
  const auto due = [&] { return lastTidied_ + std::max(tidyInterval, lastTidied_ - lastTaken_); };
  if (heldBytes_ > 0 && now >= due()) {
    lastTidied_ = now;
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
      if (!std::exchange(slots_[slot].usedLately, false) && isFree(slot)) {
        empty(slot);
      }
    }
  }
  return heldBytes_ > 0 ? std::optional(due()) : std::nullopt;
}

}  // namespace paraml::cellrt
