#include "host/cells/crew.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/utsname.h>

#include <csignal>

#include "cellrt/pulse.hpp"
#include "host/cells/child.hpp"

namespace paraml::host {
namespace {

using cellrt::NodeId;

constexpr std::string_view starting = "cannot start the cells";

bool hasHungUp(const Descriptor& lifeline) {
  pollfd state{.fd = lifeline.get(), .events = POLLRDHUP};
  return poll(&state, 1, 0) > 0;
}

/// `inherited` become the descriptors from `lifelineDescriptor` on.
pid_t spawnCell(std::vector<std::string> words, std::span<const int> inherited) {
  // The copies are none of those that a cell inherits, so those can be set in any order.
  std::vector<Descriptor> copies;
  for (const int descriptor : inherited) {
    copies.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, firstOtherDescriptor), starting);
  }
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  int target = lifelineDescriptor;
  for (const Descriptor& copy : copies) {
    posix_spawn_file_actions_adddup2(&files, copy.get(), target++);
  }
  // Signals for the host's process group spare the cells, which then tidy up after it.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, "/proc/self/exe", &files, &attributes, pointersTo(words).data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) {
    errno = error;
    throwSystemError(starting);
  }
  return pid;
}

}  // namespace

std::string thisMachine() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

void secureDescriptors(const cellrt::Shape& shape, bool usesTcp) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  // For each peer: a connection each way and a DEALER; then a bell and a lifeline, or a monitor's
  // two sockets and a launcher's two pipes. ZeroMQ would wait in silence for one that it lacks.
  const rlim_t needed = usesTcp ? 48 + (8 * shape.nodes()) : 20 + (5 * shape.nodes());
  if (limit.rlim_max < needed) {
    throw std::runtime_error(
        fmt::format("{}: too few file descriptors; {} are needed, but the limit (ulimit -n) is {}",
                    starting, needed, limit.rlim_max));
  }
}

std::string Crew::Member::kill() {
  if (lifeline.get() < 0) {
    return "";
  }
  // It must not see its lifeline close, or it would remove the sockets of the others.
  ::kill(pid, SIGKILL);
  std::string end = reap(pid);
  lifeline = {};
  return end;
}

Crew::Crew(CrewPlan plan, std::vector<Descriptor> tcpListeners)
    : plan_(std::move(plan)),
      tcpListeners_(std::move(tcpListeners)),
      folder_(plan_.shape.nodes()),
      anyLifeline_(epoll_create1(EPOLL_CLOEXEC), starting),
      members_(plan_.cells) {
  const NodeId places = plan_.cells + (tcpListeners_.empty() ? 1 : 0);
  if (plan_.sharesMemory && places > 1 && places <= cellrt::LaneMemory::maxNodes) {
    lane_ = cellrt::LaneMemory::create(places, firstOtherDescriptor);
    briefing_.lane = lane_->descriptor();
    briefing_.laneMembers.resize(places);
    std::iota(briefing_.laneMembers.begin(), briefing_.laneMembers.end(), plan_.firstCell);
  }
  for (NodeId place = 0; place < plan_.cells; ++place) {
    launch(place, 0);
  }
  if (lane_) {
    lane_->stopBequeathing();
  }
}

Crew::~Crew() {
  // They then die all at once, and not each as it is waited for.
  for (const Member& member : members_) {
    if (member.lifeline.get() >= 0) {
      kill(member.pid, SIGKILL);
    }
  }
}

std::vector<pid_t> Crew::pids() const {
  std::vector<pid_t> pids;
  std::ranges::transform(members_, std::back_inserter(pids), &Member::pid);
  return pids;
}

void Crew::brief(Directory directory) {
  briefing_.directory = std::move(directory);
  for (const Member& member : members_) {
    briefMember(member);
  }
}

void Crew::beat() {
  const std::int64_t patience = cellrt::Pulse(plan_.timeout).patience();
  for (NodeId place = 0; place < plan_.cells; ++place) {
    Member& member = members_[place];
    if (member.lifeline.get() < 0) {
      continue;
    }
    readNotes(member);
    if (member.silentBeats++ < patience) {
      sendBeat(member.lifeline.get());
    } else {
      member.kill();
      lose(place,
           fmt::format("frozen for {:g} s", std::chrono::duration<double>(plan_.timeout).count()));
    }
  }
}

std::vector<Loss> Crew::takeLosses() {
  epoll_event event{};
  while (epoll_wait(anyLifeline_.get(), &event, 1, 0) > 0) {
    Member& member = members_[event.data.u32];
    // A child that is between fork and exec may keep a closed lifeline in the set for a moment.
    if (member.lifeline.get() >= 0 && hasHungUp(member.lifeline)) {
      lose(event.data.u32, member.kill());
    }
  }
  return std::exchange(losses_, {});
}

std::optional<pid_t> Crew::replace(NodeId cell, cellrt::Incarnation next) {
  const NodeId place = cell - plan_.firstCell;
  Member& member = members_.at(place);
  member.kill();
  std::erase_if(losses_, [&](const Loss& loss) { return loss.cell == cell; });
  std::optional<pid_t> pid;
  try {
    unlink(cellrt::socketPath(folder(), cell).c_str());
    if (lane_) {
      lane_->clear(place);
      lane_->bequeath();
    }
    launch(place, next);
    briefMember(member);
    pid = member.pid;
  } catch (const std::system_error& error) {
    fmt::print(stderr, "paraml: cell {} is not replaced: {}\n", cell, error.what());
  }
  if (lane_) {
    lane_->stopBequeathing();
  }
  return pid;
}

void Crew::launch(NodeId place, cellrt::Incarnation incarnation) {
  const NodeId cell = plan_.firstCell + place;
  int ends[2] = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
  Descriptor own(ends[0], starting);
  const Descriptor theirs(ends[1], starting);
  const Descriptor listener(cellrt::listenAt(cellrt::socketPath(folder(), cell)), starting);
  // Notes wake nobody: they are read at the next beat.
  epoll_event event{.events = EPOLLRDHUP | EPOLLONESHOT, .data = {.u32 = place}};
  if (epoll_ctl(anyLifeline_.get(), EPOLL_CTL_ADD, own.get(), &event) != 0) {
    throwSystemError(starting);
  }
  std::vector<int> inherited{theirs.get(), listener.get()};
  if (!tcpListeners_.empty()) {
    inherited.push_back(tcpListeners_.at(place).get());
  }
  std::vector<std::string> words{"paraml", "cell", fmt::format("--self={}", cell),
                                 "--sockets=" + folder()};
  words.insert(words.end(), plan_.words.begin(), plan_.words.end());

  Member& member = members_[place];
  member.pid = spawnCell(std::move(words), inherited);
  member.lifeline = std::move(own);
  member.incarnation = incarnation;
  member.silentBeats = 0;
}

void Crew::briefMember(const Member& member) {
  briefing_.incarnation = member.incarnation;
  sendBriefing(member.lifeline.get(), briefing_);
}

void Crew::readNotes(Member& member) {
  while (const std::optional<Note> note = receiveNote(member.lifeline.get())) {
    member.silentBeats = 0;
    if (note->complaint) {
      complaints_.push_back(*note->complaint);
    }
  }
}

void Crew::lose(NodeId place, std::string reason) {
  losses_.push_back({plan_.firstCell + place, members_[place].incarnation, std::move(reason)});
}

}  // namespace paraml::host
