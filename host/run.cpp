#include "host/run.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cellrt/system.hpp"
#include "host/cells/local_cells.hpp"
#include "host/cluster/cluster.hpp"
#include "host/l_program.hpp"
#include "host/onlooker.hpp"
#include "host/report/report.hpp"
#include "lang/support/files.hpp"

namespace paraml::host {
namespace {

/// What the links of a torus would have carried.
std::vector<std::uint64_t> routeTraffic(const RunRecord& run) {
  std::vector<std::uint64_t> bytes(run.shape.cells() * cellrt::linksPerCell);
  for (cellrt::NodeId from = 0; from < run.shape.cells(); ++from) {
    for (const auto& [to, flow] : run.nodes[from].sentTo) {
      std::vector<std::uint32_t> links;
      cellrt::route(run.shape, from, to == run.shape.host() ? from : to, links);
      for (const std::uint32_t link : links) {
        bytes[link] += flow.bytes;
      }
    }
  }
  return bytes;
}

}  // namespace

OutputFile::OutputFile(const std::string& name) : doing_("cannot write " + name) {
  if (name.empty()) {
    return;
  }
  struct stat status{};
  const bool existed = lstat(name.c_str(), &status) == 0;
  file_ = Descriptor(open(name.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666), doing_);
  placeholder_ = existed ? "" : name;
}

OutputFile::~OutputFile() {
  if (!placeholder_.empty()) {
    unlink(placeholder_.c_str());
  }
}

void OutputFile::write(std::string_view text) {
  // A pipe or a terminal has nothing to truncate.
  if (ftruncate(file_.get(), 0) != 0 && errno != EINVAL) {
    throwSystemError(doing_);
  }
  writeAll(file_.get(), text, doing_);
  placeholder_.clear();
}

RunRecord::Simulation describeSimulation(const Options& options) {
  const cellrt::MachineModel& model = options.simulated.value();
  RunRecord::Simulation simulation{model.name, options.seed, {}, model.linkMBps * 1e6};
  for (const cellrt::MachineFigure& figure : cellrt::machineFigures) {
    const double value = model.*figure.member;
    const bool published = figure.published && value == cellrt::MachineModel().*figure.member;
    simulation.parameters.push_back(
        {std::string(figure.meaning), value, std::string(figure.unit), !published});
  }
  return simulation;
}

std::vector<front::Source> sourcesOf(const Options& options) {
  std::vector<front::Source> sources;
  for (const std::string& file : options.files) {
    sources.push_back(isLProgram(file) ? driverOfL() : front::Source{file, readSource(file)});
  }
  return sources;
}

Run::Run(const Options& options, Signals* signals, Onlooker* onlooker)
    : options_(options), trace_(options.traceFile), report_(options.reportFile) {
  const auto onStart = [this, onlooker] {
    console_.share();
    if (onlooker != nullptr) {
      onlooker->greetCells();
    }
  };
  const auto watched = [&](cellrt::Network& network) -> cellrt::Network& {
    return onlooker != nullptr ? onlooker->interpose(network) : network;
  };
  if (options_.simulated) {
    options_.origin = cellrt::Simulator::epoch;
    simulator_.emplace(*options_.simulated, options_.shape, options_.seed, options_.faults,
                       onStart);
    session_.emplace(options_, console_, watched(simulator_->hostNetwork()), signals, onlooker);
    simulator_->attach(session_->node());
  } else {
    realCells_.emplace(
        options_.cluster ? startCluster(options_, console_, signals) : keepLocalCells(options_),
        options_.timeout, onStart);
    options_.origin = cellrt::systemTime();
    cellrt::Network& network = watched(*realCells_);
    if (options_.cluster) {
      realCells_->started();
    }
    session_.emplace(options_, console_, network, signals, onlooker);
  }
}

Run::~Run() {
  if (simulator_) {
    simulator_->detach();
  }
}

int Run::runFiles(std::span<const front::Source> sources) {
  if (session_->evaluate(sources)) {
    return finish(0);
  }
  // A program with a static error has no run to show.
  const bool rejected = session_->node().mainEnd().kind == cellrt::MainEnd::Kind::Returned;
  return rejected ? session_->finish(failureStatus) : finish(failureStatus);
}

int Run::finish(int status) {
  elapsed_ = session_->node().network().now() - options_.origin;
  status = session_->finish(status);
  if (options_.detail == cellrt::Detail::Nothing) {
    return status;
  }
  const RunRecord run = record();
  if (options_.stats) {
    console_.say(Console::Stream::Error, statistics(run));
  }
  if (trace_.wanted()) {
    trace_.write(traceEvents(run));
  }
  if (report_.wanted()) {
    report_.write(reportPage(run));
  }
  return status;
}

RunRecord Run::record() {
  cellrt::Cell& host = session_->node();
  RunRecord run{
      .program = options_.program(), .shape = options_.shape, .elapsed = elapsed_.count()};
  run.nodes.resize(run.shape.nodes());
  for (auto& [cell, recording] : host.ending().recordings()) {
    run.nodes.at(cell) = std::move(recording);
  }
  run.nodes.back() = host.meter().recorder()->take();

  std::vector<std::uint64_t> linkBytes;
  if (simulator_) {
    run.simulation = describeSimulation(options_);
    const std::span<const std::uint64_t> carried = simulator_->fabric().linkBytes();
    linkBytes.assign(carried.begin(), carried.end());
  } else {
    linkBytes = routeTraffic(run);
  }
  run.linkBytes.resize(run.shape.cells());
  for (std::size_t link = 0; link < linkBytes.size(); ++link) {
    run.linkBytes[link / cellrt::linksPerCell].at(link % cellrt::linksPerCell) = linkBytes[link];
  }
  run.sources = session_->frontend().texts();
  return run;
}

}  // namespace paraml::host
