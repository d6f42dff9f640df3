#pragma once

#include <span>
#include <vector>

#include "cellrt/network.hpp"

namespace paraml::host {

/// Two machines, by number, of which the first cannot reach the second.
using Severance = std::pair<std::size_t, std::size_t>;

/// Chooses a machine to give up: the one that is cut off from the most others, and of those the one
/// with the fewest cells. The number `cells.size()` is the host, which is never chosen.
std::size_t blame(std::span<const Severance> severances, std::span<const cellrt::NodeId> cells);

}  // namespace paraml::host
