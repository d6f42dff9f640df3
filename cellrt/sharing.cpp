#include "cellrt/sharing.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include "cellrt/cell.hpp"
#include "marshal/catalogue.hpp"

namespace paraml::cellrt {

using marshal::Graphs;
using marshal::Remembered;

Sharing::Sharing(Cell& cell) : cell_(cell), recall_{.largestNew = cell.options().sharingBytes} {}

Parcel Sharing::pack(gc::Value value, const marshal::Recall& recall) {
  Parcel parcel = cell_.packer().pack(value, &recall);
  if (parcel.graph && parcel.graph->references) {
    ++clock_;
    for (const std::shared_ptr<Remembered>& graph : parcel.graph->references->fresh) {
      graph->id = cell_.names().freshId();
      listedBytes_ += graph->cost();
      cell_.keepOutsideHeap(graph->bytes.size());
      use(graph);
    }
  }
  return parcel;
}

void Sharing::prepare(Way way, std::span<const NodeId> to, Parcel& parcel) {
  Graphs needed = missing(to, parcel);
  if (needed != parcel.graph->references->fresh && !needed.empty()) {
    std::size_t neededBytes = 0;
    for (const std::shared_ptr<Remembered>& graph : needed) {
      neededBytes += graph->bytes.size();
    }
    const gc::Value value = cell_.packer().unpack(parcel);
    marshal::Recall recall{
        .admits = [&](const Remembered& graph) { return lacking(to, graph).empty(); }};
    if (2 * pack(value, recall).size() < neededBytes) {
      recall.largestNew = recall_.largestNew;
      parcel = pack(value, recall);
      needed = missing(to, parcel);
    }
  }
  ++clock_;
  for (const std::shared_ptr<Remembered>& graph : needed) {
    lend(way, lacking(to, *graph), graph);
  }
  if (parcel.graph->references) {
    for (const std::shared_ptr<Remembered>& graph : parcel.graph->references->graphs) {
      use(graph);
    }
  }
}

std::vector<NodeId> Sharing::lacking(std::span<const NodeId> nodes, const Remembered& graph) const {
  std::vector<NodeId> others(nodes.begin(), nodes.end());
  if (const auto found = entries_.find(graph.id); found != entries_.end()) {
    std::erase_if(others, [&](NodeId node) {
      return std::ranges::any_of(found->second.leases, [&](const Lease& lease) {
        return lease.peer == node && !lease.ending;
      });
    });
  }
  return others;
}

/// The graphs that some of the nodes would need and lack, each after its bases.
Graphs Sharing::missing(std::span<const NodeId> nodes, const Parcel& parcel) const {
  Graphs needed;
  boost::unordered_flat_set<Id> seen;
  const auto add = [&](const auto& again, const Graphs& graphs) -> void {
    for (const std::shared_ptr<Remembered>& graph : graphs) {
      if (seen.insert(graph->id).second && !lacking(nodes, *graph).empty()) {
        again(again, graph->bases);
        needed.push_back(graph);
      }
    }
  };
  if (parcel.graph->references) {
    add(add, parcel.graph->references->graphs);
  }
  return needed;
}

void Sharing::lend(Way way, std::span<const NodeId> to, const std::shared_ptr<Remembered>& graph) {
  frame::Lease lease{.lease = cell_.names().freshId(),
                     .graph = graph->id,
                     .heapBytes = graph->heapBytes,
                     .objectCount = graph->objectCount,
                     .bytes = graph->bytes};
  for (const std::shared_ptr<Remembered>& base : graph->bases) {
    lease.bases.push_back(base->id);
  }
  Entry& entry = use(graph);
  for (const NodeId node : to) {
    entry.leases.push_back({.peer = node, .id = lease.lease});
  }
  cell_.post().sendUnits(to, graph->units);
  cell_.post().sendAll(way, to, std::move(lease));
}

/// Lists a graph and its bases, and makes them the last to be forgotten.
Sharing::Entry& Sharing::use(const std::shared_ptr<Remembered>& graph) {
  Entry& entry = entries_.try_emplace(graph->id, Entry{.graph = graph}).first->second;
  if (std::exchange(entry.lastUse, clock_) == clock_) {
    return entry;
  }
  for (const std::shared_ptr<Remembered>& base : entry.graph->bases) {
    use(base);
  }
  if (entry.graph->listing == 0) {
    cell_.packer().catalogue().list(*entry.graph);
    listedBytes_ += entry.graph->cost();
  }
  return entry;
}

std::shared_ptr<Remembered> Sharing::referredTo(Id graph) {
  const auto found = entries_.find(graph);
  if (found == entries_.end()) {
    throw ProtocolError("a reference to a graph that is not remembered");
  }
  if (found->second.graph->listing != 0) {
    ++clock_;
    use(found->second.graph);
  }
  return found->second.graph;
}

void Sharing::receive(NodeId from, const frame::Lease& lease) {
  // If the graph has come before, by any way, this one is dropped for the objects that are here.
  const auto graph = std::make_shared<Remembered>();
  graph->id = lease.graph;
  graph->heapBytes = lease.heapBytes;
  graph->objectCount = lease.objectCount;
  graph->bytes = lease.bytes;
  for (const Id base : lease.bases) {
    graph->bases.push_back(referredTo(base));
  }
  ++clock_;
  use(graph).leases.push_back({.peer = from, .id = lease.lease, .received = true});
}

void Sharing::receive(NodeId from, const frame::EndLease& end) {
  const auto found = entries_.find(end.graph);
  if (found == entries_.end()) {
    throw ProtocolError("the end of a lease that never began");
  }
  std::vector<Lease>& leases = found->second.leases;
  std::erase_if(leases, [&](const Lease& lease) {
    const bool ends = lease.peer == from && lease.id == end.lease;
    if (ends && !lease.ending) {
      cell_.post().send(from, end);
    }
    return ends;
  });
  if (leases.empty()) {
    forget(end.graph);
  }
}

void Sharing::lose(NodeId cell) {
  std::vector<Id> unleased;
  for (auto& [id, entry] : entries_) {
    const auto withCell = [&](const Lease& lease) { return lease.peer == cell; };
    if (std::erase_if(entry.leases, withCell) > 0 && entry.leases.empty()) {
      unleased.push_back(id);
    }
  }
  for (const Id graph : unleased) {
    forget(graph);
  }
}

/// Unlists a graph and those that are built on it, and ends their leases.
void Sharing::forget(Id graph) {
  const auto found = entries_.find(graph);
  if (found == entries_.end()) {
    return;
  }
  Entry& entry = found->second;
  std::vector<Id> dependents;
  if (entry.graph->listing != 0) {
    cell_.packer().catalogue().unlist(*entry.graph);
    listedBytes_ -= entry.graph->cost();
    for (const auto& [id, other] : entries_) {
      if (std::ranges::count(other.graph->bases, graph, &Remembered::id) > 0) {
        dependents.push_back(id);
      }
    }
  }
  for (Lease& lease : entry.leases) {
    if (!std::exchange(lease.ending, true)) {
      cell_.post().send(lease.peer, frame::EndLease{.lease = lease.id, .graph = graph});
    }
  }
  if (entry.leases.empty()) {
    entries_.erase(found);
  }
  for (const Id dependent : dependents) {
    forget(dependent);
  }
}

void Sharing::trim() {
  if (entries_.empty()) {
    return;
  }
  for (const Id graph : std::exchange(cell_.packer().catalogue().disused(), {})) {
    // A receiver keeps a graph for as long as its sender does. Collections must not show in a
    // simulation.
    const auto found = entries_.find(graph);
    if (!cell_.options().simulated && found != entries_.end() &&
        std::ranges::none_of(found->second.leases, &Lease::received)) {
      forget(graph);
    }
  }
  while (listedBytes_ > recall_.largestNew) {
    const auto oldest = std::ranges::min_element(entries_, {}, [](const auto& each) {
      return each.second.graph->listing != 0 ? each.second.lastUse : UINT64_MAX;
    });
    forget(oldest->first);
  }
}

}  // namespace paraml::cellrt
