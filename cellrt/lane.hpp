// A network with a lane through shared memory, between those nodes that are on one machine.
//
// A packet takes the ring from its sender to its receiver, unless it is code or does not fit. Then
// it makes a *detour* through the other network, which never refuses one. Each record of a ring
// says how many detours came before it, and that restores the order.
#pragma once

#include <memory>

#include "cellrt/lane_memory.hpp"

namespace paraml::cellrt {

/// `members` are the nodes that share the memory, in the order of their places in it. Each of them
/// must have the lane, since `other` is looked at for them only when a detour is known of.
std::unique_ptr<Network> addLane(std::unique_ptr<Network> other, LaneMemory memory,
                                 std::span<const NodeId> members, NodeId self, const Shape& shape);

}  // namespace paraml::cellrt
