#include <fcntl.h>
#include <sys/prctl.h>

#include <csignal>
#include <thread>

#include "cellrt/cell.hpp"
#include "cellrt/lane.hpp"
#include "host/cells/lifeline.hpp"
#include "host/cells/socket_folder.hpp"
#include "host/commands.hpp"
#include "host/debug/cell_side.hpp"
#include "host/gc_stats.hpp"

namespace paraml::host {
namespace {

[[noreturn]] void followHost(const Options& options) {
  removeSocketFolder(options.socketFolder, options.shape.nodes());
  _exit(0);
}

/// On a thread of its own, so that nothing the cell computes can keep it alive, or make it seem
/// frozen.
void watchLifeline(const Options& options) {
  std::thread([&options] {
    while (receiveBeat(lifelineDescriptor)) {
      sendNote(lifelineDescriptor, {});
    }
    followHost(options);
  }).detach();
}

void keepFromChildren(int descriptor) {
  if (fcntl(descriptor, F_SETFD, FD_CLOEXEC) != 0) {
    throw std::runtime_error("a cell can only be started by paraml itself");
  }
}

std::unique_ptr<cellrt::Network> join(const Options& options, const Briefing& briefing) {
  const Directory& directory = briefing.directory;
  cellrt::ZeroMqOptions sockets{options.shape,      options.self,        options.socketFolder,
                                listenerDescriptor, directory.locations, briefing.incarnation};
  // The directory is that of the run's start, and so has another pid for a replacement.
  sockets.locations.at(options.self).pid = getpid();
  if (!directory.endpoints.empty()) {
    keepFromChildren(tcpListenerDescriptor);
    sockets.tcp = {
        directory.key, tcpListenerDescriptor, directory.endpoints, directory.timeout,
        [](const cellrt::Complaint& complaint) { sendNote(lifelineDescriptor, {complaint}); }};
  }
  std::unique_ptr<cellrt::Network> network = cellrt::makeZeroMqNetwork(std::move(sockets));
  if (briefing.laneMembers.empty()) {
    return network;
  }
  return cellrt::addLane(std::move(network),
                         cellrt::LaneMemory::inherit(briefing.laneMembers.size(), briefing.lane),
                         briefing.laneMembers, options.self, options.shape);
}

cellrt::CellOptions cellOptionsOf(const Options& options, const Briefing& briefing) {
  cellrt::CellOptions cell = options.cellOptions(options.self);
  cell.incarnation = briefing.incarnation;
  cell.origin = briefing.directory.origin;
  // Even if this machine lacks the folder: a relative path must not come to mean another file.
  cell.folder = briefing.directory.folder;
  if (!briefing.directory.endpoints.empty()) {
    cell.machine = briefing.directory.locations.at(options.self).machine;
  }
  return cell;
}

}  // namespace

void runCell(const Options& options) {
  keepFromChildren(lifelineDescriptor);
  keepFromChildren(listenerDescriptor);
  prctl(PR_SET_NAME, "paraml");
  // The cell is not in the terminal's foreground, where writing might stop it.
  signal(SIGTTOU, SIG_IGN);
  // If it is stopped when the host dies, it must wake up to follow.
  prctl(PR_SET_PDEATHSIG, SIGCONT);
  const std::optional<Briefing> briefing = receiveBriefing(lifelineDescriptor);
  if (!briefing) {
    followHost(options);
  }
  watchLifeline(options);

  interp::PrimitiveTable primitives;
  cellrt::addPrimitives(primitives);
  interp::MachineOptions machineOptions = options.machineOptions();
  std::optional<debug::CellSide> debugger;
  if (options.servesDebugger) {
    machineOptions.inspector = &debugger.emplace().inspector();
    debug::Agent::addPrimitives(primitives);
  }
  interp::Machine machine(machineOptions, std::move(primitives));
  const std::unique_ptr<cellrt::Network> network = join(options, *briefing);
  cellrt::Cell cell(cellOptionsOf(options, *briefing), machine,
                    debugger ? debugger->interpose(*network) : *network);
  if (debugger) {
    debugger->attach(cell);
  }

  const std::string name = fmt::format("cell {}", options.self);
  if (options.gcStats) {
    cell.ending().onLastWords(
        [&] { fmt::print(stderr, "{}", describeCollections(name, machine.heap().statistics())); });
  }
  try {
    while (true) {
      cell.step();
      cell.wait();
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "paraml: {}: {}\n", name, error.what());
    _exit(failureStatus);
  }
}

}  // namespace paraml::host
