#include "cellrt/zeromq_network.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstring>
#include <deque>
#include <system_error>

#include "cellrt/names.hpp"
#include "cellrt/pulse.hpp"
#include "cellrt/spinner.hpp"
#include "cellrt/tcp.hpp"

namespace paraml::cellrt {
namespace {

/// Begins every ZeroMQ message. A small packet follows in the same part. A large one goes in
/// chunks, each the second part of a message of its own.
struct Envelope {
  std::uint64_t sequence = 0;  ///< Counts the messages from one node to another
  std::uint64_t packetBytes = 0;
  NodeId from = 0;
  Incarnation sender = 0;
  Incarnation addressee = 0;
  NodeId to = 0;
};

/// As `packetBytes`: there is no packet, and the message only tells the next sequence number. It
/// follows a broken connection, so that the receiver sees even the loss of the last message.
constexpr std::uint64_t probe = UINT64_MAX;

/// In `packetBytes`: the chunks make a block.
constexpr std::uint64_t blockBit = std::uint64_t{1} << 62U;

constexpr std::size_t smallPacketBytes = std::size_t{64} << 10U;
constexpr std::size_t chunkBytes = std::size_t{1} << 20U;
constexpr int messagesPerDelivery = 64;

/// A TCP link takes three, and a socket that has been closed keeps its slot for a moment.
int mostSockets(const Shape& shape) {
  return static_cast<int>(8 * shape.nodes()) + 16;
}

struct Message {
  Envelope head;
  zmq::message_t first;
  std::optional<zmq::message_t> chunk;
};

class ZeroMqNetwork final : public Network {
 public:
  explicit ZeroMqNetwork(ZeroMqOptions options)
      : options_(std::move(options)),
        context_(1, mostSockets(options_.shape)),
        gate_(options_.tcp ? std::make_unique<Gate>(context_, options_.tcp->key) : nullptr),
        router_(openSocket(context_, zmq::socket_type::router)),
        peers_(options_.shape.nodes()) {
    // Each listener keeps the options that the socket had when it was bound.
    if (options_.listener >= 0) {
      router_.set(zmq::sockopt::use_fd, options_.listener);
      router_.bind(endpoint(options_.self));
    }
    if (options_.tcp) {
      gate_->open(router_, options_.tcp->listener);
      pulse_.emplace(options_.tcp->timeout);
    }
  }

  void send(Way /*way*/, std::span<const NodeId> to, std::string packet) override {
    if (packet.size() <= smallPacketBytes) {
      for (const NodeId node : to) {
        if (!peers_[node].isCut) {
          sendPart(node, envelope(node, packet.size(), packet), zmq::send_flags::none);
        }
      }
      return;
    }
    sendLarge(to, marshal::Block::copyOf(packet), false);
  }

  bool carriesBlocks() override { return true; }
  void sendBlock(std::span<const NodeId> to, const marshal::SharedBlock& block) override {
    sendLarge(to, block, true);
  }

  void deliver(Receiver& receiver) override { deliverSome(receiver); }

  void wait(Receiver& receiver, std::optional<Time> deadline,
            std::span<const pollfd> descriptors) override {
    // Spinning pays only in the midst of an exchange. Yielding lets ZeroMQ's own thread run.
    const Time spinEnd = std::min(lastSent_ + Spinner::spinTime, deadline.value_or(Time::max()));
    if (spinner_.spin(spinEnd, [&] { return deliverSome(receiver); })) {
      return;
    }
    // The descriptor signals only changes, but a receive that found nothing has rearmed it.
    watched_.assign(descriptors.begin(), descriptors.end());
    watched_.push_back({.fd = router_.get(zmq::sockopt::fd), .events = POLLIN});
    sleepUntil(pulse_ ? std::min(pulse_->next(), deadline.value_or(Time::max())) : deadline,
               watched_);
    deliverSome(receiver);
  }

  Time now() override { return systemTime(); }

  Location locate(NodeId cell) override { return options_.locations.at(cell); }

  void cut(NodeId cell) override {
    peers_.at(cell) = {.incarnation = peers_[cell].incarnation, .isCut = true};
  }

