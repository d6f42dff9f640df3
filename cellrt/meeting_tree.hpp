// The tree by which a meeting of many real nodes is gathered and answered.
//
// The answer to a meeting goes down a tree of the nodes that came, and teaches each its parent and
// how many parties are at or below it. At the next meeting a node passes their arrivals up
// together, when it has them all. Parties may move, so it also does so once they have waited a
// while.
//
// Only plain data takes the tree: a large value, or one with names or code, goes straight to the
// home. The values are combined at the home either way, so the route never shows in a result.
#pragma once

#include "cellrt/frames.hpp"

namespace paraml::cellrt {

class Cell;

class MeetingTree {
 public:
  explicit MeetingTree(Cell& cell) : cell_(cell) {}

  /// Whether any node can pass on a value that was packed here.
  static bool isPlain(const Parcel& value);

  /// Gives false if this node has no place in a tree of the point's.
  bool gather(PointName& point, frame::Gather::Arrival arrival);
  /// At a node other than the home.
  void gather(PointName& point, frame::Gather& gathered);

  /// Whether an answer to so many nodes is better sent by `scatter`.
  bool serves(std::size_t nodes) const;
  /// Passes the answer on to the nodes of the guests, and gives those guests that are here.
  std::vector<frame::Met::Guest> scatter(NodeId parent, const frame::Scatter& answer);

  /// An answer has come that did not take the tree, so the next arrivals do not either.
  void leave(Id point);

  std::optional<Time> due() const { return due_; }
  /// Passes up all that has been gathered.
  void flush();

 private:
  void passUpIfComplete(PointName& point);
  void passUp(PointName& point);

  Cell& cell_;
  std::vector<Held<PointName>> gathering_;
  std::optional<Time> due_;
};

}  // namespace paraml::cellrt
