#include "host/cluster/launches.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include "cellrt/system.hpp"
#include "host/cells/child.hpp"

namespace paraml::host {
namespace {

using namespace std::chrono_literals;
using cellrt::Time;
using Stream = Console::Stream;

constexpr std::string_view starting = "cannot start the launcher";
constexpr std::size_t longestLine = std::size_t{1} << 16U;
constexpr int readsAtOnce = 64;

/// How long a launcher has to end by itself, the same once a machine is lost, and after SIGTERM.
constexpr Time usualGrace = 5s;
constexpr Time shortGrace = 500ms;
constexpr Time lastGrace = 2s;

/// The end to read from, and the end to write to.
std::pair<Descriptor, Descriptor> makePipe() {
  int ends[2] = {-1, -1};
  const int result = pipe2(ends, O_CLOEXEC);
  return {Descriptor(result < 0 ? result : ends[0], starting), Descriptor(ends[1], starting)};
}

/// It has a session of its own, so that Ctrl-C and Ctrl-Z are for the host alone.
pid_t spawn(Launch& launch, std::vector<std::string> environment,
            const std::array<Descriptor, 3>& standard) {
  const std::vector<char*> words = pointersTo(launch.words);
  const std::vector<char*> variables = pointersTo(environment);
  auto [failure, complaint] = makePipe();
  const pid_t pid = fork();
  if (pid == 0) {
    setsid();
    for (const int signal : {launch.orphanSignal, SIGPIPE, SIGXFSZ}) {
      std::signal(signal, SIG_DFL);
    }
    prctl(PR_SET_PDEATHSIG, launch.orphanSignal);
    for (int number = 0; number < 3; ++number) {
      dup2(standard[number].get(), number);
    }
    execvpe(words[0], words.data(), variables.data());
    const int error = errno;
    _exit(write(complaint.get(), &error, sizeof error) > 0 ? 1 : 2);
  }
  if (pid < 0) {
    throwSystemError(starting);
  }
  complaint = {};
  if (int error = 0; ::read(failure.get(), &error, sizeof error) > 0) {
    reap(pid);
    throw std::system_error(error, std::generic_category(), "cannot run " + launch.words[0]);
  }
  return pid;
}

}  // namespace

bool Launches::Process::hasEnded() {
  if (pid != 0 && waitpid(pid, &status, WNOHANG) != 0) {
    pid = 0;
  }
  return pid == 0;
}

void Launches::Process::signal(int number) {
  if (!hasEnded()) {
    kill(pid, number);
  }
}

Launches::Launches(Console& console)
    : console_(console), anyOutput_(epoll_create1(EPOLL_CLOEXEC), starting) {}

Launches::~Launches() {
  bool ended = awaitEnds(grace_);
  stage_ = Stage::Killing;
  for (const int signal : {SIGTERM, SIGKILL}) {
    if (!ended) {
      std::ranges::for_each(processes_, [&](Process& process) { process.signal(signal); });
      ended = awaitEnds(lastGrace);
    }
  }
}

void Launches::start(Launch launch, const std::string& invitation) {
  Process& process = processes_.emplace_back(Process{std::move(launch)});
  const std::string assignment = fmt::format("{}=", invitationVariable);
  std::vector<std::string> environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (!std::string_view(*entry).starts_with(assignment)) {
      environment.emplace_back(*entry);
    }
  }
  auto [input, feed] = makePipe();
  if (process.launch.input) {
    writeAll(feed.get(), *process.launch.input + invitation + "\n", starting);
  } else {
    environment.push_back(assignment + invitation);
  }
  process.pid =
      spawn(process.launch, std::move(environment),
            {std::move(input), addPipe(process, Stream::Output), addPipe(process, Stream::Error)});
}

Descriptor Launches::addPipe(const Process& process, Stream stream) {
  auto [own, theirs] = makePipe();
  Pipe& pipe = pipes_.emplace_back(Pipe{std::move(own), &process, stream});
  epoll_event event{.events = EPOLLIN, .data = {.ptr = &pipe}};
  if (epoll_ctl(anyOutput_.get(), EPOLL_CTL_ADD, pipe.end.get(), &event) != 0) {
    throwSystemError(starting);
  }
  return std::move(theirs);
}

void Launches::showOutput() {
  epoll_event event{};
  int reads = 0;
  for (; reads < readsAtOnce && epoll_wait(anyOutput_.get(), &event, 1, 0) > 0; ++reads) {
    read(*static_cast<Pipe*>(event.data.ptr));
  }
  if (reads > 0) {
    console_.flush(false);
  }
}

void Launches::read(Pipe& pipe) {
  const bool open = readSome(pipe.end.get(), pipe.text, "cannot read the launcher's output");
  if (!open) {
    epoll_ctl(anyOutput_.get(), EPOLL_CTL_DEL, pipe.end.get(), nullptr);
  }
  const bool whole = !open || pipe.text.size() > longestLine;
  const std::string text =
      pipe.text.substr(0, whole ? pipe.text.size() : pipe.text.rfind('\n') + 1);
  pipe.text.erase(0, text.size());
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    show(pipe, line);
    rest.remove_prefix(line.size());
  }
}

void Launches::show(const Pipe& pipe, std::string_view line) {
  if (stage_ == Stage::Running) {
    console_.writeLines(pipe.stream, line);
  }
  if (stage_ != Stage::Starting) {
    return;
  }
  const std::string& machine = pipe.process->launch.machine;
  line = line.substr(0, line.find_last_not_of("\r\n") + 1);
  if (const std::size_t mark = line.find(failureMark); mark != std::string_view::npos) {
    const std::string_view named = line.substr(mark + failureMark.size());
    failure_ = failure_.value_or(Failure{machine.empty() ? std::string(named) : machine});
  } else {
    console_.writeLines(Stream::Error,
                        fmt::format("{}{}{}\n", machine, machine.empty() ? "" : ": ", line));
  }
}

std::optional<Launches::Failure> Launches::findFailure() {
  const auto ended = std::ranges::find_if(processes_, &Process::hasEnded);
  showOutput();
  if (failure_ || ended == processes_.end()) {
    return failure_;
  }
  return Failure{ended->launch.machine, fmt::format("{} ended with {}", ended->launch.words[0],
                                                    describeExit(ended->status))};
}

void Launches::noteStarted() {
  showOutput();
  stage_ = Stage::Running;
  grace_ = usualGrace;
}

void Launches::abandon(const std::string& machine) {
  for (Process& process : processes_) {
    if (process.launch.machine == machine) {
      process.signal(SIGTERM);
    } else if (process.launch.machine.empty()) {
      grace_ = shortGrace;
    }
  }
}

bool Launches::awaitEnds(Time limit) {
  const Time deadline = cellrt::systemTime() + limit;
  while (true) {
    const bool ended = std::ranges::all_of(processes_, &Process::hasEnded);
    try {
      showOutput();
    } catch (const std::system_error&) {
      stage_ = Stage::Killing;  // There is nowhere to show it.
    }
    if (ended || cellrt::systemTime() >= deadline) {
      return ended;
    }
    pollfd output{.fd = descriptor(), .events = POLLIN};
    cellrt::sleepUntil(cellrt::systemTime() + 2ms, {&output, 1});
  }
}

}  // namespace paraml::host
