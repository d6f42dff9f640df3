// What a node sends: frames are batched for each peer, with the code and the remembered graphs
// that they need ahead of them.
//
// While the host has yet to acknowledge something that this cell printed, packets for other cells
// are held back. So nothing that follows from a print can reach the host before the print does.
#pragma once

#include <deque>

#include "cellrt/wire.hpp"

namespace paraml::cellrt {

class Cell;

struct Traffic {
  std::uint64_t sentBytes = 0;
  std::uint64_t receivedBytes = 0;
};

class Post {
 public:
  explicit Post(Cell& cell);

  /// Adds a frame to the batch for another node.
  template <class Kind>
  void send(NodeId to, Kind frame) {
    const bool blockSent = prepare({}, {&to, 1}, frame);
    std::string& batch = batchFor(to);
    append(batch, frame, 1, blockSent);
    if (blockSent || batch.size() >= batchBytes) {
      flush(to);
    }
  }

  /// Sends one packet to other nodes, behind all that they have been sent.
  template <class Kind>
  void sendAll(Way way, std::span<const NodeId> to, Kind frame) {
    const bool blockSent = prepare(way, to, frame);
    for (const NodeId node : to) {
      flush(node);
    }
    std::string packet = emptyPacket();
    append(packet, frame, to.size(), blockSent);
    transmit(way, to, std::move(packet));
  }

  /// At once, and outside the order of the other frames.
  void sendAside(NodeId to, frame::Pass pass);

  /// For housekeeping that can wait: it goes in a packet of its own, a little later.
  template <class Kind>
  void sendLater(NodeId to, Kind frame) {
    append(choresFor(to), frame, 1, false);
  }

  /// Those that the nodes lack, with their imports.
  void sendUnits(std::span<const NodeId> to, const Units& units);

  bool hasBatches() const { return !batched_.empty(); }
  void flush();

  /// When `flushChores` is due, if ever.
  std::optional<Time> choresDue() const { return choresDue_; }
  void flushChores();

  /// Notes that a peer takes this cell to have work, as it does once it has sent some.
  void seemBusyTo(NodeId peer);
  /// After each step. Corrects those peers once the cell has been idle until `idleDue`.
  void noteActivity(bool ran, bool idle);
  std::optional<Time> idleDue() const { return idleDue_; }

  /// Loads a unit that a peer has sent.
  void receive(NodeId from, const frame::Code& code);

  /// Lets go the packets that waited for output up to `mark`.
  void releaseHeld(std::uint64_t mark);

  /// Drops all that is known of a peer, and all that waits to go to it.
  void forget(NodeId node);

  /// What has come from one peer.
  struct Arrivals {
    std::uint64_t packets = 0;     ///< Chores apart
    marshal::SharedBlock block;    ///< For the next packet
    marshal::SharedBlock relayed;  ///< For the next packet that is not aside
  };
  Arrivals& arrivals(NodeId from) { return peer(from).arrivals; }

  /// Of the peers that are alive.
  PacketCounts packetCounts() const;

  /// Whether this node has ever sent anything.
  bool used() const { return !peers_.empty(); }

  Traffic& traffic() { return traffic_; }

 private:
  static constexpr std::size_t batchBytes = std::size_t{32} << 10U;

  struct Peer {
    std::string batch;
    std::string chores;
    std::vector<bool> hasUnit;  ///< By `LoadedUnit::number`
    std::uint64_t packetsSent = 0;
    Arrivals arrivals;
    bool inBatched = false;
    bool inMisled = false;
    bool thinksBusy = false;
  };

  /// A packet, or else a block.
  struct Cargo {
    std::string packet;
    marshal::SharedBlock block;
  };

  struct HeldCargo {
    std::uint64_t mark = 0;
    Way way;
    std::vector<NodeId> to;
    Cargo cargo;
  };

  /// Sends what the frame's parcel needs. Gives true if its encoding has gone too, as a block.
  bool prepare(Way way, std::span<const NodeId> to, auto& frame) {
    ParcelFinder finder;
    frame.serialize(finder);
    if (finder.parcel != nullptr && finder.parcel->graph) {
      prepareParcel(way, to, *finder.parcel);
    }
    const marshal::Bytes* bytes = finder.bytes();
    return bytes != nullptr && bytes->block() && sendAhead(way, to, bytes->block());
  }
  bool sendAhead(Way way, std::span<const NodeId> to, const marshal::SharedBlock& block);
  void prepareParcel(Way way, std::span<const NodeId> to, Parcel& parcel);

  template <class Kind>
  void append(std::string& packet, Kind& frame, std::size_t copies, bool blockSent) {
    const std::size_t before = packet.size();
    FrameWriter(packet, names_, copies, blockSent).frame(frame);
    if constexpr (!std::is_base_of_v<frame::Housekeeping, Kind>) {
      traffic_.sentBytes += (packet.size() - before) * copies;
    }
  }

  static std::string emptyPacket();
  Peer& peer(NodeId node) {
    return latestPeer_.second != nullptr && latestPeer_.first == node ? *latestPeer_.second
                                                                      : findPeer(node);
  }
  Peer& findPeer(NodeId node);
  std::string& batchFor(NodeId to);
  std::string& choresFor(NodeId to);
  void sendUnitsAlike(std::span<const NodeId> to, const Units& units);
  bool markHasUnit(NodeId node, const interp::LoadedUnit& unit);
  void announceIdle();
  void flush(NodeId to);
  void transmit(Way way, std::span<const NodeId> to, std::string packet);
  void dispatch(Way way, std::span<const NodeId> to, Cargo cargo);
  void handOver(Way way, std::span<const NodeId> to, Cargo cargo);

  Cell& cell_;
  Names& names_;
  boost::unordered_flat_map<NodeId, std::unique_ptr<Peer>> peers_;
  std::pair<NodeId, Peer*> latestPeer_{};
  std::vector<NodeId> everyCell_;
  std::vector<NodeId> batched_;
  std::vector<NodeId> withChores_;
  std::vector<NodeId> misled_;
  std::optional<Time> choresDue_;
  std::optional<Time> idleDue_;
  std::deque<HeldCargo> held_;
  Traffic traffic_;
};

}  // namespace paraml::cellrt
