// The memory that the nodes of one machine share: a door for each, and a ring for each pair.
//
// It is a file without a name, so only those who inherit its descriptor can reach it, and it is
// gone with the last of them. A page takes room only once it is used.
#pragma once

#include <array>
#include <memory>

#include "cellrt/network.hpp"
#include "cellrt/ring.hpp"

namespace paraml::cellrt {

class LaneMemory {
 public:
  static constexpr NodeId maxNodes = 512;

  struct alignas(cacheLineBytes) Door {
    std::atomic<bool> asleep;
    int bell;                            ///< An eventfd, which has this number in every node
    std::atomic<std::uint64_t> detours;  ///< Changes after any of `detoursFrom` has
    std::atomic<std::uint32_t> senderCount;
    /// Those who have used their ring, each plus one. The last ones counted may still be 0.
    std::array<std::atomic<std::uint16_t>, maxNodes> senders;
    /// Packets that each has sent to this node by the other network.
    std::array<std::atomic<std::uint32_t>, maxNodes> detoursFrom;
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
