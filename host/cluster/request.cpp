#include "host/cluster/request.hpp"

#include <fmt/format.h>

#include <map>

#include "host/cluster/addresses.hpp"
#include "host/commands.hpp"

namespace paraml::host {
namespace {

void require(bool condition, const std::string& complaint) {
  if (!condition) {
    throw std::invalid_argument(complaint);
  }
}

std::vector<HostEntry> hostsOf(const ClusterRequest& request) {
  require(!request.hosts || !request.hostFile, "--hosts and --hostfile do not go together");
  if (request.hostFile) {
    return readHostFile(*request.hostFile);
  }
  try {
    return request.hosts ? parseHosts(*request.hosts) : std::vector<HostEntry>();
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument(fmt::format("--hosts: {}", error.what()));
  }
}

/// Nothing for cells on this machine.
std::optional<Launcher> launcherOf(const ClusterRequest& request,
                                   const std::optional<Allocation>& allocation) {
  const bool hasHosts = request.hosts || request.hostFile;
  if (!request.launcher) {
    if (allocation && (hasHosts || allocation->reachesOtherMachines)) {
      return Launcher::Slurm;
    }
    return hasHosts ? std::optional(Launcher::Ssh) : std::nullopt;
  }
  const std::string& name = *request.launcher;
  const std::map<std::string, std::optional<Launcher>> launchers{{"ssh", Launcher::Ssh},
                                                                 {"mpirun", Launcher::Mpirun},
                                                                 {"slurm", Launcher::Slurm},
                                                                 {"local", {}}};
  require(launchers.contains(name),
          fmt::format("--launcher: expected ssh, mpirun, slurm or local, but found \"{}\"", name));
  require(name != "ssh" || hasHosts, "--launcher ssh needs --hosts or --hostfile");
  require(name != "local" || !hasHosts, "--launcher local takes no hosts");
  return launchers.at(name);
}

}  // namespace

void settleCluster(const ClusterRequest& request, Options& options) {
  using Command = Options::Command;
  const bool hasRealCells =
      !options.simulated && (options.command == Command::Run || options.command == Command::Repl ||
                             options.command == Command::Debug);
  const std::optional<Allocation> allocation = findAllocation();
  const std::optional<Launcher> launcher =
      hasRealCells ? launcherOf(request, allocation) : std::nullopt;
  if (!launcher) {
    // A job script with these options also serves for an allocation of one machine.
    const bool mayIgnore = allocation || request.launcher || options.command == Command::Check;
    require(
        mayIgnore || (request.launcherOptions.empty() && !request.program && !request.interface),
        "--launcher-option, --remote-program and --interface are for a cluster: "
        "give --hosts, --hostfile or --launcher");
    // Slurm need not have confined this program to the cores that it was given.
    if (hasRealCells && !request.hasCells && allocation && allocation->coresHere > 0U) {
      options.shape = squarestShape(std::min(*allocation->coresHere, options.shape.cells()));
    }
    return;
  }
  require(!request.interface || isInterface(*request.interface),
          fmt::format("--interface: expected a name such as ib0, or a subnet such as 10.1.0.0/16, "
                      "but found \"{}\"",
                      request.interface.value_or("")));
  options.cluster = {*launcher,
                     hostsOf(request),
                     request.hasCells ? std::optional(options.shape.cells()) : std::nullopt,
                     request.launcherOptions,
                     request.program.value_or(""),
                     request.interface.value_or("")};
}

int showLaunches(const Options& options) {
  if (!options.cluster) {
    fmt::print("# Nothing is launched: the cells would be on this machine.\n");
    return 0;
  }
  for (const Launch& launch : planLaunches(*options.cluster, options.timeout)) {
    fmt::print("{}\n", commandText(launch));
  }
  return 0;
}

}  // namespace paraml::host
