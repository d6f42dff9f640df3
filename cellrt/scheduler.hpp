// Which of a cell's processes can run, and what the others wait for.
//
// Waking a process forgets all that it waited for. It looks again, and waits anew if it must.
#pragma once

#include <map>

#include "cellrt/process.hpp"

namespace paraml::cellrt {

class Scheduler {
 public:
  void wake(Process& process);
  void wakeAll(Waiters& waiters);

  /// Takes a process that is not running out of the queue, and out of all its waits.
  void remove(Process& process);

  static void wakeWith(Process& process, Waiters& waiters);
  void wakeAt(Process& process, Time time);
  void wakeWhenReady(Process& process, int descriptor, short events);

  static bool isQueued(const Process& process) { return process.Link<InQueue>::is_linked(); }
  bool hasReady() const { return !ready_.empty(); }
  /// Whether any process can run, or may be woken by a timer or a descriptor.
  bool hasLife() const;
  std::size_t runnable() const { return readyCount_ + (running_ != nullptr ? 1 : 0); }
  Process* running() const { return running_; }

  /// Makes the first in the queue the running process.
  Process& begin();

  enum class Next : std::uint8_t {
    Waits,      ///< Unless it was woken while it ran
    Continues,  ///< Before any other
    Queues,
  };
  void finish(Next next);

  std::optional<Time> nextTimer() const;
  void fireTimers(Time now);

  bool watchesDescriptors() const { return !descriptors_.empty(); }
  /// Those for which processes wait.
  std::vector<pollfd> descriptors();
  void pollDescriptors();

 private:
  struct Earlier {
    bool operator()(const Process& one, const Process& other) const {
      return one.deadline < other.deadline;
    }
  };

  static void forgetWaits(Process& process);

  List<Process, InQueue> ready_;
  std::size_t readyCount_ = 0;
  Process* running_ = nullptr;
  boost::intrusive::multiset<Process, boost::intrusive::compare<Earlier>,
                             boost::intrusive::constant_time_size<false>>
      timers_;
  std::map<std::pair<int, short>, Waiters> descriptors_;
};

}  // namespace paraml::cellrt
