// The primitives of stdlib/basis/system/child.sml: other programs, run as children of this one.
#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <optional>
#include <vector>

#include "interp/basis/descriptor_supply.hpp"
#include "interp/basis/file.hpp"
#include "interp/basis/groups.hpp"
#include "interp/basis/path.hpp"

namespace paraml::interp::basis {
namespace {

/// Closed when it goes out of scope, unless released.
class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  int number() const { return number_; }
  int release() { return std::exchange(number_, -1); }

  void reset(int number = -1) {
    if (number_ >= 0) {
      close(number_);
    }
    number_ = number;
  }

 private:
  int number_ = -1;
};

struct Pipe {
  Descriptor reading;
  Descriptor writing;

  Int open(gc::Heap& heap) {
    std::array ends{-1, -1};
    const Int result = noteDescriptor(heap, pipe2(ends.data(), O_CLOEXEC) == 0 ? ends[1] : -1);
    reading.reset(ends[0]);
    writing.reset(ends[1]);
    return result;
  }
};

/// Children that ML dropped while they ran. Like them, the list belongs to the OS process; it is
/// never destroyed, for a Child may outlast it otherwise.
std::vector<pid_t>& abandoned() {
  static auto* ids = new std::vector<pid_t>();
  return *ids;
}

void reapAbandoned() {
  std::erase_if(abandoned(), [](pid_t id) { return waitpid(id, nullptr, WNOHANG) != 0; });
}

/// A child runs on if ML drops it, or if the process that waits for it is cancelled.
class Child final : public gc::External {
 public:
  explicit Child(pid_t id) : id_(id) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() override {
    if (!status_ && waitpid(id_, nullptr, WNOHANG) == 0) {
      abandoned().push_back(id_);
    }
  }

  std::string describe() const override { return "a running command"; }

  /// Gives the exit code and the signal that ended the child, one of them 0.
  Value wait(PrimitiveCall& call) {
    if (const Int result = status_ ? 0 : collect(call); result < 0) {
      return outcome::failure(result);
    }
    const int status = status_.value_or(0);
    return call.heap->makeRecord({Value::fromInt(WIFEXITED(status) ? WEXITSTATUS(status) : 0),
                                  Value::fromInt(WIFSIGNALED(status) ? WTERMSIG(status) : 0)});
  }

  /// Once the child is reaped, its id may be another's.
  Int signal(int number) const { return status_ ? -ESRCH : outcome::of(kill(id_, number)); }

 private:
  Int collect(PrimitiveCall& call) {
    int status = 0;
    const Int ended = outcome::of(waitpid(id_, &status, WNOHANG));
    if (ended > 0) {
      status_ = status;
      ending_.reset();
    }
    if (ended != 0) {
      return ended;
    }
    if (ending_.number() < 0) {
      ending_.reset(static_cast<int>(syscall(SYS_pidfd_open, id_, 0)));
    }
    if (ending_.number() < 0) {
      // Descriptors have run out, or the kernel is old.
      call.world->wakeAt(call.world->now() + std::chrono::milliseconds(2));
    } else {
      call.world->wakeWhenReadable(ending_.number());
    }
    call.park();
    return outcome::again;
  }

  pid_t id_;
  std::optional<int> status_;  ///< As waitpid gave it
  Descriptor ending_;          ///< Readable once the child has ended
};

/// An ML list of strings, as exec takes them.
class Strings {
 public:
  explicit Strings(Value list) {
    forEachItem(list, [&](Value item) { texts_.emplace_back(item.text()); });
    for (std::string& text : texts_) {
      pointers_.push_back(text.data());
    }
    pointers_.push_back(nullptr);
  }
  Strings(const Strings&) = delete;
  Strings& operator=(const Strings&) = delete;

  char* const* pointers() const { return pointers_.data(); }

  bool holdZero() const {
    return std::ranges::any_of(
        texts_, [](const std::string& text) { return text.find('\0') != std::string::npos; });
  }

 private:
  std::vector<std::string> texts_;
  std::vector<char*> pointers_;
};

/// How a child starts: in a folder, and with none of the runtime's blocked signals.
class Launch {
 public:
  explicit Launch(const std::string& folder) {
    posix_spawn_file_actions_init(&actions_);
    posix_spawn_file_actions_addchdir_np(&actions_, folder.c_str());

    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_init(&attributes_);
    posix_spawnattr_setsigmask(&attributes_, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes_, &signals);
    posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  }
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;

  ~Launch() {
    posix_spawnattr_destroy(&attributes_);
    posix_spawn_file_actions_destroy(&actions_);
  }

  void redirect(int standard, int to) { posix_spawn_file_actions_adddup2(&actions_, to, standard); }

  /// Gives a Child. `environment` is an option, whose NONE passes on that of this program.
  Value start(PrimitiveCall& call, std::string_view program, Value arguments, Value environment) {
    const Strings words(arguments);
    const Strings variables(environment == none ? none : environment.field(0));
    if (words.holdZero() || variables.holdZero()) {
      return outcome::failure(-EINVAL);
    }
    reapAbandoned();
    pid_t id = 0;
    const int error =
        posix_spawn(&id, systemPath(call, program).c_str(), &actions_, &attributes_,
                    words.pointers(), environment == none ? environ : variables.pointers());
    return error == 0 ? call.heap->makeExternal(std::make_unique<Child>(id))
                      : outcome::failure(-error);
  }

 private:
  posix_spawn_file_actions_t actions_{};
  posix_spawnattr_t attributes_{};
};

Value start(PrimitiveCall& call, std::string_view program, Value arguments) {
  Launch launch(call.world->workingFolder());
  if (!call.world->hasStandardInput()) {
    launch.redirect(STDIN_FILENO, File::emptyInput().descriptor());
  }
  return launch.start(call, program, arguments, none);
}

Value makeFile(PrimitiveCall& call, Descriptor& end, std::string name, Access access) {
  fcntl(end.number(), F_SETFL, O_NONBLOCK);
  return call.heap->makeExternal(std::make_unique<File>(end.release(), std::move(name), access));
}

/// Gives the Child, a File that reads its standard output, and one that writes its standard input.
Value startPiped(PrimitiveCall& call, std::string_view program, Value arguments,
                 Value environment) {
  Pipe input;
  Pipe output;
  for (Pipe* pipe : {&input, &output}) {
    if (const Int result = pipe->open(*call.heap); result < 0) {
      return outcome::failure(result);
    }
  }
  Launch launch(call.world->workingFolder());
  launch.redirect(STDIN_FILENO, input.reading.number());
  launch.redirect(STDOUT_FILENO, output.writing.number());
  const Value child = launch.start(call, program, arguments, environment);
  if (child.isImmediate()) {
    return child;
  }
  const std::string name(program);
  return call.heap->makeRecord(
      {child, makeFile(call, output.reading, "<output of " + name + ">", Access::Read),
       makeFile(call, input.writing, "<input of " + name + ">", Access::Write)});
}

Child& childOf(PrimitiveCall& call, Value child) {
  call.charge(systemCallFuel);
  return static_cast<Child&>(gc::Heap::externalOf(child));
}

Value waitFor(PrimitiveCall& call, Value child) {
  return childOf(call, child).wait(call);
}

Int sendSignal(PrimitiveCall& call, Value child, int number) {
  return childOf(call, child).signal(number);
}

}  // namespace

void addChildPrimitives(PrimitiveTable& table) {
  table["child_start"] = adapt<start>;
  table["child_start_piped"] = adapt<startPiped>;
  table["child_wait"] = adapt<waitFor>;
  table["child_signal"] = adapt<sendSignal>;
}

}  // namespace paraml::interp::basis
