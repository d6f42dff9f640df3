// Lists of machines, in the forms that users of Open MPI, MPICH, Slurm and their like have.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cellrt/network.hpp"

namespace paraml::host {

struct HostEntry {
  std::string name;
  std::string user;                     ///< Empty for the launcher's choice
  std::optional<cellrt::NodeId> cells;  ///< If none, one for each core

  std::string login() const { return user.empty() ? name : user + "@" + name; }
  bool operator==(const HostEntry&) const = default;
};

/// Takes entries such as `a,me@b:4,node[01-08]`. A machine that is named more than once has a cell
/// for each bare mention. Throws a std::runtime_error that says what is wrong.
std::vector<HostEntry> parseHosts(std::string_view text);

/// The same for each line, where `#` begins a comment and `slots=4` is a count too.
std::vector<HostEntry> readHostFile(const std::string& path);

/// Divides `total` in proportion to `weights`, of which at least one is not 0.
std::vector<cellrt::NodeId> spread(cellrt::NodeId total, std::span<const cellrt::NodeId> weights);

}  // namespace paraml::host