  void rejoin(NodeId cell, Incarnation incarnation, const Location& where) override {
    peers_.at(cell) = {.incarnation = incarnation};
    options_.locations.at(cell) = where;
    recalled_.insert(recalled_.begin(), std::make_move_iterator(early_.begin()),
                     std::make_move_iterator(early_.end()));
    early_.clear();
  }

 private:
  struct Peer {
    Incarnation incarnation = 0;
    bool isCut = false;
    zmq::socket_t dealer;
    std::unique_ptr<TcpLink> link;  ///< In place of the dealer, for a peer on another machine
    std::int64_t silentBeats = 0;
    bool hasGap = false;
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
    marshal::SharedBlock partial;  ///< What the chunks are being gathered in
    std::size_t gathered = 0;
  };

  std::string endpoint(NodeId node) const { return "ipc://" + socketPath(options_.folder, node); }

  bool usesTcp(NodeId node) const { return options_.tcp && !options_.tcp->endpoints[node].empty(); }

  zmq::socket_t& dealerFor(NodeId to) {
    Peer& peer = peers_[to];
    if (!peer.dealer && !peer.link) {
      if (usesTcp(to)) {
        peer.link =
            std::make_unique<TcpLink>(context_, options_.tcp->key, options_.tcp->endpoints[to]);
      } else {
        peer.dealer = openSocket(context_, zmq::socket_type::dealer);
        peer.dealer.connect(endpoint(to));
      }
    }
    return peer.link ? peer.link->dealer() : peer.dealer;
  }

  void watchLinks() {
    for (NodeId node = 0; node < peers_.size(); ++node) {
      Peer& peer = peers_[node];
      if (!peer.link) {
        continue;
      }
      if (peer.link->update()) {
        sendPart(node, envelope(node, probe, {}), zmq::send_flags::none);
      }
      peer.silentBeats = peer.link->isSilent(pulse_->interval()) ? peer.silentBeats + 1 : 0;
      if (peer.silentBeats == pulse_->patience()) {
        complain(Complaint::Kind::Silence, node);
      }
    }
  }

  void complain(Complaint::Kind kind, NodeId peer) {
    options_.tcp->complain(
        {kind, options_.self, options_.incarnation, peer, peers_[peer].incarnation});
  }

  zmq::message_t envelope(NodeId to, std::size_t packetBytes, std::string_view content) {
    Peer& peer = peers_[to];
    const Envelope head{.sequence = packetBytes == probe ? peer.sent : peer.sent++,
                        .packetBytes = packetBytes,
                        .from = options_.self,
                        .sender = options_.incarnation,
                        .addressee = peer.incarnation,
                        .to = to};
    zmq::message_t part(sizeof head + content.size());
    std::memcpy(part.data(), &head, sizeof head);
    content.copy(part.data<char>() + sizeof head, content.size());
    return part;
  }

  void sendLarge(std::span<const NodeId> to, const marshal::SharedBlock& bytes, bool isBlock) {
    for (const NodeId node : to) {
      if (!peers_[node].isCut) {
        sendChunks(node, bytes, bytes->size() | (isBlock ? blockBit : 0));
      }
    }
  }

  void sendChunks(NodeId to, const marshal::SharedBlock& bytes, std::uint64_t packetBytes) {
    using Share = marshal::SharedBlock;
    const auto release = [](void* /*data*/, void* share) { delete static_cast<Share*>(share); };
    for (std::size_t offset = 0; offset < bytes->size(); offset += chunkBytes) {
      const std::size_t size = std::min(chunkBytes, bytes->size() - offset);
      sendPart(to, envelope(to, packetBytes, {}), zmq::send_flags::sndmore);
      sendPart(to, zmq::message_t(bytes->data() + offset, size, release, new Share(bytes)),
               zmq::send_flags::none);
    }
  }

  void sendPart(NodeId to, zmq::message_t part, zmq::send_flags flags) {
    // A link that takes no more stays silent, and is complained of.
    trySend(dealerFor(to), std::move(part), flags);
    lastSent_ = now();
  }

  bool receivePart(zmq::message_t& part) { return tryReceive(router_, part); }

