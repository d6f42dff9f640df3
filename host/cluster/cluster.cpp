#include "host/cluster/cluster.hpp"

#include <fmt/format.h>
#include <sys/epoll.h>

#include "cellrt/system.hpp"
#include "host/cluster/blame.hpp"
#include "host/cluster/invitation.hpp"
#include "host/cluster/muster.hpp"
#include "lang/support/overloaded.hpp"

namespace paraml::host {
namespace {

using cellrt::Complaint;
using cellrt::NodeId;

constexpr std::string_view starting = "cannot start the cells";

/// A complaint waits so long, for the others that have the same cause and for news of a death.
constexpr int beatsBeforeJudging = 3;

class Cluster final : public Keeper {
 public:
  Cluster(Options& options, Console& console, Signals* signals)
      : options_(options),
        pulse_(options.timeout),
        anyNews_(epoll_create1(EPOLL_CLOEXEC), starting),
        launches_(console) {
    const ClusterOptions& cluster = options.cluster.value();
    secureDescriptors(squarestShape(std::max<NodeId>(cluster.hosts.size(), 1)), true);
    launch(cluster);
    Muster muster(options, console, signals, launches_, *switchboard_);
    options.shape = muster.gather();
    secureDescriptors(options.shape, true);
    listener_ = listenByTcp(cluster.interface);
    auto [directory, sites] = muster.startCells(portOf(listener_.get()));
    directory_ = std::move(directory);
    for (Site& site : sites) {
      cells_.insert(cells_.end(), site.cells, {.machine = machines_.size()});
      machines_.push_back({std::move(site)});
    }
    for (const int source : {switchboard_->descriptor(), launches_.descriptor()}) {
      epoll_event event{.events = EPOLLIN};
      if (epoll_ctl(anyNews_.get(), EPOLL_CTL_ADD, source, &event) != 0) {
        throwSystemError(starting);
      }
    }
  }

  std::unique_ptr<cellrt::Network> connect() override {
    const auto complain = [this](const Complaint& complaint) { complaints_.push_back(complaint); };
    return cellrt::makeZeroMqNetwork({.shape = options_.shape,
                                      .self = options_.shape.host(),
                                      .locations = directory_.locations,
                                      .tcp = {{directory_.key, listener_.release(),
                                               directory_.endpoints, options_.timeout, complain}}});
  }

  void beat() override {
    listen();
    for (Machine& machine : machines_) {
      beatFor(machine);
    }
    complaintBeats_ = complaints_.empty() ? 0 : complaintBeats_ + 1;
    if (complaintBeats_ >= beatsBeforeJudging) {
      judge();
    }
  }

  int descriptor() const override { return anyNews_.get(); }

  std::vector<Loss> takeLosses() override {
    launches_.showOutput();
    listen();
    return std::exchange(losses_, {});
  }

  std::optional<cellrt::Location> replace(NodeId cell, cellrt::Incarnation next) override {
    Machine& machine = machines_[cells_.at(cell).machine];
    machine.replaced.reset();
    replacing_ = {cell, next};
    tell(machine, replacing_);
    while (true) {
      if (pulse_.beats(cellrt::systemTime())) {
        beatFor(machine);
      }
      listen();
      if (machine.isLost || machine.replaced) {
        break;
      }
      pollfd answer{.fd = switchboard_->descriptor(), .events = POLLIN};
      cellrt::sleepUntil(pulse_.next(), {&answer, 1});
    }
    if (machine.replaced.value_or(0) == 0) {
      return std::nullopt;
    }
    return cellrt::Location{machine.site.name, *machine.replaced};
  }

 private:
  struct Machine {
    Site site;
    bool isLost = false;
    std::int64_t silentBeats = 0;
    std::optional<pid_t> replaced;  ///< The answer to the last `Replace`
  };

  struct Cell {
    std::size_t machine = 0;
    cellrt::Incarnation incarnation = 0;
    bool isLost = false;
  };

  void launch(const ClusterOptions& cluster) {
    Descriptor listener = listenByTcp(cluster.interface);
    Invitation invitation{cellrt::Key::fresh(), cluster.launcher, options_.timeout,
                          cluster.interface, portOf(listener.get())};
    std::ranges::transform(usableAddresses(cluster.interface),
                           std::back_inserter(invitation.addresses), &Address::text);
    switchboard_.emplace(invitation.key, std::move(listener));
    for (Launch& launch : planLaunches(cluster, options_.timeout)) {
      launches_.start(std::move(launch), invitation.text());
    }
  }

