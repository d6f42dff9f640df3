#pragma once

#include "host/cells/real_cells.hpp"
#include "host/options.hpp"

namespace paraml::host {

/// Keeps cells on the host's own machine, and starts them only when it is asked to connect.
std::unique_ptr<Keeper> keepLocalCells(const Options& options);

}  // namespace paraml::host
