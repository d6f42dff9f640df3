#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <csignal>
#include <thread>

#include "cellrt/cell.hpp"
#include "cellrt/lane.hpp"
#include "cellrt/zeromq_network.hpp"
#include "host/commands.hpp"
#include "host/gc_stats.hpp"
#include "host/local_cells.hpp"

namespace paraml::host {
namespace {

[[noreturn]] void followHost(const Options& options) {
  removeSocketFolder(options.socketFolder, options.shape.nodes());
  _exit(0);
}

std::vector<pid_t> readPids(const Options& options) {
  std::vector<pid_t> pids(options.shape.cells());
  const auto bytes = static_cast<ssize_t>(pids.size() * sizeof(pid_t));
  if (recv(lifelineDescriptor, pids.data(), bytes, MSG_WAITALL) != bytes) {
    followHost(options);
  }
  return pids;
}

/// On a thread of its own, so that nothing the cell computes can keep it alive.
void watchLifeline(const Options& options) {
  std::thread([&options] {
    char byte = 0;
    while (read(lifelineDescriptor, &byte, 1) < 0 && errno == EINTR) {
    }
    followHost(options);
  }).detach();
}

}  // namespace

void runCell(const Options& options) {
  if (fcntl(lifelineDescriptor, F_SETFD, FD_CLOEXEC) != 0 ||
      fcntl(listenerDescriptor, F_SETFD, FD_CLOEXEC) != 0) {
    throw std::runtime_error("a cell can only be started by paraml itself");
  }
  prctl(PR_SET_NAME, "paraml");
  // The cell is not in the terminal's foreground, where writing might stop it.
  signal(SIGTTOU, SIG_IGN);

  interp::PrimitiveTable primitives;
  cellrt::addPrimitives(primitives);
  interp::Machine machine(options.machineOptions(), std::move(primitives));
  const std::vector<pid_t> pids = readPids(options);
  watchLifeline(options);
  std::unique_ptr<cellrt::Network> network =
      cellrt::makeZeroMqNetwork({options.shape, options.self, options.socketFolder,
                                 listenerDescriptor, onThisMachine(pids), options.incarnation});
  if (options.lane) {
    const auto memory = cellrt::LaneMemory::inherit(options.shape.nodes(), *options.lane);
    network = cellrt::addLane(std::move(network), memory, options.shape.allNodes(), options.self,
                              options.shape);
  }
  cellrt::Cell cell(options.cellOptions(options.self), machine, *network);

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
