// All that a cell knows of the world outside it: the other nodes, and the time.
//
// Packets from one node to another arrive once, whole and in the order given, whichever way
// they take. Giving one never blocks.
#pragma once

#include <poll.h>

#include <chrono>
#include <cstdint>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "marshal/bytes.hpp"

namespace paraml::cellrt {

/// A node is a cell or the host. Cells are numbered from 0, and the host comes after the last.
using NodeId = std::uint32_t;

/// Counts the cells that have had one number before this one.
using Incarnation = std::uint32_t;

/// Since the Unix epoch.
using Time = std::chrono::nanoseconds;

struct Shape {
  static constexpr std::uint32_t maxCells = 0xFFFE;

  std::uint32_t rows = 1;
  std::uint32_t columns = 1;

  NodeId cells() const { return rows * columns; }
  NodeId host() const { return cells(); }
  NodeId nodes() const { return cells() + 1; }

  std::vector<NodeId> allNodes() const {
    std::vector<NodeId> all(nodes());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
};

/// What a packet is for, by which a machine chooses among its networks.
struct Way {
  enum class Kind : std::uint8_t {
    Direct,
    Broadcast,  ///< For any number of nodes; also code and the images of forms
    Gather,     ///< An arrival at a meeting
    Scatter,    ///< The answer that ends a meeting
    Chores,     ///< What a collection has released; it may come late, and is not counted
  };

  Kind kind = Kind::Direct;
  std::size_t valueBytes = 0;  ///< Of a meeting's value; 0 if that is at most one bit
  bool isCode = false;         ///< A code unit

  bool isMeeting() const { return kind == Kind::Gather || kind == Kind::Scatter; }
  /// The value, and the name of the meeting point.
  std::size_t treeBytes() const { return valueBytes + sizeof(std::uint64_t); }
};

/// Point to point between cells; broadcasts and all to or from the host; synchronisation.
enum class Net : std::uint8_t { T, B, S };
constexpr std::size_t netCount = 3;

inline Net netOf(Way way, const Shape& shape, NodeId from, NodeId to) {
  if (way.isMeeting()) {
    return way.valueBytes == 0 ? Net::S : Net::T;
  }
  const bool betweenCells = from != shape.host() && to != shape.host();
  return way.kind == Way::Kind::Direct && betweenCells ? Net::T : Net::B;
}

/// Where a cell runs.
struct Location {
  std::string machine;
  std::int64_t pid = 0;
};

class Network {
 public:
  class Receiver {
   public:
    virtual void receive(NodeId from, std::string_view packet) = 0;
    virtual void receiveBlock(NodeId from, marshal::SharedBlock block) = 0;

    /// Only on the host: the cell has died, is frozen or is cut off.
    virtual void lose(NodeId cell, const std::string& reason) = 0;

   protected:
    ~Receiver() = default;
  };

  virtual ~Network() = default;

  virtual void send(Way way, std::span<const NodeId> to, std::string packet) = 0;

  /// A large encoding may go as a block, which keeps its place among the packets and is not copied
  /// on its way if that can be helped. It is best written into one from `makeBlock`.
  virtual bool carriesBlocks() { return false; }
  virtual void sendBlock(std::span<const NodeId> /*to*/, const marshal::SharedBlock& /*block*/) {}
  virtual marshal::SharedBlock makeBlock(std::size_t size) { return marshal::Block::plain(size); }

  /// Whether sending the node a block costs next to nothing.
  virtual bool isNear(NodeId /*node*/) { return false; }

  /// Hands over a bounded number of the packets that have arrived, without waiting.
  virtual void deliver(Receiver& receiver) = 0;

  /// Returns once there is something to deliver, the deadline has come or a descriptor is ready,
  /// and perhaps sooner. Hands over what it finds.
  virtual void wait(Receiver& receiver, std::optional<Time> deadline,
                    std::span<const pollfd> descriptors) = 0;

  virtual Time now() = 0;

  /// What a process may spend before the next has its turn, and a cell before it looks for news.
  virtual std::int64_t sliceFuel() { return 500'000; }

  /// Only for a simulated clock: moves it by fuel that so many processors have shared, and gives
  /// how long the node has worked.
  virtual void spend(std::int64_t /*fuel*/, std::int64_t /*helpers*/) {}
  virtual Time busyTime() { return {}; }

  virtual Location locate(NodeId cell) = 0;

  /// The cell is lost. Nothing more from it is delivered, and what is or will be on its way to it
  /// is dropped. May be called while a packet is being delivered.
  virtual void cut(NodeId /*cell*/) {}

  /// Only on the host, once every node has cut the cell: starts another in its place. Gives where
  /// that runs, or nothing if there can be none.
  virtual std::optional<Location> replace(NodeId /*cell*/, Incarnation /*next*/) { return {}; }

  /// Opens a fresh link to the replacement of a cell that has been cut. Every node does so before
  /// the replacement sends it anything. A replacement cuts and rejoins in turn those that are not
  /// in their first incarnation, before it sends to them.
  virtual void rejoin(NodeId /*cell*/, Incarnation /*incarnation*/, const Location& /*where*/) {}
};

}  // namespace paraml::cellrt
