// The lives of processes: their creation, their end, and who hears of it.
//
// A node learns of an end only from the process's home, and so after all the mail that the
// process sent it.
#pragma once

#include "cellrt/frames.hpp"
#include "cellrt/process.hpp"

namespace paraml::cellrt {

class Processes {
 public:
  explicit Processes(Cell& cell);
  ~Processes();

  /// Names a process and chooses its cell. `start` or `abandon` must follow.
  Held<ProcessName> reserve(Process& creator);
  /// The parcel is the form's argument or, with no form, the body.
  void start(Process& creator, ProcessName& name, FormName* form, Parcel parcel);
  void abandon(ProcessName& name);

  /// A process of the runtime's own, on this node. It has yet to be given work, and woken.
  Process& add(Process::Role role);

  /// Gives the process its fiber, or makes it wait for its form's image. If that is lost, the
  /// process is to end with `finishUnprepared`.
  bool prepare(Process& process);
  void finishUnprepared(Process& process);

  /// Ends a process whose fiber has returned or raised.
  void finish(Process& process, interp::Stop stop);

  void cancel(ProcessName& name);
  /// The running process is only marked, and must be cancelled again once it has stopped.
  void cancel(Process& process);
  /// Cancels all but the main process, and every one that is yet to arrive.
  void cancelAll();

  /// Undoes what a process has begun and will not complete.
  void unwind(Process& process);

  /// Sees to it that `state` moves on from Unknown, or that `outcome` is set after the end.
  void watch(ProcessName& name);
  void ask(ProcessName& name);

  /// Ends the processes of a cell that has died, and those that it named and did not start.
  void lose(NodeId cell);

  /// The name of a process of this node.
  ProcessName& atHome(Id process);

  /// At home, once nobody can ask any more.
  void reportIfUnasked(ProcessName& name);

  void receive(NodeId from, frame::Spawn& spawn);
  void receive(NodeId from, const frame::Watch& watch);
  void receive(const frame::Running& running);
  void receive(frame::Ended& ended);

  /// The oldest first.
  List<Process, InCell>& all() { return all_; }

  /// Leaves out the main process.
  std::size_t count() const { return count_; }

 private:
  Process& add(Held<ProcessName> name, Process::Role role,
               std::shared_ptr<const std::string> folder);
  void endIfUnborn(ProcessName& name);
  Outcome outcomeOf(Process& process, interp::Stop stop);
  void end(Process& process, Outcome outcome);
  void publish(ProcessName& name, Outcome outcome);
  void addWatcher(ProcessName& name, ProcessName::Watcher watcher);
  void tellEnd(ProcessName& name, ProcessName::Watcher watcher);
  void wakeWaiters(ProcessName& name);

  Cell& cell_;
  std::shared_ptr<const std::string> firstFolder_;
  List<Process, InCell> all_;  ///< Owns them
  /// In a simulation, failures are kept until the end, so that no collection times their report.
  std::vector<Held<ProcessName>> unasked_;
  std::size_t count_ = 0;
  bool closed_ = false;
};

}  // namespace paraml::cellrt
