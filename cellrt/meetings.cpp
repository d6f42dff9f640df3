#include "cellrt/meetings.hpp"

#include <bit>

#include "cellrt/cell.hpp"

namespace paraml::cellrt {
namespace {

/// Unit, a bool, or any other value that is 0 or 1.
bool isBit(const Parcel& value) {
  return !value.graph && !value.raw && value.scalar <= gc::Value::fromBool(true).bits();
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
  if (point.isLost()) {
    release(process, Outcome::died(point.home()));
    return;
  }
  const Way way{Way::Kind::Gather, isBit(value) ? 0 : value.size()};
  cell_.tellAll(way, {point.home()},
                frame::Arrive{point.id(), party, process.name->id(), std::move(value)});
}

void Meetings::receive(NodeId from, frame::Arrive& arrive) {
  auto& point = cell_.names().atHome<PointName>(arrive.point);
  if (arrive.party >= point.parties) {
    throw ProtocolError("a party that the meeting point does not have");
  }
  point.arrivals[arrive.party].push({from, arrive.process, std::move(arrive.value)});
  point.visitors.insert(from);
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
    }
  }
  for (Process& process : cell_.processes().all()) {
    const Process::Extras* extras = process.extrasIfAny();
    if (extras != nullptr && extras->awaitedPoint && extras->awaitedPoint->isLost()) {
      release(process, Outcome::died(cell));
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
  const Way way{Way::Kind::Scatter,
                guests.wide || !isBit(outcome.value) ? outcome.value.size() : 0};
  cell_.tellAll(
      way, std::move(nodes),
      frame::Met{ByNode<frame::Met::Guest>::of(guests.list), std::move(outcome), guests.point});
}

void Meetings::receive(const frame::Met& met) {
  met.guests.forNode(cell_.self(), [&](const frame::Met::Guest& guest) {
    const auto* name = cell_.names().find<ProcessName>(guest.process);
    if (name == nullptr || name->process == nullptr) {
      return;
    }
    const Held<PointName>& awaited = name->process->extras().awaitedPoint;
    if (awaited && awaited->id() == met.point) {
      release(*name->process, met.outcome);
    }
  });
}

}  // namespace paraml::cellrt
