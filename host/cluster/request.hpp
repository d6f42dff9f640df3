// The command line's options for a cluster, as they were typed.
#pragma once

#include "host/options.hpp"

namespace paraml::host {

struct ClusterRequest {
  std::optional<std::string> launcher;
  std::optional<std::string> hosts;
  std::optional<std::string> hostFile;
  std::vector<std::string> launcherOptions;
  std::optional<std::string> program;
  std::optional<std::string> interface;
  bool hasCells = false;  ///< The options' shape is the user's
};

/// Decides, from the request and any Slurm allocation, where the cells run. Throws
/// std::invalid_argument for a wrong command line.
void settleCluster(const ClusterRequest& request, Options& options);

}  // namespace paraml::host
