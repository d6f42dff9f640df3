// How each launcher is asked to start an agent on every machine, and what it tells that agent.
#pragma once

#include "host/cluster/hosts.hpp"

namespace paraml::host {

enum class Launcher : std::uint8_t { Ssh, Mpirun, Slurm };

struct ClusterOptions {
  Launcher launcher = Launcher::Ssh;
  std::vector<HostEntry> hosts;         ///< If none, the launcher chooses
  std::optional<cellrt::NodeId> cells;  ///< In all, if the user has said
  std::vector<std::string> launcherOptions;
  std::string program;    ///< Empty for this one's path, or else `paraml` on the PATH
  std::string interface;  ///< As for `usableAddresses`

  /// Whether the launcher may have to wait for its machines.
  bool queues() const;
};

/// One OS process, which starts the agent of one machine or of all.
struct Launch {
  std::vector<std::string> words;
  std::string machine;  ///< Empty if it is for all
  /// What its standard input has before the invitation; if nothing, that is in its environment.
  std::optional<std::string> input;
  int orphanSignal = 0;  ///< What it is sent if the host dies
};

constexpr const char* invitationVariable = "PARAML_INVITATION";

/// A launch prints this and the name of a machine whose agent has failed, or could not be run.
constexpr std::string_view failureMark = "paraml: failed on ";

std::vector<Launch> planLaunches(const ClusterOptions& options, cellrt::Time timeout);

/// As a shell would need it.
std::string commandText(const Launch& launch);

/// An agent's place in the launch.
struct Posting {
  std::uint32_t rank = 0;
  std::uint32_t machines = 0;  ///< 0 if the launcher does not say
  std::string machineList;     ///< Their names, if it says
  std::string name;
  cellrt::NodeId cores = 0;
};

/// For an agent, which may have been given its rank. Nothing if another serves its machine.
std::optional<Posting> findPosting(Launcher launcher, std::optional<std::uint32_t> rank);

/// What Slurm has given to the program that calls this.
struct Allocation {
  bool reachesOtherMachines = false;
  std::optional<cellrt::NodeId> coresHere;
};

/// Nothing outside an allocation, or in one of the many tasks of a step.
std::optional<Allocation> findAllocation();

}  // namespace paraml::host
