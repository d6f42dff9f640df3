// The debugger of L programs. It steps them by L's rules, on the host alone: see stdlib/debug/.
#pragma once

#include "host/debug/debugger.hpp"

namespace paraml::host::debug {

std::unique_ptr<Debugger> makeLDebugger(const Options& options, Listener listener);

}  // namespace paraml::host::debug
