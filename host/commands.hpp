// What `paraml` can be asked to do. Each gives the exit status, and throws what ends it early.
#pragma once

#include "host/options.hpp"

namespace paraml::host {

int runScript(const Options& options);

int explore(const Options& options);

int scale(const Options& options);

/// Serves a page that controls the program, until that is closed.
int debugScript(const Options& options);

/// Only type-checks.
int checkScript(const Options& options);

int runRepl(const Options& options);

/// Prints the commands that would start a cluster.
int showLaunches(const Options& options);

/// Keeps the cells of this machine for a host on another, until that dismisses it or is gone.
int runAgent(const Options& options);

/// Serves the run whose host or agent started this OS process, and exits when that is gone.
[[noreturn]] void runCell(const Options& options);

}  // namespace paraml::host
