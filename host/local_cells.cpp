#include "host/local_cells.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "cellrt/lane.hpp"
#include "cellrt/system.hpp"
#include "cellrt/zeromq_network.hpp"

namespace paraml::host {
namespace {

using cellrt::NodeId;
using cellrt::Time;

constexpr std::string_view starting = "cannot start the cells";

/// How often a host that is busy looks for dead cells.
constexpr Time checkInterval = std::chrono::milliseconds(50);

/// Every pair of nodes that talk takes descriptors, and the usual soft limit is low.
void raiseDescriptorLimit() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

/// A copy that is none of those that a cell inherits, so that those can be set in any order.
Descriptor aboveInherited(const Descriptor& descriptor) {
  return {fcntl(descriptor.get(), F_DUPFD_CLOEXEC, listenerDescriptor + 1), starting};
}

pid_t spawnCell(std::vector<std::string> words, const Descriptor& lifeline,
                const Descriptor& listener) {
  words.insert(words.begin(), "paraml");
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, lifeline.get(), lifelineDescriptor);
  posix_spawn_file_actions_adddup2(&files, listener.get(), listenerDescriptor);
  // Signals for the host's process group spare the cells, which then tidy up after it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, "/proc/self/exe", &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    errno = error;
    throwSystemError(starting);
  }
  return pid;
}

/// Waits for a child to exit, and says how it did.
std::string reap(pid_t pid) {
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFSIGNALED(status)) {
    return fmt::format("signal {}: {}", WTERMSIG(status), strsignal(WTERMSIG(status)));
  }
  return fmt::format("exit status {}", WEXITSTATUS(status));
}

}  // namespace

std::vector<cellrt::Location> onThisMachine(std::span<const pid_t> pids) {
  utsname system{};
  uname(&system);
  std::vector<cellrt::Location> locations;
  locations.reserve(pids.size());
  for (const pid_t pid : pids) {
    locations.push_back({system.nodename, pid});
  }
  return locations;
}

LocalCells::LocalCells(const Options& options, std::function<void()> onStart)
    : options_(options), onStart_(std::move(onStart)) {}

LocalCells::~LocalCells() {
  folder_.reset();
  std::vector<pid_t> living;
  for (NodeId cell = 0; cell < pids_.size(); ++cell) {
    if (lifelines_[cell].get() >= 0) {
      living.push_back(pids_[cell]);
    }
  }
  lifelines_.clear();
  network_.reset();
  std::ranges::for_each(living, reap);
}

void LocalCells::send(cellrt::Way way, std::span<const NodeId> to, std::string packet) {
  started().send(way, to, std::move(packet));
}

void LocalCells::deliver(Receiver& receiver) {
  if (network_) {
    network_->deliver(receiver);
    findDead(receiver);
  }
}

void LocalCells::wait(Receiver& receiver, std::optional<Time> deadline,
                      std::span<const pollfd> descriptors) {
  watched_.assign(descriptors.begin(), descriptors.end());
  if (!network_) {
    cellrt::sleepUntil(deadline, watched_);
    return;
  }
  watched_.push_back({.fd = anyLifeline_.get(), .events = POLLIN});
  network_->wait(receiver, deadline, watched_);
  findDead(receiver);
}

Time LocalCells::now() {
  return cellrt::systemTime();
}

cellrt::Location LocalCells::locate(NodeId cell) {
  return started().locate(cell);
}

void LocalCells::cut(NodeId cell) {
  started().cut(cell);
}

std::optional<cellrt::Location> LocalCells::replace(NodeId cell, cellrt::Incarnation next) {
  if (lifelines_.at(cell).get() >= 0) {
    kill(pids_[cell], SIGKILL);
    reap(pids_[cell]);
    lifelines_[cell] = {};
  }
  unlink(cellrt::socketPath(folder_->path(), cell).c_str());
  if (lane_) {
    lane_->clear(cell);
    lane_->bequeath();
  }
  std::optional<cellrt::Location> where;
  try {
    launch(cell, next);
    introduce(cell);
    where = onThisMachine({&pids_[cell], 1}).front();
  } catch (const std::system_error& error) {
    fmt::print(stderr, "paraml: cell {} cannot be replaced: {}\n", cell, error.code().message());
  }
  if (lane_) {
    lane_->stopBequeathing();
  }
  return where;
}

void LocalCells::rejoin(NodeId cell, cellrt::Incarnation incarnation,
                        const cellrt::Location& where) {
  started().rejoin(cell, incarnation, where);
}

cellrt::Network& LocalCells::started() {
  if (network_) {
    return *network_;
  }
  const cellrt::Shape shape = options_.shape;
  raiseDescriptorLimit();
  folder_.emplace(shape.nodes());
  anyLifeline_ = Descriptor(epoll_create1(EPOLL_CLOEXEC), starting);
  Descriptor listener(cellrt::listenAt(cellrt::socketPath(folder_->path(), shape.host())),
                      starting);
  if (options_.sharesMemory && shape.nodes() <= cellrt::LaneMemory::maxNodes) {
    lane_ = cellrt::LaneMemory::create(shape.nodes(), listenerDescriptor + 1);
  }
  pids_.resize(shape.cells());
  lifelines_.resize(shape.cells());
  for (NodeId cell = 0; cell < shape.cells(); ++cell) {
    launch(cell, 0);
  }
  for (NodeId cell = 0; cell < shape.cells(); ++cell) {
    introduce(cell);
  }
  network_ = cellrt::makeZeroMqNetwork(
      {shape, shape.host(), folder_->path(), listener.release(), onThisMachine(pids_)});
  if (lane_) {
    lane_->stopBequeathing();
    network_ = cellrt::addLane(std::move(network_), *lane_, shape.allNodes(), shape.host(), shape);
  }
  onStart_();
  return *network_;
}

void LocalCells::launch(NodeId cell, cellrt::Incarnation incarnation) {
  int ends[2] = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
  Descriptor own(ends[0], starting);
  const Descriptor theirs(ends[1], starting);
  const Descriptor listener(cellrt::listenAt(cellrt::socketPath(folder_->path(), cell)), starting);
  epoll_event event{.events = EPOLLIN | EPOLLONESHOT, .data = {.u32 = cell}};
  if (epoll_ctl(anyLifeline_.get(), EPOLL_CTL_ADD, own.get(), &event) != 0) {
    throwSystemError(starting);
  }
  const std::optional<int> lane = lane_ ? std::optional(lane_->descriptor()) : std::nullopt;
  pids_[cell] = spawnCell(cellCommandLine(options_, cell, incarnation, folder_->path(), lane),
                          aboveInherited(theirs), aboveInherited(listener));
  lifelines_[cell] = std::move(own);
}

void LocalCells::introduce(NodeId cell) {
  // A cell that is dead already is found like any other.
  ::send(lifelines_[cell].get(), pids_.data(), pids_.size() * sizeof(pid_t), MSG_NOSIGNAL);
}

void LocalCells::findDead(Receiver& receiver) {
  if (now() < nextCheck_) {
    return;
  }
  nextCheck_ = now() + checkInterval;
  epoll_event event{};
  while (epoll_wait(anyLifeline_.get(), &event, 1, 0) > 0) {
    const NodeId cell = event.data.u32;
    const std::string reason = reap(pids_[cell]);
    lifelines_[cell] = {};
    network_->deliver(receiver);
    receiver.lose(cell, reason);
  }
}

}  // namespace paraml::host
