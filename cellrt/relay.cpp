#include "cellrt/relay.hpp"

#include "cellrt/cell.hpp"

namespace paraml::cellrt {
namespace {

/// For less, the hops of a tree take longer than sending to each.
constexpr std::size_t leastReceivers = 4;
constexpr std::size_t leastBytesInAll = std::size_t{2} << 20U;

}  // namespace

std::vector<NodeId> Relay::send(std::span<const NodeId> to, const marshal::SharedBlock& block) {
  std::vector<NodeId> near;
  std::vector<NodeId> far;
  for (const NodeId node : to) {
    const bool direct = node == cell_.shape().host() || cell_.network().isNear(node);
    (direct ? near : far).push_back(node);
  }
  if (far.size() < leastReceivers || far.size() * block->size() < leastBytesInAll) {
    return {to.begin(), to.end()};
  }
  const Id relay = cell_.names().freshId();
  sent_[relay] = {block, {far.begin(), far.end()}};
  cell_.post().sendAll({Way::Kind::Broadcast}, far, frame::Expect{.relay = relay});
  spread(relay, block, std::move(far));
  return near;
}

/// The cells of a machine have consecutive numbers, so few halves part one.
void Relay::spread(Id relay, const marshal::SharedBlock& block, std::vector<NodeId> to) {
  std::erase_if(to, [&](NodeId node) {
    const bool isNear = cell_.network().isNear(node);
    if (isNear) {
      pass(relay, block, node, {});
    }
    return isNear;
  });
  while (!to.empty()) {
    const auto half = to.begin() + (std::ssize(to) / 2);
    pass(relay, block, *half, {half + 1, to.end()});
    to.erase(half, to.end());
  }
}

void Relay::pass(Id relay, const marshal::SharedBlock& block, NodeId to, std::vector<NodeId> rest) {
  if (cell_.roster().isAlive(to)) {
    cell_.post().sendAside(to, frame::Pass{{}, relay, std::move(rest), marshal::Bytes(block)});
  }
}

bool Relay::putsOff(NodeId from, std::string_view packet, marshal::SharedBlock& block) {
  const auto found = streams_.find(from);
  if (found == streams_.end() || found->second.awaited == 0) {
    return false;
  }
  found->second.waiting.push_back({std::string(packet), std::exchange(block, nullptr)});
  return true;
}

void Relay::receive(NodeId from, const frame::Expect& expect) {
  streams_[from].awaited = expect.relay;
  due_.push_back(from);
}

void Relay::receive(const frame::Pass& pass) {
  const Maker origin = cell_.names().makerOf(pass.relay);
  const auto isCell = [&](NodeId node) { return node < cell_.shape().cells(); };
  if (!pass.bytes.block() || origin.node == cell_.self() ||
      !std::ranges::all_of(pass.rest, isCell) || std::ranges::count(pass.rest, cell_.self()) > 0) {
    throw ProtocolError("a relay that no origin would begin");
  }
  if (cell_.names().isDead(origin)) {
    return;
  }
  spread(pass.relay, pass.bytes.block(), pass.rest);
  Stream& stream = streams_[origin.node];
  if (pass.relay > stream.latestTaken) {
    stream.arrived[pass.relay] = pass.bytes.block();
    due_.push_back(origin.node);
  }
  cell_.post().sendLater(origin.node, frame::Passed{.relay = pass.relay});
}

void Relay::receive(NodeId from, const frame::Passed& passed) {
  const auto found = sent_.find(passed.relay);
  if (found != sent_.end() && found->second.lacking.erase(from) > 0 &&
      found->second.lacking.empty()) {
    sent_.erase(found);
  }
}

void Relay::resume(Network::Receiver& receiver) {
  if (due_.empty() || std::exchange(resuming_, true)) {
    return;
  }
  while (!due_.empty()) {
    const NodeId origin = due_.back();
    due_.pop_back();
    Stream& stream = streams_[origin];
    const auto arrived = stream.arrived.find(stream.awaited);
    if (arrived == stream.arrived.end()) {
      continue;
    }
    // The frame that it belongs to may not have come yet.
    cell_.post().arrivals(origin).relayed = std::move(arrived->second);
    stream.latestTaken = std::exchange(stream.awaited, 0);
    stream.arrived.erase(stream.arrived.begin(), std::next(arrived));

    marshal::SharedBlock& ahead = cell_.post().arrivals(origin).block;
    marshal::SharedBlock latest = std::exchange(ahead, nullptr);
    while (stream.awaited == 0 && !stream.waiting.empty()) {
      Waiting next = std::move(stream.waiting.front());
      stream.waiting.pop_front();
      ahead = std::move(next.block);
      receiver.receive(origin, next.packet);
    }
    ahead = std::move(latest);
  }
  resuming_ = false;
}

void Relay::lose(NodeId cell) {
  streams_.erase(cell);
  for (auto& [relay, sent] : std::exchange(sent_, {})) {
    sent.lacking.erase(cell);
    for (const NodeId node : sent.lacking) {
      pass(relay, sent.block, node, {});
    }
  }
}

}  // namespace paraml::cellrt
