#include "cellrt/zeromq_network.hpp"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cstring>
#include <deque>
#include <system_error>
#include <zmq.hpp>

#include "cellrt/names.hpp"
#include "cellrt/spinner.hpp"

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
  std::uint32_t unused = 0;
};

constexpr std::size_t smallPacketBytes = std::size_t{64} << 10U;
constexpr std::size_t chunkBytes = std::size_t{1} << 20U;
constexpr int messagesPerDelivery = 64;

/// A socket that has been closed keeps its slot for a moment.
int mostSockets(const Shape& shape) {
  return static_cast<int>(4 * shape.nodes()) + 16;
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
        router_(openSocket(zmq::socket_type::router)),
        peers_(options_.shape.nodes()) {
    router_.set(zmq::sockopt::use_fd, options_.listener);
    router_.bind(endpoint(options_.self));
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
    const auto shared = std::make_shared<std::string>(std::move(packet));
    for (const NodeId node : to) {
      if (!peers_[node].isCut) {
        sendChunks(node, shared);
      }
    }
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
    sleepUntil(deadline, watched_);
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
    std::uint64_t sent = 0;
    std::uint64_t received = 0;
    std::string partialPacket;
  };

  std::string endpoint(NodeId node) const { return "ipc://" + socketPath(options_.folder, node); }

  zmq::socket_t openSocket(zmq::socket_type type) {
    zmq::socket_t socket(context_, type);
    // At a high-water mark ZeroMQ would drop messages or block the cell.
    socket.set(zmq::sockopt::sndhwm, 0);
    socket.set(zmq::sockopt::rcvhwm, 0);
    socket.set(zmq::sockopt::linger, 0);
    return socket;
  }

  zmq::message_t envelope(NodeId to, std::size_t packetBytes, std::string_view content) {
    const Envelope head{peers_[to].sent++, packetBytes, options_.self, options_.incarnation,
                        peers_[to].incarnation};
    zmq::message_t part(sizeof head + content.size());
    std::memcpy(part.data(), &head, sizeof head);
    content.copy(part.data<char>() + sizeof head, content.size());
    return part;
  }

  void sendChunks(NodeId to, const std::shared_ptr<std::string>& packet) {
    using Share = std::shared_ptr<std::string>;
    const auto release = [](void* /*data*/, void* share) { delete static_cast<Share*>(share); };
    for (std::size_t offset = 0; offset < packet->size(); offset += chunkBytes) {
      const std::size_t size = std::min(chunkBytes, packet->size() - offset);
      sendPart(to, envelope(to, packet->size(), {}), zmq::send_flags::sndmore);
      sendPart(to, zmq::message_t(packet->data() + offset, size, release, new Share(packet)),
               zmq::send_flags::none);
    }
  }

  void sendPart(NodeId to, zmq::message_t part, zmq::send_flags flags) {
    zmq::socket_t& dealer = peers_[to].dealer;
    if (!dealer) {
      dealer = openSocket(zmq::socket_type::dealer);
      dealer.connect(endpoint(to));
    }
    while (zmq_msg_send(part.handle(), dealer.handle(), static_cast<int>(flags)) < 0) {
      throwUnlessInterrupted();
    }
    lastSent_ = now();
  }

  bool receivePart(zmq::message_t& part) {
    while (zmq_msg_recv(part.handle(), router_.handle(), ZMQ_DONTWAIT) < 0) {
      if (zmq_errno() == EAGAIN) {
        return false;
      }
      throwUnlessInterrupted();
    }
    return true;
  }

  static void throwUnlessInterrupted() {
    if (zmq_errno() != EINTR) {
      throw zmq::error_t();
    }
  }

  /// Gives false if nothing had arrived.
  bool deliverSome(Receiver& receiver) {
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

  void deliverMessage(Receiver& receiver, Message& message) {
    const Envelope& head = message.head;
    Peer& peer = peers_[head.from];
    if (head.addressee != options_.incarnation || head.sender < peer.incarnation) {
      return;
    }
    if (head.sender > peer.incarnation) {
      early_.push_back(std::move(message));
      return;
    }
    if (peer.isCut) {
      return;
    }
    if (head.sequence != peer.received++) {
      throw ProtocolError("a message was lost between two cells");
    }
    if (!message.chunk) {
      receiver.receive(head.from, message.first.to_string_view().substr(sizeof head));
      return;
    }
    peer.partialPacket.reserve(head.packetBytes);
    peer.partialPacket.append(message.chunk->to_string_view());
    if (peer.partialPacket.size() >= head.packetBytes) {
      receiver.receive(head.from, std::exchange(peer.partialPacket, {}));
    }
  }

  ZeroMqOptions options_;
  zmq::context_t context_;
  zmq::socket_t router_;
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