  void listen() {
    while (auto received = switchboard_->receive()) {
      const auto machine = std::ranges::find_if(
          machines_, [&](const Machine& one) { return one.site.agent == received->first; });
      if (machine == machines_.end() || machine->isLost) {
        continue;
      }
      machine->silentBeats = 0;
      std::visit(Overloaded{[&](const Loss& loss) {
                              lose(loss.cell, loss.incarnation,
                                   fmt::format("{}, on {}", loss.reason, machine->site.name));
                            },
                            [&](const Complaint& complaint) { complaints_.push_back(complaint); },
                            [&](message::Replaced answer) { noteReplaced(*machine, answer.pid); },
                            [](const auto& /*other*/) {}},
                 received->second);
    }
  }

  /// At once, since the next message may tell of the replacement's own death.
  void noteReplaced(Machine& machine, pid_t pid) {
    machine.replaced = pid;
    cells_[replacing_.cell].incarnation = replacing_.next;
    cells_[replacing_.cell].isLost = pid == 0;
  }

  void tell(Machine& machine, const ToAgent& message) {
    if (!machine.isLost && !switchboard_->send(machine.site.agent, message)) {
      lose(machine, fmt::format("the connection to {} has closed", machine.site.name));
    }
  }

  void beatFor(Machine& machine) {
    if (machine.silentBeats++ < pulse_.patience()) {
      tell(machine, message::Beat());
    } else {
      lose(machine, fmt::format("{} has not answered for {:g} s", machine.site.name,
                                std::chrono::duration<double>(options_.timeout).count()));
    }
  }

  bool lives(NodeId node, cellrt::Incarnation incarnation) const {
    return node == options_.shape.host() ||
           (!cells_.at(node).isLost && cells_[node].incarnation == incarnation);
  }

  void lose(NodeId cell, cellrt::Incarnation incarnation, const std::string& reason) {
    if (lives(cell, incarnation)) {
      cells_[cell].isLost = true;
      losses_.push_back({cell, incarnation, reason});
    }
  }

  void lose(Machine& machine, const std::string& reason) {
    if (std::exchange(machine.isLost, true)) {
      return;
    }
    const Site& site = machine.site;
    switchboard_->send(site.agent, message::Dismiss());
    launches_.abandon(site.name);
    for (NodeId cell = site.firstCell; cell < site.firstCell + site.cells; ++cell) {
      lose(cell, cells_[cell].incarnation, reason);
    }
  }

  std::size_t machineOf(NodeId node) const {
    return node == options_.shape.host() ? machines_.size() : cells_[node].machine;
  }

  std::string nameOf(std::size_t machine) const {
    return machine == machines_.size() ? "the host" : machines_[machine].site.name;
  }

  /// Gives up cells until no link that has failed has both its ends. A gap costs one cell, which
  /// is replaced. Silence costs a machine, since a replacement there would fare no better.
  void judge() {
    const auto isMoot = [&](const Complaint& complaint) {
      return !lives(complaint.from, complaint.fromIncarnation) ||
             !lives(complaint.peer, complaint.peerIncarnation);
    };
    std::vector<NodeId> sizes;
    for (const Machine& machine : machines_) {
      sizes.push_back(machine.site.cells);
    }
    for (std::erase_if(complaints_, isMoot); !complaints_.empty();
         std::erase_if(complaints_, isMoot)) {
      std::vector<Severance> severances;
      for (const Complaint& complaint : complaints_) {
        if (complaint.kind == Complaint::Kind::Silence) {
          severances.emplace_back(machineOf(complaint.from), machineOf(complaint.peer));
        }
      }
      if (severances.empty()) {
        settleGap(complaints_.front());
        continue;
      }
      const std::size_t blamed = blame(severances, sizes);
      const auto [from, to] = *std::ranges::find_if(
          severances, [&](Severance one) { return one.first == blamed || one.second == blamed; });
      lose(machines_[blamed], fmt::format("{} cannot reach {}", nameOf(from), nameOf(to)));
    }
  }

  void settleGap(const Complaint& gap) {
    const NodeId cell = gap.peer == options_.shape.host() ? gap.from : gap.peer;
    lose(cell, cells_[cell].incarnation,
         fmt::format("a connection from {} to {} broke and lost data", nameOf(machineOf(gap.peer)),
                     nameOf(machineOf(gap.from))));
  }

  const Options& options_;
  cellrt::Pulse pulse_;  ///< Beats only while an answer is waited for
  Descriptor anyNews_;
  Launches launches_;
  std::optional<Switchboard> switchboard_;  ///< Its closing dismisses all, and ends the launches
  Descriptor listener_;
  Directory directory_;
  std::vector<Machine> machines_;
  std::vector<Cell> cells_;
  message::Replace replacing_;
  std::vector<Loss> losses_;
  std::vector<Complaint> complaints_;
  int complaintBeats_ = 0;
};

}  // namespace

std::unique_ptr<Keeper> startCluster(Options& options, Console& console, Signals* signals) {
  return std::make_unique<Cluster>(options, console, signals);
}

}  // namespace paraml::host
