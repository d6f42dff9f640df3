// Scopes. A process belongs to the innermost scope of its creator. Each node knows its own members
// of a scope, and the nodes to which it has sent others.
//
// Closing is a wave with an echo. It follows every `Spawn` down the same link, and so reaches
// every member. Until the echo has come back, a node stops the new members that arrive.
#pragma once

#include <boost/container/flat_set.hpp>
#include <unordered_map>

#include "cellrt/frames.hpp"
#include "cellrt/process.hpp"

namespace paraml::cellrt {

class Scopes {
 public:
  explicit Scopes(Cell& cell) : cell_(cell) {}

  void open(Process& process);

  /// Closes the innermost scope that the process opened. If some members have yet to stop, gives
  /// false, and wakes the process when it is to call again.
  bool close(Process& process);

  /// Closes all that the process has left open.
  void closeAll(Process& process);

  /// Puts what the main process creates from now on in a new scope, of which it is no member.
  void enter(Process& main);
  /// Ends that. The members are cancelled, or else go on in a scope that will never close.
  void exit(Process& main, bool cancel);

  /// The scope of what `creator` now starts on `cell`; 0 for none.
  Id extendTo(Process& creator, NodeId cell);

  bool isClosing(Id scope) const;
  bool anyClosing() const;
  void join(Process& process, Id scope);
  static void leave(Process& process) { process.Link<InScope>::unlink(); }

  void receive(NodeId from, const frame::CloseScope& close);
  void receive(NodeId from, const frame::ScopeClosed& closed);
  void receive(NodeId from, const frame::AdoptScope& adopt);

  /// Closes the scopes that a cell which has died had opened, and mends the waves of the others.
  void lose(NodeId cell);

  std::size_t size() const { return scopes_.size(); }

 private:
  /// Who is to hear that a scope has closed, and of which scope of its own.
  struct Echo {
    NodeId node = 0;
    Id scope = 0;
  };

  struct Scope {
    List<Process, InScope> members;
    boost::container::flat_set<NodeId> reached;
    boost::container::flat_set<NodeId> unanswered;  ///< Those of them whose echo is awaited
    std::size_t awaitedEchoes = 0;                  ///< Not 0 while it closes
    std::optional<Echo> echo;
    Waiters waiters;
  };

  void beginClosing(Id id);
  void settle(Id id);

  Cell& cell_;
  std::unordered_map<Id, Scope> scopes_;
  std::vector<Id> closing_;  ///< Those whose members here are being cancelled
};

}  // namespace paraml::cellrt
