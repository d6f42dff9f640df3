#include "host/cluster/blame.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace paraml::host {

std::size_t blame(std::span<const Severance> severances, std::span<const cellrt::NodeId> cells) {
  std::map<std::size_t, std::set<std::size_t>> unreached;
  for (const auto& [from, to] : severances) {
    unreached[from].insert(to);
    unreached[to].insert(from);
  }
  // A machine that is cut off from the host must go in any case.
  const std::size_t host = cells.size();
  unreached.erase(host);
  const auto guilt = [&](const auto& entry) {
    const auto& [machine, others] = entry;
    return std::tuple(others.contains(host), others.size(), -std::int64_t{cells[machine]}, machine);
  };
  return std::ranges::max_element(unreached, {}, guilt)->first;
}

}  // namespace paraml::host
