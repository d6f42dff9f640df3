#include "cellrt/lane_memory.hpp"

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <system_error>

namespace paraml::cellrt {
namespace {

/// The rings into one node share this, so that memory grows with the nodes and not with the pairs.
constexpr std::size_t bytesPerNode = std::size_t{2} << 20U;
constexpr std::size_t largestRingBytes = std::size_t{256} << 10U;

std::size_t ringBytes(NodeId nodes) {
  return cacheLineBytes + std::min(largestRingBytes, std::bit_floor(bytesPerNode / nodes));
}

std::size_t totalBytes(NodeId nodes) {
  return nodes * (sizeof(LaneMemory::Door) + (nodes * ringBytes(nodes)));
}

int checked(int result) {
  if (result < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot share memory with the cells");
  }
  return result;
}

int movedUp(int descriptor, int least) {
  const int moved = checked(fcntl(checked(descriptor), F_DUPFD, least));
  close(descriptor);
  return moved;
}

}  // namespace

LaneMemory::Mapping::Mapping(NodeId nodes, int descriptor)
    : nodes(nodes),
      descriptor(descriptor),
      start(mmap(nullptr, totalBytes(nodes), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)) {
  checked(start == MAP_FAILED ? -1 : 0);
}

LaneMemory::Mapping::~Mapping() {
  for (const Door& door : doors()) {
    if (door.bell != 0) {
      close(door.bell);
    }
  }
  munmap(start, totalBytes(nodes));
  close(descriptor);
}

LaneMemory LaneMemory::create(NodeId nodes, int leastDescriptor) {
  const int file = movedUp(memfd_create("paraml", 0), leastDescriptor);
  checked(ftruncate(file, static_cast<off_t>(totalBytes(nodes))));
  LaneMemory memory(nodes, file);
  for (Door& door : memory.mapping_->doors()) {
    door.bell = movedUp(eventfd(0, EFD_NONBLOCK), leastDescriptor);
  }
  return memory;
}

LaneMemory LaneMemory::inherit(NodeId nodes, int descriptor) {
  LaneMemory memory(nodes, descriptor);
  memory.stopBequeathing();
  return memory;
}

void LaneMemory::bequeath() const {
  setDescriptorFlags(0);
}

void LaneMemory::stopBequeathing() const {
  setDescriptorFlags(FD_CLOEXEC);
}

void LaneMemory::setDescriptorFlags(int flags) const {
  checked(fcntl(descriptor(), F_SETFD, flags));
  for (const Door& door : mapping_->doors()) {
    checked(fcntl(door.bell, F_SETFD, flags));
  }
}

void LaneMemory::clear(NodeId place) const {
  for (NodeId other = 0; other < nodes(); ++other) {
    for (const std::size_t start : {ringOffset(place, other), ringOffset(other, place)}) {
      checked(fallocate(descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                        static_cast<off_t>(start), static_cast<off_t>(ringBytes(nodes()))));
    }
    door(place).detoursFrom.at(other) = 0;
    door(other).detoursFrom.at(place) = 0;
    for (Slot& slot : std::span(door(other).slots).first(door(other).slotsUsed)) {
      slot.giveBack(place);
    }
  }
  door(place).asleep = false;
}

std::size_t LaneMemory::ringOffset(NodeId from, NodeId to) const {
  return (nodes() * sizeof(Door)) + (((std::size_t{to} * nodes()) + from) * ringBytes(nodes()));
}

Ring LaneMemory::ring(NodeId from, NodeId to) const {
  return Ring({static_cast<char*>(mapping_->start) + ringOffset(from, to), ringBytes(nodes())});
}

}  // namespace paraml::cellrt
