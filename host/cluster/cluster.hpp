// Cells on other machines. A launcher starts one *agent* on each, which is this program again and
// keeps a Crew there. Agents carry no packets: cells talk to each other and to the host directly.
#pragma once

#include "host/cells/real_cells.hpp"
#include "host/console.hpp"
#include "host/options.hpp"
#include "host/signals.hpp"

namespace paraml::host {

/// Returns once all the cells have been started, and sets the options' shape. Only a REPL has
/// `signals`.
std::unique_ptr<Keeper> startCluster(Options& options, Console& console, Signals* signals);

}  // namespace paraml::host
