// Broadcast trees. A block for many nodes that are not near leaves its origin only a few times:
// each node that gets it serves those near itself, and halves the rest between itself and another.
//
// The origin tells each receiver directly to `Expect` the block, and that keeps its place in the
// order: the receiver puts off all that follows from the origin until the block has come. Packets
// that pass a block on go aside, and are never put off, so no two relays can wait for each other.
// The origin keeps the block until all have it, and sends it itself if any cell is lost.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "cellrt/frames.hpp"

namespace paraml::cellrt {

class Cell;

class Relay {
 public:
  explicit Relay(Cell& cell) : cell_(cell) {}

  /// Sends the block to those of the nodes that a tree serves best, and gives the others.
  std::vector<NodeId> send(std::span<const NodeId> to, const marshal::SharedBlock& block);

  /// Keeps a packet, with the block ahead of it, and gives true, if its sender's are being put off.
  bool putsOff(NodeId from, std::string_view packet, marshal::SharedBlock& block);

  void receive(NodeId from, const frame::Expect& expect);
  void receive(const frame::Pass& pass);
  void receive(NodeId from, const frame::Passed& passed);

  /// Once the packet at hand has been read: hands over those that need wait no longer.
  void resume(Network::Receiver& receiver);

  void lose(NodeId cell);

 private:
  struct Sent {
    marshal::SharedBlock block;
    std::set<NodeId> lacking;
  };

  struct Waiting {
    std::string packet;
    marshal::SharedBlock block;
  };

  /// What comes from one origin. The ids of its relays rise.
  struct Stream {
    Id awaited = 0;
    Id latestTaken = 0;
    std::map<Id, marshal::SharedBlock> arrived;
    std::deque<Waiting> waiting;
  };

  void spread(Id relay, const marshal::SharedBlock& block, std::vector<NodeId> to);
  void pass(Id relay, const marshal::SharedBlock& block, NodeId to, std::vector<NodeId> rest);

  Cell& cell_;
  std::map<Id, Sent> sent_;
  std::map<NodeId, Stream> streams_;
  std::vector<NodeId> due_;  ///< Origins whose awaited block may have come
  bool resuming_ = false;
};

}  // namespace paraml::cellrt
