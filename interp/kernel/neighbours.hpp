// How the loads of a stencil overlap, which only their addresses show.
#pragma once

#include <cstdint>
#include <vector>

#include "interp/kernel/machine_code.hpp"

namespace paraml::interp::kernel {

/// Among `loads`, which are of one width if they have the same step, and step forwards.
std::vector<Window> findWindows(const Cursor* cursors, std::vector<std::uint32_t> loads);

/// Whether these cursors too are so placed.
bool holds(const Window& window, const Cursor* cursors);

/// The bytes that a column adds to what must stay in the cache from one row to the next. It is 0
/// unless one of these accesses, which step by one element, reads what another read a row earlier.
std::int64_t bytesKeptPerColumn(const Cursor* cursors, std::vector<std::uint32_t> accesses);

}  // namespace paraml::interp::kernel
