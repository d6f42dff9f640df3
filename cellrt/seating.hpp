// Keeps two cells that are awake from sharing a core while another is free.
//
// The kernel tends to wake a process on the core of the one that woke it. Cells in lock-step then
// take turns there, and never look busy enough to be moved apart. Nothing is pinned: a cell that
// finds itself beside another steps to a free core, and may run anywhere again.
#pragma once

#include "cellrt/lane_memory.hpp"

namespace paraml::cellrt {

class Seating {
 public:
  Seating(LaneMemory memory, NodeId place) : memory_(std::move(memory)), place_(place) {}

  /// For a node that has just woken, or has had to wait for its core. Gives true if it has moved.
  bool moveIfCramped();

 private:
  LaneMemory memory_;
  NodeId place_;
  Time nextMove_{};
};

}  // namespace paraml::cellrt
