// The memory that the nodes of one machine share: a door and blocks for each, and a ring for each
// pair.
//
// It is a file without a name, so only those who inherit its descriptor can reach it, and it is
// gone with the last of them. A page takes room only once it is used.
#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include "cellrt/network.hpp"
#include "cellrt/ring.hpp"

namespace paraml::cellrt {

class LaneMemory {
 public:
  static constexpr NodeId maxNodes = 512;
  static constexpr std::size_t slotCount = 1024;

  /// The state of one of a node's blocks (cellrt/lane_blocks.hpp).
  struct Slot {
    /// Gives false if the node at that place has it already.
    bool lend(NodeId place) { return (wordOf(place).fetch_or(bitOf(place)) & bitOf(place)) == 0; }
    void giveBack(NodeId place) { wordOf(place) &= ~bitOf(place); }
    bool isLent() const {
      return std::ranges::any_of(borrowers, [](const auto& word) { return word != 0; });
    }

    std::atomic<std::uint64_t>& wordOf(NodeId place) { return borrowers.at(place / 64); }
    static std::uint64_t bitOf(NodeId place) { return std::uint64_t{1} << (place % 64); }

    std::uint64_t capacity;  ///< 0 if it is empty
    std::array<std::atomic<std::uint64_t>, maxNodes / 64> borrowers;
  };

  struct alignas(cacheLineBytes) Door {
    std::atomic<bool> asleep;
    std::atomic<int> core;               ///< On which it was last seen
    int bell;                            ///< An eventfd, which has this number in every node
    std::atomic<std::uint64_t> detours;  ///< Changes after any of `detoursFrom` has
    std::atomic<std::uint32_t> senderCount;
    /// Those who have used their ring, each plus one. The last ones counted may still be 0.
    std::array<std::atomic<std::uint16_t>, maxNodes> senders;
    /// Packets that each has sent to this node by the other network.
    std::array<std::atomic<std::uint32_t>, maxNodes> detoursFrom;
    std::atomic<std::size_t> slotsUsed;
    std::array<Slot, slotCount> slots;
  };

  /// New memory. Its descriptors are `leastDescriptor` or above, and programs that this one starts
  /// inherit them until `stopBequeathing`.
  static LaneMemory create(NodeId nodes, int leastDescriptor);
  /// That which the parent of this OS process created.
  static LaneMemory inherit(NodeId nodes, int descriptor);

  void bequeath() const;
  void stopBequeathing() const;

  /// Readies a place for the replacement of a lost node, which all the others have cut.
  void clear(NodeId place) const;

  int descriptor() const { return mapping_->descriptor; }
  NodeId nodes() const { return mapping_->nodes; }
  Door& door(NodeId node) const { return mapping_->doors()[node]; }
  Ring ring(NodeId from, NodeId to) const;

 private:
  /// Owns the descriptors too.
  struct Mapping {
    Mapping(NodeId nodes, int descriptor);
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    std::span<Door> doors() const { return {static_cast<Door*>(start), nodes}; }

    NodeId nodes;
    int descriptor;
    void* start;
  };

  LaneMemory(NodeId nodes, int descriptor)
      : mapping_(std::make_shared<Mapping>(nodes, descriptor)) {}

  void setDescriptorFlags(int flags) const;
  std::size_t ringOffset(NodeId from, NodeId to) const;

  std::shared_ptr<Mapping> mapping_;
};

}  // namespace paraml::cellrt
