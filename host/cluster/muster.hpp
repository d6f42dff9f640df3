// The start of a cluster: from the launch to cells that know each other.
#pragma once

#include "host/cluster/launches.hpp"
#include "host/cluster/switchboard.hpp"
#include "host/options.hpp"
#include "host/signals.hpp"

namespace paraml::host {

/// A machine whose agent has joined.
struct Site {
  Switchboard::Caller agent;
  message::Hello hello;
  std::string name;
  cellrt::NodeId firstCell = 0;
  cellrt::NodeId cells = 0;
  std::optional<message::Started> started;
};

/// Each step throws if a machine fails, takes too long, or Ctrl-C is pressed.
class Muster {
 public:
  Muster(const Options& options, Console& console, Signals* signals, Launches& launches,
         Switchboard& switchboard);

  /// Waits for all the agents, and divides the cells among them. Gives the shape of the run.
  cellrt::Shape gather();

  /// Gives the directory as the host needs it, and the machines that have cells.
  std::pair<Directory, std::vector<Site>> startCells(std::uint16_t hostPort);

 private:
  void await(const std::function<bool()>& done);
  void take(const Switchboard::Caller& caller, ToHost& message);
  bool allHaveJoined() const;
  std::vector<cellrt::NodeId> weigh() const;
  /// Those that are waited for, as far as is known.
  std::string absent() const;

  const Options& options_;
  const ClusterOptions& cluster_;
  Console& console_;
  Signals* signals_;
  Launches& launches_;
  Switchboard& switchboard_;
  std::vector<Site> sites_;
  bool gathered_ = false;
};

}  // namespace paraml::host
