// Which cells are alive. The host decides, and tells all the others.
//
//   Alive -> Lost -> Joining -> Alive, in the next incarnation
//                 -> Gone, if there can be no replacement
//
// The host takes a cell to its next state only when every node has heard of the present one. So no
// node still listens to the lost cell when its replacement starts, and every node has a link to
// the replacement before any sends to it.
#pragma once

#include <map>
#include <set>

#include "cellrt/frames.hpp"
#include "cellrt/process.hpp"

namespace paraml::cellrt {

class Roster {
 public:
  explicit Roster(Cell& cell) : cell_(cell) {}

  /// The host always is.
  bool isAlive(NodeId node) const;
  std::vector<NodeId> aliveCells() const;
  /// Dead, and never to be replaced.
  bool isGone(NodeId cell) const;

  /// Whether no cell is on its way from one state to another.
  bool settled() const;

  /// If no cell is alive but one soon will be, gives true, and wakes the process at the next news.
  bool awaitAnyCell(Process& process);

  /// On the host, from its network.
  void lose(NodeId cell, const std::string& reason);
  /// On the host: the latest deaths, as sentences.
  const std::vector<std::string>& deaths() const { return deaths_; }

  void receive(NodeId from, const frame::News& news);
  void receive(NodeId from, const frame::Heard& heard);

 private:
  using State = frame::News::State;

  struct Entry {
    frame::News news;
    // Only on the host.
    std::set<NodeId> unaware;
    unsigned failedStarts = 0;  ///< Since it was last alive
  };

  /// Alive, or joining.
  bool isLinked(NodeId cell) const;
  void apply(const frame::News& news);
  void unlink(NodeId cell, Incarnation incarnation);
  void announce(const frame::News& news);
  void advance(NodeId cell);
  void replace(NodeId cell);

  Cell& cell_;
  std::map<NodeId, Entry> entries_;  ///< Of the cells that have ever been lost
  Waiters waiters_;
  std::vector<std::string> deaths_;
};

}  // namespace paraml::cellrt
