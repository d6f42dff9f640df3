#include "cellrt/lane.hpp"

#include <sys/eventfd.h>

#include <vector>

#include "cellrt/lane_blocks.hpp"
#include "cellrt/seating.hpp"
#include "cellrt/spinner.hpp"

namespace paraml::cellrt {
namespace {

constexpr int packetsPerDelivery = 64;

/// An answer from a node that has a core of its own comes within so many looks at a ring, or a
/// microsecond or two. Later looks give the core away first.
constexpr std::uint32_t eagerLooks = 600;

/// Cells in lock-step wait for each other briefly, and a wake-up can cost more than a step. So a
/// cell with a core of its own spins for this long if its last sleep was over as soon.
constexpr Time longestSpin = std::chrono::milliseconds(2);

class Lane final : public Network {
 public:
  Lane(std::unique_ptr<Network> other, LaneMemory memory, std::span<const NodeId> members,
       NodeId self, const Shape& shape)
      : other_(std::move(other)),
        memory_(std::move(memory)),
        own_(std::ranges::find(members, self) - members.begin()),
        door_(memory_.door(own_)),
        blocks_(memory_, own_),
        hasCore_(members.size() -
                     (self != shape.host() ? std::ranges::count(members, shape.host()) : 0) <=
                 usableCores()),
        seating_(memory_, own_),
        hasStrangers_(members.size() < shape.nodes()),
        peers_(members.size()),
        peerOf_(shape.nodes()) {
    for (NodeId place = 0; place < peers_.size(); ++place) {
      peers_[place] = freshPeer(members[place], place);
      peerOf_[members[place]] = &peers_[place];
    }
  }

  void send(Way way, std::span<const NodeId> to, std::string packet) override {
    inExchange_ = inExchange_ || way.kind != Way::Kind::Chores;
    route(to, [&](Peer& peer) { return !way.isCode && sendByRing(peer, Packet, packet); });
    if (!detoured_.empty()) {
      other_->send(way, detoured_, std::move(packet));
    }
  }

  bool carriesBlocks() override { return true; }
  bool isNear(NodeId node) override { return peerOf_[node] != nullptr; }

  marshal::SharedBlock makeBlock(std::size_t size) override {
    marshal::SharedBlock block = blocks_.take(size);
    return block ? std::move(block) : marshal::Block::plain(size);
  }

  void sendBlock(std::span<const NodeId> to, const marshal::SharedBlock& block) override {
    marshal::SharedBlock copy;
    route(to, [&](Peer& peer) {
      std::optional<LaneBlocks::Loan> loan = blocks_.lend(*block, peer.place);
      if (!loan) {
        copy = copy ? copy : blocks_.takeCopy(block->view());
        loan = copy ? blocks_.lend(*copy, peer.place) : std::nullopt;
      }
      return loan && sendLoan(peer, *loan);
    });
    if (!detoured_.empty()) {
      other_->sendBlock(detoured_, block);
    }
  }

  void deliver(Receiver& receiver) override { deliverSome(receiver); }

  void wait(Receiver& receiver, std::optional<Time> deadline,
            std::span<const pollfd> descriptors) override {
    if ((inExchange_ || inLockStep_) && spin(receiver, deadline)) {
      return;
    }
    inExchange_ = false;
    if (const std::optional<Time> due = blocks_.tidy(now())) {
      deadline = std::min(*due, deadline.value_or(Time::max()));
    }
    // A sender writes and then looks at the door, so one of us sees what the other did.
    door_.asleep = true;
    if (!deliverSome(receiver)) {
      watched_.assign(descriptors.begin(), descriptors.end());
      watched_.push_back({.fd = door_.bell, .events = POLLIN});
      Merger merger(*this, receiver);
      const Time began = now();
      other_->wait(merger, deadline, watched_);
      const bool wasCalled = !door_.asleep.exchange(false);
      if (hasCore_) {
        inLockStep_ = wasCalled && now() - began < longestSpin;
        seating_.moveIfCramped();
      }
      eventfd_t rings = 0;
      eventfd_read(door_.bell, &rings);
      deliverSome(receiver);
    }
    door_.asleep = false;
  }

  Time now() override { return other_->now(); }
  Location locate(NodeId cell) override { return other_->locate(cell); }

  void cut(NodeId cell) override {
    if (Peer* peer = peerOf_[cell]) {
      peer->isCut = true;
      countDetours();
    }
    other_->cut(cell);
  }

  void rejoin(NodeId cell, Incarnation incarnation, const Location& where) override {
    if (Peer* peer = peerOf_[cell]) {
      *peer = freshPeer(cell, peer->place);
      countDetours();
    }
    other_->rejoin(cell, incarnation, where);
  }

 private:
  /// A record's label is this, and above it the count of the detours before it.
  enum Cargo : std::uint8_t { Packet, Loan };

  struct Peer {
    NodeId node = 0;
    NodeId place = 0;
    Ring out;
    Ring in;
    std::uint32_t detoursSent = 0;
    std::uint32_t detoursReceived = 0;
    bool knowsOfRing = false;
    bool isCut = false;
  };

  /// Puts a packet of the other network behind those of the ring that were sent before it.
  class Merger final : public Receiver {
   public:
    Merger(Lane& lane, Receiver& receiver) : lane_(lane), receiver_(receiver) {}

    void receive(NodeId from, std::string_view packet) override {
      catchUp(from);
      receiver_.receive(from, packet);
    }

    void receiveBlock(NodeId from, marshal::SharedBlock block) override {
      catchUp(from);
      receiver_.receiveBlock(from, std::move(block));
    }

    void lose(NodeId cell, const std::string& reason) override { receiver_.lose(cell, reason); }

