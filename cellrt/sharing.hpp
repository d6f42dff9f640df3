// Sharing recovery: which peers have which remembered graphs, and when those are forgotten.
//
// Sending a graph opens a *lease* between two nodes, under which either may refer to it. Either may
// end the lease: it stops referring to the graph and sends `EndLease`, and the other does the same.
// Invariant: a node keeps a graph until it has heard the end of every lease, so no reference
// misses.
#pragma once

#include <map>

#include "cellrt/wire.hpp"

namespace paraml::cellrt {

class Cell;

class Sharing final : public Referents {
 public:
  explicit Sharing(Cell& cell);

  /// Packs with references to remembered graphs, and remembers new ones. Throws as `Packer` does.
  Parcel pack(gc::Value value) { return pack(value, recall_); }

  /// Sends the nodes the graphs that they lack. Where the parcel needs only a little of those, it
  /// is packed again without them instead.
  void prepare(Way way, std::span<const NodeId> to, Parcel& parcel);

  std::shared_ptr<marshal::Remembered> referredTo(Id graph) override;

  void receive(NodeId from, const frame::Lease& lease);
  void receive(NodeId from, const frame::EndLease& end);

  /// Ends the leases with a cell that has died.
  void lose(NodeId cell);

  /// Between slices: forgets what the program has dropped, and what is beyond the budget.
  void trim();

 private:
  struct Lease {
    NodeId peer = 0;
    Id id = 0;
    bool received = false;
    bool ending = false;
  };

  struct Entry {
    std::shared_ptr<marshal::Remembered> graph;
    std::vector<Lease> leases;
    std::uint64_t lastUse = 0;
  };

  Parcel pack(gc::Value value, const marshal::Recall& recall);
  std::vector<NodeId> lacking(std::span<const NodeId> nodes,
                              const marshal::Remembered& graph) const;
  marshal::Graphs missing(std::span<const NodeId> nodes, const Parcel& parcel) const;
  void lend(Way way, std::span<const NodeId> to, const std::shared_ptr<marshal::Remembered>& graph);
  Entry& use(const std::shared_ptr<marshal::Remembered>& graph);
  void forget(Id graph);

  Cell& cell_;
  marshal::Recall recall_;
  std::map<Id, Entry> entries_;
  std::size_t listedBytes_ = 0;
  std::uint64_t clock_ = 0;  ///< Orders the uses
};

}  // namespace paraml::cellrt
