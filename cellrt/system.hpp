// The cores, the clock and the sleep of a real machine.
#pragma once

#include "cellrt/network.hpp"

namespace paraml::cellrt {

Time systemTime();

/// Those that this OS process may run on.
std::uint32_t usableCores();

std::size_t machineMemory();

/// Returns once a descriptor is ready or the deadline has come, and perhaps sooner.
void sleepUntil(std::optional<Time> deadline, std::span<pollfd> descriptors);

}  // namespace paraml::cellrt
