// Where new processes go. Each node decides alone, by the load that every packet reports, to
// which it adds the processes that it has placed since.
#pragma once

#include "cellrt/frames.hpp"

namespace paraml::cellrt {

class Placement {
 public:
  Placement(Shape shape, NodeId self) : cells_(shape.cells()), self_(self), last_(self) {}

  /// The cell with the fewest runnable processes, and then the fewest of any kind. Equals take
  /// turns, but none is preferred to this cell, whose load is `own`. A dead cell is chosen only if
  /// all are.
  NodeId choose(Load own);

  void placed(NodeId cell) {
    ++loads_[cell].runnable;
    ++loads_[cell].processes;
  }

  void setAlive(NodeId cell, bool alive) {
    loads_.erase(cell);
    if (alive) {
      dead_.erase(cell);
    } else {
      dead_.insert(cell);
    }
  }

  void heard(NodeId node, Load load) {
    if (node < cells_ && load != Load::unknown()) {
      loads_[node] = load;
    }
  }

 private:
  Load loadOf(NodeId cell) const {
    if (dead_.contains(cell)) {
      return Load::unknown();
    }
    const auto found = loads_.find(cell);
    return found != loads_.end() ? found->second : Load{};
  }

  NodeId cells_;
  NodeId self_;
  NodeId last_;
  boost::unordered_flat_map<NodeId, Load> loads_;
  boost::container::flat_set<NodeId> dead_;
};

}  // namespace paraml::cellrt
