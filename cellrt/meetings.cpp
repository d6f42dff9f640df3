#include "cellrt/meetings.hpp"

#include <bit>

#include "cellrt/cell.hpp"

namespace paraml::cellrt {
namespace {

/// Unit, a bool, or any other value that is 0 or 1.
bool isBit(const Parcel& value) {
  return !value.graph && !value.raw && value.scalar <= gc::Value::fromBool(true).bits();
}

/// The dead cell for which nobody can meet there any more, if any.
std::optional<NodeId> failureOf(const PointName& point) {
  return point.isLost() ? point.home() : point.brokenBy;
}

}  // namespace

Held<PointName> Meetings::create(std::uint64_t parties, std::optional<Parcel> combiner) {
  Held<PointName> point = cell_.names().createHere<PointName>();
  point->parties = parties;
  cell_.keepOutsideHeap(combiner ? combiner->size() : 0);
  point->combiner = std::move(combiner);
  return point;
}

void Meetings::arrive(Process& process, PointName& point, std::uint64_t party, Parcel value) {
  process.extras().awaitedPoint = &point;
  process.extras().meeting.reset();
  if (const std::optional<NodeId> dead = failureOf(point)) {
    release(process, Outcome::died(*dead));
    return;
  }
  const Id id = process.name->id();
  const bool isPlain = MeetingTree::isPlain(value);
  if (isPlain && tree_.gather(point, {party, {cell_.self(), id, value}})) {
    return;
  }
  const Way way{Way::Kind::Gather, isBit(value) ? 0 : value.size()};
  frame::Arrive arrive{point.id(), party, id, std::move(value), isPlain};
  if (cell_.options().simulated) {
    cell_.tellAll(way, {point.home()}, std::move(arrive));
  } else {
    cell_.tell(point.home(), std::move(arrive));
  }
}

void Meetings::receive(NodeId from, frame::Arrive& arrive) {
  admit(cell_.names().atHome<PointName>(arrive.point), arrive.party,
        {from, arrive.process, std::move(arrive.value), arrive.isPlain});
}

void Meetings::receive(frame::Gather& gather) {
  if (!gather.point || gather.point->kind() != NameKind::Point) {
    throw ProtocolError("arrivals at what is no meeting point");
  }
  auto& point = static_cast<PointName&>(*gather.point);
  if (point.home() != cell_.self() || point.isLost()) {
    tree_.gather(point, gather);
    return;
  }
  for (PointName::Passing& each : gather.arrivals) {
    admit(point, each.party, std::move(each.arrival));
  }
}

void Meetings::admit(PointName& point, std::uint64_t party, PointName::Arrival arrival) {
  if (party >= point.parties || arrival.node >= cell_.shape().nodes()) {
    throw ProtocolError("a party that the meeting point does not have");
  }
  point.visitors.insert(arrival.node);
  point.arrivals[party].push(std::move(arrival));
  if (point.brokenBy) {
    dismissAll(point);
  } else if (point.arrivals.size() == point.parties) {
    convene(point);
  }
}

void Meetings::lose(NodeId cell) {
  for (Name* name : cell_.names().all(NameKind::Point)) {
    auto& point = static_cast<PointName&>(*name);
    if (point.visitors.contains(cell) && !point.brokenBy) {
      point.brokenBy = cell;
      dismissAll(point);
      // Arrivals and answers may have been lost with it, in the tree.
      for (const NodeId node : point.visitors) {
        if (node != cell_.self() && cell_.roster().isAlive(node)) {
          cell_.post().send(node, frame::Broken{point.id(), cell});
        }
      }
    }
  }
  releaseWhereFailed();
}

void Meetings::receive(const frame::Broken& broken) {
  if (auto* point = cell_.names().find<PointName>(broken.point)) {
    point->brokenBy = broken.cell;
    releaseWhereFailed();
  }
}

void Meetings::releaseWhereFailed() {
  for (Process& process : cell_.processes().all()) {
    const Process::Extras* extras = process.extrasIfAny();
    if (extras == nullptr || !extras->awaitedPoint) {
      continue;
    }
    if (const std::optional<NodeId> dead = failureOf(*extras->awaitedPoint)) {
      release(process, Outcome::died(*dead));
    }
  }
}

/// Of a point that is broken.
void Meetings::dismissAll(PointName& point) {
  Guests guests{.point = point.id()};
  for (auto& [party, queue] : std::exchange(point.arrivals, {})) {
    while (!queue.empty()) {
      const PointName::Arrival arrival = queue.pop();
      guests.list.push_back({arrival.node, arrival.process});
    }
  }
  dismiss(std::move(guests), Outcome::died(point.brokenBy.value_or(0)));
}

void Meetings::release(Process& process, Outcome outcome) {
  process.extras().awaitedPoint.reset();
  process.extras().meeting = std::move(outcome);
  cell_.scheduler().wake(process);
}

void Meetings::convene(PointName& point) {
  Guests guests{.point = point.id()};
  auto launch = std::make_unique<Launch>();
  for (std::uint64_t party = 0; party < point.parties; ++party) {
    const auto queue = point.arrivals.find(party);
    PointName::Arrival arrival = queue->second.pop();
    if (queue->second.empty()) {
      point.arrivals.erase(queue);
    }
    guests.list.push_back({arrival.node, arrival.process});
    guests.wide = guests.wide || !isBit(arrival.value);
    guests.plain = guests.plain && arrival.isPlain;
    launch->arguments.push_back(std::move(arrival.value));
  }
  if (!point.combiner) {
    dismiss(std::move(guests), {.kind = Outcome::Kind::Returned});
    return;
  }
  Process& combiner = cell_.processes().add(Process::Role::Combiner);
  // On the simulated machine, a tree of cells shares this work, or else the S-net does it.
  const std::uint64_t steps = std::max<std::uint64_t>(1, point.parties - 1);
  combiner.extras().helpers = guests.wide ? steps / std::bit_width(steps) : 0;
  launch->body = *point.combiner;
  combiner.launch = std::move(launch);
  byCombiner_.emplace(combiner.name->id(), std::move(guests));
  cell_.scheduler().wake(combiner);
}

void Meetings::combined(Id combiner, Outcome outcome) {
  Guests guests = std::move(byCombiner_.at(combiner));
  byCombiner_.erase(combiner);
  dismiss(std::move(guests), std::move(outcome));
}

void Meetings::dismiss(Guests guests, Outcome outcome) {
  std::vector<NodeId> nodes;
  for (const frame::Met::Guest& guest : guests.list) {
    if (cell_.roster().isAlive(guest.node)) {
      nodes.push_back(guest.node);
    }
  }
  std::ranges::sort(nodes);
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  if (tree_.serves(nodes.size()) && guests.plain && outcome.kind == Outcome::Kind::Returned &&
      MeetingTree::isPlain(outcome.value)) {
    std::ranges::stable_sort(guests.list, {}, &frame::Met::Guest::node);
    receive(cell_.self(), frame::Scatter{guests.point, std::move(guests.list), outcome.value});
    return;
  }
  const Way way{Way::Kind::Scatter,
                guests.wide || !isBit(outcome.value) ? outcome.value.size() : 0};
  cell_.tellAll(
      way, std::move(nodes),
      frame::Met{ByNode<frame::Met::Guest>::of(guests.list), std::move(outcome), guests.point});
}

void Meetings::receive(NodeId from, const frame::Scatter& scatter) {
  const Outcome outcome{Outcome::Kind::Returned, scatter.value, {}};
  for (const frame::Met::Guest& guest : tree_.scatter(from, scatter)) {
    release(guest.process, scatter.point, outcome);
  }
}

void Meetings::receive(const frame::Met& met) {
  tree_.leave(met.point);
  met.guests.forNode(cell_.self(), [&](const frame::Met::Guest& guest) {
    release(guest.process, met.point, met.outcome);
  });
}

/// If the process is still there, and waits at that point.
void Meetings::release(Id process, Id point, const Outcome& outcome) {
  const auto* name = cell_.names().find<ProcessName>(process);
  if (name == nullptr || name->process == nullptr) {
    return;
  }
  const Held<PointName>& awaited = name->process->extras().awaitedPoint;
  if (awaited && awaited->id() == point) {
    release(*name->process, outcome);
  }
}

}  // namespace paraml::cellrt
