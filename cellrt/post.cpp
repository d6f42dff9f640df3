#include "cellrt/post.hpp"

#include <algorithm>
#include <numeric>

#include "cellrt/cell.hpp"

namespace paraml::cellrt {
namespace {

/// A process that waits no longer than this is in the midst of an exchange, and counts as work.
constexpr Time idleDelay = std::chrono::milliseconds(10);

/// Of chores. A simulated cell sends them at once, since waking for them would show.
constexpr Time choreDelay = std::chrono::milliseconds(5);

}  // namespace

Post::Post(Cell& cell) : cell_(cell), names_(cell.names()) {}

void Post::flush() {
  for (const NodeId node : batched_) {
    peer(node).inBatched = false;
    flush(node);
  }
  batched_.clear();
}

void Post::sendAside(NodeId to, frame::Pass pass) {
  const Load mark = Load::aside();
  std::string packet(reinterpret_cast<const char*>(&mark), sizeof mark);
  append(packet, pass, 1, true);
  dispatch({}, {&to, 1}, {.block = pass.bytes.block()});
  dispatch({Way::Kind::Chores}, {&to, 1}, {.packet = std::move(packet)});
}

void Post::flushChores() {
  for (const NodeId node : withChores_) {
    flush(node);
    transmit({Way::Kind::Chores}, {&node, 1}, std::exchange(peer(node).chores, {}));
  }
  withChores_.clear();
  choresDue_.reset();
}

void Post::seemBusyTo(NodeId peer) {
  Peer& misled = this->peer(peer);
  misled.thinksBusy = true;
  if (!std::exchange(misled.inMisled, true)) {
    misled_.push_back(peer);
  }
}

void Post::noteActivity(bool ran, bool idle) {
  if (!idle || misled_.empty()) {
    idleDue_.reset();
  } else if (ran || !idleDue_) {
    idleDue_ = cell_.network().now() + idleDelay;
  } else if (*idleDue_ <= cell_.network().now()) {
    announceIdle();
  }
}

void Post::announceIdle() {
  idleDue_.reset();
  for (const NodeId node : misled_) {
    peer(node).inMisled = false;
    if (peer(node).thinksBusy) {
      batchFor(node);
    }
  }
  misled_.clear();
}

void Post::receive(NodeId from, const frame::Code& code) {
  interp::CodeStore& store = cell_.machine().code();
  const interp::LoadedUnit* unit = store.find(code.id);
  if (unit == nullptr) {
    unit = &store.load(marshal::decodeUnit(code.bytes));
  }
  markHasUnit(from, *unit);
}

void Post::forget(NodeId node) {
  peer(node) = {};
  for (std::vector<NodeId>* nodes : {&batched_, &withChores_, &misled_}) {
    std::erase(*nodes, node);
  }
  for (HeldCargo& held : held_) {
    std::erase(held.to, node);
  }
  std::erase_if(held_, [](const HeldCargo& held) { return held.to.empty(); });
}

PacketCounts Post::packetCounts() const {
  PacketCounts all;
  for (const auto& [node, known] : peers_) {
    if (cell_.roster().isAlive(node)) {
      all += {known->packetsSent, known->arrivals.packets};
    }
  }
  return all;
}

void Post::releaseHeld(std::uint64_t mark) {
  while (!held_.empty() && held_.front().mark <= mark) {
    HeldCargo& held = held_.front();
    handOver(held.way, held.to, std::move(held.cargo));
    held_.pop_front();
  }
}

std::string Post::emptyPacket() {
  // Room for the load, which is filled in at the last moment, and for a frame or two.
  constexpr std::size_t usualBytes = 240;
  std::string packet;
  packet.reserve(usualBytes);
  packet.resize(sizeof(Load));
  return packet;
}

Post::Peer& Post::findPeer(NodeId node) {
  std::unique_ptr<Peer>& known = peers_[node];
  if (!known) {
    known = std::make_unique<Peer>();
  }
  latestPeer_ = {node, known.get()};
  return *known;
}

std::string& Post::batchFor(NodeId to) {
  Peer& receiver = peer(to);
  if (receiver.batch.empty()) {
    receiver.batch = emptyPacket();
    if (!std::exchange(receiver.inBatched, true)) {
      batched_.push_back(to);
    }
  }
  return receiver.batch;
}

std::string& Post::choresFor(NodeId to) {
  Peer& receiver = peer(to);
  if (receiver.chores.empty()) {
    receiver.chores = emptyPacket();
    withChores_.push_back(to);
    choresDue_ = choresDue_.value_or(
        cell_.options().simulated ? Time::zero() : cell_.network().now() + choreDelay);
  }
  return receiver.chores;
}

void Post::prepareParcel(Way way, std::span<const NodeId> to, Parcel& parcel) {
  if (parcel.graph->references) {
    cell_.sharing().prepare(way, to, parcel);
  }
  sendUnits(to, parcel.graph->units);
}

bool Post::sendAhead(Way way, std::span<const NodeId> to, const marshal::SharedBlock& block) {
  if (!cell_.network().carriesBlocks()) {
    return false;
  }
  for (const NodeId node : to) {
    flush(node);
  }
  traffic_.sentBytes += block->size() * to.size();
  const std::vector<NodeId> direct = cell_.relay().send(to, block);
  if (!direct.empty()) {
    dispatch(way, direct, {.block = block});
  }
  return true;
}

/// All code comes from the host's compiler. On the simulated B-net, every cell hears it at once.
void Post::sendUnits(std::span<const NodeId> to, const Units& units) {
  if (units.empty() || (cell_.options().simulated && !cell_.isHost())) {
    return;
  }
  if (!cell_.options().simulated) {
    for (const NodeId& node : to) {
      if (node != cell_.shape().host()) {
        sendUnitsAlike({&node, 1}, units);
      }
    }
    return;
  }
  if (everyCell_.empty()) {
    everyCell_.resize(cell_.shape().cells());
    std::iota(everyCell_.begin(), everyCell_.end(), 0);
  }
  sendUnitsAlike(everyCell_, units);
}

/// For cells that all have the same units.
void Post::sendUnitsAlike(std::span<const NodeId> to, const Units& units) {
  Units missing;
  const auto need = [&](const interp::LoadedUnit* unit) {
    if (markHasUnit(to[0], *unit)) {
      missing.push_back(unit);
    }
  };
  std::ranges::for_each(units, need);
  for (std::size_t next = 0; next < missing.size(); ++next) {  // NOLINT: the list grows
    std::ranges::for_each(missing[next]->imports, need);
  }
  std::ranges::sort(missing, {}, &interp::LoadedUnit::number);
  for (const interp::LoadedUnit* unit : missing) {
    const std::string bytes = marshal::encodeUnit(unit->unit);
    sendAll({.kind = Way::Kind::Broadcast, .isCode = true}, to, frame::Code{unit->unit.id, bytes});
  }
}

/// Gives true if that is news.
bool Post::markHasUnit(NodeId node, const interp::LoadedUnit& unit) {
  std::vector<bool>& hasUnit = peer(node).hasUnit;
  if (unit.number >= hasUnit.size()) {
    hasUnit.resize(unit.number + 1);
  }
  const bool had = hasUnit[unit.number];
  hasUnit[unit.number] = true;
  return !had;
}

void Post::flush(NodeId to) {
  std::string& batch = peer(to).batch;
  if (!batch.empty()) {
    transmit({}, {&to, 1}, std::exchange(batch, {}));
  }
}

void Post::transmit(Way way, std::span<const NodeId> to, std::string packet) {
  const bool chores = way.kind == Way::Kind::Chores;
  const Load load = chores ? Load::unknown() : cell_.load();
  std::memcpy(packet.data(), &load, sizeof load);
  for (const NodeId node : chores ? to.first(0) : to) {
    Peer& receiver = peer(node);
    ++receiver.packetsSent;
    if (load.runnable > 0) {
      seemBusyTo(node);
    } else {
      receiver.thinksBusy = false;
    }
  }
  dispatch(way, to, {.packet = std::move(packet)});
}

void Post::dispatch(Way way, std::span<const NodeId> to, Cargo cargo) {
  const std::optional<std::uint64_t> mark = cell_.output().unacknowledged();
  const NodeId host = cell_.shape().host();
  if (!mark || (to.size() == 1 && to[0] == host)) {
    handOver(way, to, std::move(cargo));
    return;
  }
  std::vector<NodeId> cells(to.begin(), to.end());
  if (std::erase(cells, host) > 0) {
    handOver(way, {&host, 1}, cargo);
  }
  held_.push_back({*mark, way, std::move(cells), std::move(cargo)});
}

void Post::handOver(Way way, std::span<const NodeId> to, Cargo cargo) {
  const auto send = [&] {
    if (cargo.block) {
      cell_.network().sendBlock(to, cargo.block);
    } else {
      cell_.network().send(way, to, std::move(cargo.packet));
    }
  };
  Recorder* recorder = cell_.meter().recorder();
  if (recorder == nullptr || way.kind == Way::Kind::Chores) {
    send();
    return;
  }
  // The simulated machine's trees carry a meeting's value, and not its list of guests.
  const bool byTree = cell_.options().simulated && way.isMeeting();
  const std::size_t bytes = cargo.block ? cargo.block->size() : cargo.packet.size();
  recorder->sent(netOf(way, cell_.shape(), cell_.self(), to[0]), to,
                 byTree ? way.treeBytes() : bytes);
  const auto outer =
      recorder->switchTo(recorder->task().value_or(Recorder::Task{Activity::Marshalling}));
  send();
  recorder->switchTo(outer);
}

}  // namespace paraml::cellrt
