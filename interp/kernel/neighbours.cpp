#include "interp/kernel/neighbours.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace paraml::interp::kernel {
namespace {

/// More would not fit the registers.
constexpr std::size_t mostWindows = 7;

/// Equal for cursors that may pass over the same elements.
auto lineOf(const Cursor& cursor) {
  return std::tuple(cursor.step, cursor.rowStep, cursor.at % cursor.step);
}

/// Each of the loads is in one, perhaps alone. They are in the order of their addresses.
std::vector<Window> groupsOf(const Cursor* cursors, std::vector<std::uint32_t> loads) {
  std::ranges::sort(loads, {}, [&](std::uint32_t load) {
    return std::tuple(lineOf(cursors[load]), cursors[load].at, load);
  });
  std::vector<Window> groups;
  const Cursor* first = nullptr;
  for (const std::uint32_t load : loads) {
    const Cursor& cursor = cursors[load];
    if (first == nullptr || lineOf(cursor) != lineOf(*first) ||
        cursor.at - first->at > Window::widest * cursor.step) {
      groups.emplace_back();
      first = &cursor;
    }
    const auto distance = static_cast<std::int32_t>((cursor.at - first->at) / cursor.step);
    groups.back().members.push_back({load, distance});
  }
  return groups;
}

}  // namespace

std::vector<Window> findWindows(const Cursor* cursors, std::vector<std::uint32_t> loads) {
  std::vector<Window> windows = groupsOf(cursors, std::move(loads));
  std::erase_if(windows, [](const Window& window) { return window.members.back().distance == 0; });
  windows.resize(std::min(windows.size(), mostWindows));
  return windows;
}

bool holds(const Window& window, const Cursor* cursors) {
  const Cursor& first = cursors[window.members.front().access];
  return std::ranges::all_of(window.members, [&](const Window::Member& member) {
    const Cursor& cursor = cursors[member.access];
    return cursor.at == first.at + member.distance * first.step && cursor.step == first.step &&
           cursor.rowStep == first.rowStep;
  });
}

std::int64_t bytesKeptPerColumn(const Cursor* cursors, std::vector<std::uint32_t> accesses) {
  std::int64_t bytes = 0;
  bool reuses = false;
  const Cursor* above = nullptr;
  for (const Window& group : groupsOf(cursors, std::move(accesses))) {
    const Cursor& cursor = cursors[group.members.front().access];
    bytes += cursor.step;
    reuses = reuses || (above != nullptr && std::abs(cursor.at - above->at - cursor.rowStep) <=
                                                Window::widest * cursor.step);
    above = &cursor;
  }
  return reuses ? bytes : 0;
}

}  // namespace paraml::interp::kernel
