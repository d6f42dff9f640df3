// All the cells of a run in the host's OS process, as a discrete-event simulation.
//
// Each node has a clock, which its fuel advances. The node with the earliest clock takes one step,
// in which it sees the packets that have arrived by then. The host is stepped by its owner, as in a
// real run; the others run while it asks its network for news.
//
// Invariant: chores, whose number and time depend on collections, move no clock, wake no node and
// draw on no chance.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <functional>
#include <queue>
#include <set>

#include "cellrt/cell.hpp"
#include "cellrt/simulator/chance.hpp"
#include "cellrt/simulator/fabric.hpp"
#include "cellrt/simulator/faults.hpp"

namespace paraml::cellrt {

class Simulator {
 public:
  /// Every clock starts at 1992-01-01 00:00 UTC.
  static constexpr Time epoch = std::chrono::seconds(694'224'000);

  /// `onStart` is called when the host first sends, which makes the cells. So many `faults` each
  /// kill a cell.
  Simulator(const MachineModel& model, Shape shape, std::uint64_t seed, std::uint64_t faults,
            std::function<void()> onStart);
  ~Simulator();

  Network& hostNetwork();

  /// Between these two calls, the cells share the host's machine and options.
  void attach(Cell& host);
  void detach();

  /// Null before the cells have started.
  Cell* cell(NodeId number);
  const Fabric& fabric() const { return fabric_; }

 private:
  class Node;

  template <class Event>
  using Queue = std::priority_queue<Event, std::vector<Event>, std::greater<>>;

  struct Turn {
    Time time;
    std::uint64_t rank = 0;
    NodeId node = 0;
    std::uint64_t serial = 0;  ///< Only a node's latest turn counts
    auto operator<=>(const Turn&) const = default;
  };

  /// A packet: at its sender until `time`, or at a receiver from then on.
  struct Transit {
    struct Content {
      NodeId from = 0;
      Way way;
      boost::container::small_vector<NodeId, 1> to;
      std::string bytes;
    };

    Time time;
    std::uint64_t serial = 0;
    std::shared_ptr<const Content> content;

    bool operator>(const Transit& other) const {
      return std::pair(time, serial) > std::pair(other.time, other.serial);
    }
  };

  void startCells();
  void depart(const Transit& packet);
  void arrive(const Transit& packet, NodeId to, Time time);

  void schedule(Node& node);
  void giveTurn(Node& node, Time time);
  void step(Node& node);

  /// Runs the cells until the host's turn, and gives true. If the host waits for `descriptors`,
  /// this may give false sooner.
  bool advance(std::optional<std::span<const pollfd>> descriptors);
  std::optional<Time> nextEvent();

  void kill(Node& node);
  void revive(Node& node, Incarnation incarnation);

  enum class Outside : std::uint8_t { Nothing, WokeCell, WokeHost };
  Outside attendOutside(std::optional<Time> next, std::span<const pollfd> hostDescriptors);

  Shape shape_;
  Fabric fabric_;
  Chance chance_;
  Faults faults_;
  std::function<void()> onStart_;
  std::vector<std::unique_ptr<Node>> nodes_;
  std::vector<std::unique_ptr<Cell>> cells_;  ///< Null while one is dead
  std::vector<NodeId> unreported_;            ///< Dead cells of which the host has yet to hear

  Time now_ = epoch;
  std::uint64_t serial_ = 0;
  std::uint64_t steps_ = 0;
  Queue<Turn> turns_;
  Queue<Transit> departures_;
  boost::unordered_flat_map<std::uint32_t, Time> lastArrivals_;  ///< By sender and receiver

  std::set<NodeId> watchers_;  ///< The cells on which a process waits for a descriptor
  /// While anything waits for one: how far real time must be ahead of virtual time.
  std::optional<Time> pace_;
};

}  // namespace paraml::cellrt
