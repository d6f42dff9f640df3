#include "cellrt/meeting_tree.hpp"

#include "cellrt/cell.hpp"

namespace paraml::cellrt {
namespace {

using Guest = frame::Met::Guest;

constexpr std::size_t fanOut = 8;

/// One more level costs as much as some twenty more packets at the home, on either transport.
constexpr std::size_t mostServedFlat = 32;

/// A meeting that takes longer gains little from a tree.
constexpr Time patience = std::chrono::milliseconds(2);

/// Guests, sorted by node, as a span for each node.
std::vector<std::span<const Guest>> byNode(std::span<const Guest> guests) {
  std::vector<std::span<const Guest>> spans;
  while (!guests.empty()) {
    const auto next = std::ranges::find_if(
        guests, [&](const Guest& guest) { return guest.node != guests.front().node; });
    spans.emplace_back(guests.begin(), next);
    guests = {next, guests.end()};
  }
  return spans;
}

}  // namespace

bool MeetingTree::isPlain(const Parcel& value) {
  const Parcel::Graph* graph = value.graph.get();
  return graph == nullptr || (graph->units.empty() && graph->names.empty() && !graph->references &&
                              !graph->bytes.block());
}

bool MeetingTree::serves(std::size_t nodes) const {
  // The simulator models the trees of its own machine.
  return nodes > mostServedFlat && !cell_.options().simulated;
}

bool MeetingTree::gather(PointName& point, frame::Gather::Arrival arrival) {
  if (!point.branch || point.branch->parties == 0) {
    return false;
  }
  point.branch->arrivals.push_back(std::move(arrival));
  passUpIfComplete(point);
  return true;
}

void MeetingTree::gather(PointName& point, frame::Gather& gathered) {
  if (!point.branch) {
    point.branch = std::make_unique<PointName::Branch>(PointName::Branch{.parent = point.home()});
  }
  std::ranges::move(gathered.arrivals, std::back_inserter(point.branch->arrivals));
  passUpIfComplete(point);
}

void MeetingTree::passUpIfComplete(PointName& point) {
  PointName::Branch& branch = *point.branch;
  if (branch.passed + branch.arrivals.size() >= branch.parties) {
    passUp(point);
  } else if (!std::exchange(branch.isListed, true)) {
    gathering_.emplace_back(&point);
    due_ = due_.value_or(cell_.network().now() + patience);
  }
}

void MeetingTree::passUp(PointName& point) {
  PointName::Branch& branch = *point.branch;
  if (branch.arrivals.empty() || point.isLost() || point.brokenBy) {
    return;
  }
  // Parents may form a cycle while some nodes have yet to hear of a newer tree. So a node passes
  // arrivals to its parent only once for each meeting, and after that to the home.
  const bool toParent = branch.passed == 0 && cell_.roster().isAlive(branch.parent);
  branch.passed += branch.arrivals.size();
  cell_.post().send(toParent ? branch.parent : point.home(),
                    frame::Gather{&point, std::exchange(branch.arrivals, {})});
}

void MeetingTree::leave(Id point) {
  auto* name = cell_.names().find<PointName>(point);
  if (name != nullptr && name->branch) {
    name->branch->parent = name->home();
    name->branch->parties = 0;
  }
}

void MeetingTree::flush() {
  due_.reset();
  for (const Held<PointName>& point : std::exchange(gathering_, {})) {
    point->branch->isListed = false;
    passUp(*point);
  }
}

std::vector<Guest> MeetingTree::scatter(NodeId parent, const frame::Scatter& answer) {
  std::vector<Guest> here;
  std::vector<Guest> others;
  for (const Guest& guest : answer.guests) {
    (guest.node == cell_.self() ? here : others).push_back(guest);
  }
  const std::vector<std::span<const Guest>> nodes = byNode(others);
  const std::size_t children = std::min(fanOut, nodes.size());
  for (std::size_t child = 0; child < children; ++child) {
    const std::span<const Guest> first = nodes[child * nodes.size() / children];
    const std::span<const Guest> last = nodes[((child + 1) * nodes.size() / children) - 1];
    if (first.front().node >= cell_.shape().nodes()) {
      throw ProtocolError("a guest from no node");
    }
    if (cell_.roster().isAlive(first.front().node)) {
      cell_.post().send(first.front().node,
                        frame::Scatter{answer.point, {first.begin(), last.end()}, answer.value});
    }
  }

  auto* point = cell_.names().find<PointName>(answer.point);
  if (point != nullptr && point->home() != cell_.self()) {
    if (!point->branch) {
      point->branch = std::make_unique<PointName::Branch>();
    }
    point->branch->parent = parent;
    point->branch->parties = answer.guests.size();
    point->branch->passed = 0;
  }
  return here;
}

}  // namespace paraml::cellrt
