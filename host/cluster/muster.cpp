#include "host/cluster/muster.hpp"

#include <fmt/format.h>

#include "cellrt/pulse.hpp"
#include "cellrt/system.hpp"

namespace paraml::host {
namespace {

using namespace std::chrono_literals;
using cellrt::NodeId;
using cellrt::Time;

/// A start may take six time-outs, and this long in any case. A wait in a queue does not count.
constexpr Time leastStartLimit = 60s;
constexpr std::int64_t beatsBeforeNotice = 4;
constexpr Time lookInterval = 100ms;
constexpr std::size_t mostNamesShown = 8;

[[noreturn]] void fail(const std::string& machines, const std::string& reason) {
  throw std::runtime_error(fmt::format("cannot start the cells{}{}{}{}",
                                       machines.empty() ? "" : " on ", machines,
                                       reason.empty() ? "" : ": ", reason));
}

}  // namespace

Muster::Muster(const Options& options, Console& console, Signals* signals, Launches& launches,
               Switchboard& switchboard)
    : options_(options),
      cluster_(options.cluster.value()),
      console_(console),
      signals_(signals),
      launches_(launches),
      switchboard_(switchboard) {}

cellrt::Shape Muster::gather() {
  await([&] { return allHaveJoined(); });
  gathered_ = true;
  std::ranges::sort(sites_, {}, [](const Site& site) { return site.hello.posting.rank; });
  const std::vector<NodeId> weights = weigh();
  const NodeId total = cluster_.cells.value_or(std::reduce(weights.begin(), weights.end()));
  if (total > cellrt::Shape::maxCells) {
    fail("", fmt::format("there can be at most {}, and not {}", cellrt::Shape::maxCells, total));
  }
  const std::vector<NodeId> shares = spread(total, weights);
  NodeId next = 0;
  for (std::size_t index = 0; index < sites_.size(); ++index) {
    sites_[index].firstCell = next;
    sites_[index].cells = shares[index];
    next += shares[index];
  }
  return cluster_.cells ? options_.shape : squarestShape(total);
}

std::pair<Directory, std::vector<Site>> Muster::startCells(std::uint16_t hostPort) {
  const std::vector<std::string> words = cellCommandLine(options_);
  std::vector<Site> spare;
  std::ranges::copy_if(sites_, std::back_inserter(spare),
                       [](const Site& site) { return site.cells == 0; });
  std::erase_if(sites_, [](const Site& site) { return site.cells == 0; });
  for (const Site& site : sites_) {
    switchboard_.send(site.agent, CrewPlan{options_.shape, site.firstCell, site.cells, words,
                                           options_.sharesMemory, options_.timeout});
  }
  await([&] {
    return std::ranges::all_of(sites_, [](const Site& site) { return site.started.has_value(); });
  });
  launches_.noteStarted();
  for (const Site& site : spare) {
    switchboard_.send(site.agent, message::Dismiss());
  }

  Directory directory{
      .folder = startingFolder(), .key = cellrt::Key::fresh(), .timeout = options_.timeout};
  for (const Site& site : sites_) {
    for (const pid_t pid : site.started->pids) {
      directory.locations.push_back({site.name, pid});
    }
  }
  // Without `from`, they are the host's.
  const auto listEndpoints = [&](const Site* from) {
    directory.endpoints.clear();
    for (const Site& to : sites_) {
      const Whereabouts& where = to.hello.whereabouts;
      const std::string address =
          from != nullptr ? chooseAddress(from->hello.whereabouts, where) : where.ownEnd;
      for (const std::uint16_t port : to.started->ports) {
        directory.endpoints.push_back(&to == from ? "" : endpointOf(address, port));
      }
    }
    directory.endpoints.push_back(
        from != nullptr ? endpointOf(from->hello.whereabouts.hostEnd, hostPort) : "");
  };
  for (const Site& site : sites_) {
    listEndpoints(&site);
    switchboard_.send(site.agent, directory);
  }
  listEndpoints(nullptr);
  return {std::move(directory), std::move(sites_)};
}

void Muster::await(const std::function<bool()>& done) {
  const Time limit = std::max(leastStartLimit, 6 * options_.timeout);
  cellrt::Pulse pulse(limit);
  std::int64_t beats = 0;
  while (true) {
    while (auto received = switchboard_.receive()) {
      take(received->first, received->second);
    }
    if (done()) {
      return;
    }
    if (const std::optional<Launches::Failure> failure = launches_.findFailure()) {
      fail(failure->machine.empty() ? absent() : failure->machine, failure->reason);
    }
    if (signals_ != nullptr && signals_->interrupted()) {
      fail("", "interrupted");
    }
    // The launcher itself says that it is in a queue.
    const bool queued = cluster_.launcher == Launcher::Slurm && sites_.empty();
    if (!queued && pulse.beats(cellrt::systemTime())) {
      if (++beats == beatsBeforeNotice) {
        console_.say(
            Console::Stream::Error,
            fmt::format("paraml: waiting for {}\n", absent().empty() ? "the launcher" : absent()));
      } else if (beats > pulse.patience()) {
        fail(absent(), fmt::format("no answer in {} s", limit / 1s));
      }
    }
    std::array<pollfd, 2> watched{{{.fd = switchboard_.descriptor(), .events = POLLIN},
                                   {.fd = launches_.descriptor(), .events = POLLIN}}};
    cellrt::sleepUntil(cellrt::systemTime() + lookInterval, watched);
  }
}

void Muster::take(const Switchboard::Caller& caller, ToHost& message) {
  const auto site = std::ranges::find(sites_, caller, &Site::agent);
  if (auto* started = std::get_if<message::Started>(&message); started && site != sites_.end()) {
    site->started = std::move(*started);
  }
  auto* hello = std::get_if<message::Hello>(&message);
  if (hello == nullptr || gathered_) {
    return;
  }
  const Posting& posting = hello->posting;
  // Slurm numbers the machines in an order of its own.
  const bool listed = cluster_.launcher != Launcher::Slurm && !cluster_.hosts.empty();
  const std::string name = listed ? cluster_.hosts.at(posting.rank).name : posting.name;
  for (const Site& other : sites_) {
    if (other.hello.posting.rank == posting.rank) {
      fail(name, "the launcher has started it twice");
    }
  }
  sites_.push_back({caller, std::move(*hello), name});
}

bool Muster::allHaveJoined() const {
  return !sites_.empty() &&
         sites_.size() >=
             std::max<std::size_t>(cluster_.hosts.size(), sites_.front().hello.posting.machines);
}

/// How many cells each machine is meant for.
std::vector<NodeId> Muster::weigh() const {
  std::vector<HostEntry> unmatched = cluster_.hosts;
  std::erase_if(unmatched, [&](const HostEntry& host) {
    return std::ranges::count(sites_, host.name, &Site::name) > 0;
  });
  std::vector<NodeId> weights;
  for (const Site& site : sites_) {
    std::optional<NodeId> cells;
    const auto named = std::ranges::find(cluster_.hosts, site.name, &HostEntry::name);
    if (cluster_.launcher != Launcher::Slurm && !cluster_.hosts.empty()) {
      cells = cluster_.hosts[site.hello.posting.rank].cells;
    } else if (named != cluster_.hosts.end()) {
      cells = named->cells;
    } else if (!unmatched.empty()) {
      // Slurm knows it by another name.
      cells = unmatched.front().cells;
      unmatched.erase(unmatched.begin());
    }
    weights.push_back(cells.value_or(site.hello.posting.cores));
  }
  return weights;
}

std::string Muster::absent() const {
  std::vector<std::string> names;
  if (gathered_) {
    for (const Site& site : sites_) {
      if (!site.started) {
        names.push_back(site.name);
      }
    }
  } else {
    const std::string list = sites_.empty() ? "" : sites_.front().hello.posting.machineList;
    for (const HostEntry& host : list.empty() ? cluster_.hosts : parseHosts(list)) {
      if (std::ranges::count(sites_, host.name, &Site::name) == 0) {
        names.push_back(host.name);
      }
    }
  }
  const std::size_t shown = std::min(names.size(), mostNamesShown);
  return fmt::format("{}{}", fmt::join(std::span(names).first(shown), ", "),
                     shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
}

}  // namespace paraml::host