  /// Gives false if nothing had arrived.
  bool deliverSome(Receiver& receiver) {
    if (pulse_ && pulse_->beats(now())) {
      watchLinks();
    }
    int count = 0;
    for (; count < messagesPerDelivery; ++count) {
      std::optional<Message> message = nextMessage();
      if (!message) {
        break;
      }
      deliverMessage(receiver, *message);
    }
    return count > 0;
  }

  std::optional<Message> nextMessage() {
    Message message;
    if (!recalled_.empty()) {
      message = std::move(recalled_.front());
      recalled_.pop_front();
      return message;
    }
    zmq::message_t identity;
    if (!receivePart(identity)) {
      return std::nullopt;
    }
    if (!receivePart(message.first) || message.first.size() < sizeof message.head) {
      throw ProtocolError("a message without an envelope");
    }
    std::memcpy(&message.head, message.first.data(), sizeof message.head);
    if (message.head.from >= peers_.size()) {
      throw ProtocolError("a message from no node");
    }
    if (message.first.more()) {
      receivePart(message.chunk.emplace());
    }
    return message;
  }

  /// Counts the message if it is the one that is due. Any other is kept for later, or dropped.
  bool isNext(Message& message) {
    const Envelope head = message.head;
    Peer& peer = peers_[head.from];
    if (head.to != options_.self || head.addressee != options_.incarnation ||
        head.sender < peer.incarnation) {
      return false;
    }
    if (head.sender > peer.incarnation) {
      early_.push_back(std::move(message));
      return false;
    }
    if (peer.isCut || peer.hasGap ||
        (head.packetBytes == probe && head.sequence <= peer.received)) {
      return false;
    }
    if (head.sequence == peer.received) {
      ++peer.received;
      return true;
    }
    if (!usesTcp(head.from)) {
      throw ProtocolError("a message was lost between two cells");
    }
    peer.hasGap = true;
    complain(Complaint::Kind::Gap, head.from);
    return false;
  }

  void deliverMessage(Receiver& receiver, Message& message) {
    if (!isNext(message)) {
      return;
    }
    const Envelope& head = message.head;
    Peer& peer = peers_[head.from];
    if (!message.chunk) {
      receiver.receive(head.from, message.first.to_string_view().substr(sizeof head));
      return;
    }
    if (!peer.partial) {
      peer.partial = marshal::Block::plain(head.packetBytes & ~blockBit);
    }
    const std::string_view chunk = message.chunk->to_string_view();
    peer.gathered +=
        chunk.copy(peer.partial->data() + peer.gathered, peer.partial->size() - peer.gathered);
    if (peer.gathered < peer.partial->size()) {
      return;
    }
    peer.gathered = 0;
    marshal::SharedBlock whole = std::exchange(peer.partial, nullptr);
    if ((head.packetBytes & blockBit) != 0) {
      receiver.receiveBlock(head.from, std::move(whole));
    } else {
      receiver.receive(head.from, whole->view());
    }
  }

  ZeroMqOptions options_;
  zmq::context_t context_;
  std::unique_ptr<Gate> gate_;
  zmq::socket_t router_;
  std::optional<Pulse> pulse_;  ///< Only for TCP links
  std::vector<Peer> peers_;
  std::vector<Message> early_;    ///< From replacements that have not been rejoined yet
  std::deque<Message> recalled_;  ///< The same after a `rejoin`, to be looked at again
  std::vector<pollfd> watched_;
  Time lastSent_{};
  Spinner spinner_;
};

}  // namespace

std::string socketPath(const std::string& folder, NodeId node) {
  return folder + "/" + std::to_string(node);
}

int listenAt(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.size() >= sizeof address.sun_path) {
    throw std::system_error(ENAMETOOLONG, std::generic_category(), "listening at " + path);
  }
  path.copy(address.sun_path, path.size());
  const int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (listener < 0 || bind(listener, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
      listen(listener, SOMAXCONN) != 0) {
    const int error = errno;
    close(listener);
    throw std::system_error(error, std::generic_category(), "listening at " + path);
  }
  return listener;
}

std::unique_ptr<Network> makeZeroMqNetwork(ZeroMqOptions options) {
  return std::make_unique<ZeroMqNetwork>(std::move(options));
}

}  // namespace paraml::cellrt