   private:
    void catchUp(NodeId from) {
      if (Peer* peer = lane_.peerOf_[from]) {
        while (lane_.deliverFromRing(receiver_, *peer)) {
        }
        ++peer->detoursReceived;
        lane_.countDetours();
      }
      ++lane_.otherPackets_;
    }

    Lane& lane_;
    Receiver& receiver_;
  };

  Peer freshPeer(NodeId node, NodeId place) const {
    return {node, place, memory_.ring(own_, place), memory_.ring(place, own_)};
  }

  void countDetours() {
    detoursSeen_ = door_.detours;
    awaitsDetour_ = std::ranges::any_of(peers_, [&](const Peer& peer) {
      return !peer.isCut && peer.detoursReceived != door_.detoursFrom.at(peer.place);
    });
  }

  bool expectsOther() {
    if (door_.detours != detoursSeen_) {
      countDetours();
    }
    return awaitsDetour_ || hasStrangers_;
  }

  /// Lists in `detoured_` the nodes for which the other network must stand in.
  void route(std::span<const NodeId> to, auto tryRing) {
    detoured_.clear();
    for (const NodeId node : to) {
      Peer* peer = peerOf_[node];
      if (peer == nullptr) {
        detoured_.push_back(node);
      } else if (!peer->isCut && !tryRing(*peer)) {
        LaneMemory::Door& door = memory_.door(peer->place);
        door.detoursFrom.at(own_) = ++peer->detoursSent;
        ++door.detours;
        detoured_.push_back(node);
      }
    }
  }

  bool sendLoan(Peer& peer, LaneBlocks::Loan loan) {
    const bool sent = sendByRing(peer, Loan, {reinterpret_cast<const char*>(&loan), sizeof loan});
    if (!sent) {
      blocks_.recall(loan, peer.place);
    }
    return sent;
  }

  bool sendByRing(Peer& peer, Cargo cargo, std::string_view packet) {
    LaneMemory::Door& door = memory_.door(peer.place);
    if (!peer.out.write({peer.detoursSent << 1U | cargo, packet})) {
      return false;
    }
    // The door lists a place once, however many nodes have had it.
    if (!std::exchange(peer.knowsOfRing, true) &&
        std::count(door.senders.begin(), door.senders.end(), own_ + 1) == 0) {
      door.senders.at(door.senderCount++) = own_ + 1;
    }
    if (door.asleep && door.asleep.exchange(false)) {
      eventfd_write(door.bell, 1);
    }
    return true;
  }

  /// Gives false if nothing had arrived.
  bool deliverSome(Receiver& receiver) {
    const std::uint64_t otherBefore = otherPackets_;
    if (expectsOther()) {
      Merger merger(*this, receiver);
      other_->deliver(merger);
    }
    bool any = otherPackets_ != otherBefore;
    const std::uint32_t senders = door_.senderCount;
    for (std::uint32_t index = 0; index < senders; ++index) {
      const NodeId sender = door_.senders[index];
      any = (sender != 0 && deliverFromRing(receiver, peers_[sender - 1])) || any;
    }
    return any;
  }

  /// Stops at a packet that must wait for a detour. Gives false if it delivered none.
  bool deliverFromRing(Receiver& receiver, Peer& peer) {
    int count = 0;
    for (; count < packetsPerDelivery && !peer.isCut; ++count) {
      const std::optional<Ring::Record> record = peer.in.peek();
      if (!record || (record->label & ~1U) != peer.detoursReceived << 1U) {
        break;
      }
      peer.in.take(*record);
      if ((record->label & 1U) == Packet) {
        receiver.receive(peer.node, record->packet);
      } else {
        LaneBlocks::Loan loan;
        record->packet.copy(reinterpret_cast<char*>(&loan), sizeof loan);
        receiver.receiveBlock(peer.node, blocks_.borrow(loan, peer.place));
      }
      peer.in.release();
    }
    return count > 0;
  }

  /// Gives false if nothing came soon.
  bool spin(Receiver& receiver, std::optional<Time> deadline) {
    const std::uint32_t looks = hasCore_ && !spinner_.sharesCore()
                                    ? eagerLooks / std::max(door_.senderCount.load(), 1U)
                                    : 0;
    for (std::uint32_t look = 0; look < looks && !expectsOther(); ++look) {
      if (deliverSome(receiver)) {
        return true;
      }
    }
    const Time end = now() + (inLockStep_ ? longestSpin : Spinner::spinTime);
    return spinner_.spin(
        std::min(end, deadline.value_or(Time::max())), [&] { return deliverSome(receiver); },
        [&] { return hasCore_ && seating_.moveIfCramped(); });
  }

  std::unique_ptr<Network> other_;
  LaneMemory memory_;
  NodeId own_;  ///< This node's place in the memory
  LaneMemory::Door& door_;
  LaneBlocks blocks_;
  bool hasCore_;  ///< There are enough for the cells and, if this is the host, one more
  Seating seating_;
  bool hasStrangers_;          ///< Some nodes are on other machines
  std::vector<Peer> peers_;    ///< By place
  std::vector<Peer*> peerOf_;  ///< By node
  std::uint64_t detoursSeen_ = ~std::uint64_t{0};
  bool awaitsDetour_ = false;
  std::uint64_t otherPackets_ = 0;  ///< Delivered by the other network
  bool inExchange_ = false;         ///< This node has sent something since it last slept
  bool inLockStep_ = false;
  Spinner spinner_;
  std::vector<NodeId> detoured_;
  std::vector<pollfd> watched_;
};

}  // namespace

std::unique_ptr<Network> addLane(std::unique_ptr<Network> other, LaneMemory memory,
                                 std::span<const NodeId> members, NodeId self, const Shape& shape) {
  return std::make_unique<Lane>(std::move(other), std::move(memory), members, self, shape);
}

}  // namespace paraml::cellrt
