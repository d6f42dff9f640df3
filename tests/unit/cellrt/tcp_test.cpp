#include "cellrt/tcp.hpp"

#include <arpa/inet.h>
#include <unistd.h>

#include <atomic>
#include <catch2/catch.hpp>

#include "cellrt/system.hpp"
#include "cellrt/zeromq_network.hpp"

namespace paraml::cellrt {
namespace {

using namespace std::chrono_literals;

/// A socket on loopback, at a port that the system chooses.
struct Port {
  explicit Port(bool listens = true) {
    socklen_t size = sizeof address;
    REQUIRE(bind(descriptor, named(), size) == 0);
    getsockname(descriptor, named(), &size);
    if (listens) {
      listen(descriptor, SOMAXCONN);
    }
  }

  sockaddr* named() { return reinterpret_cast<sockaddr*>(&address); }
  std::string endpoint() const { return "127.0.0.1:" + std::to_string(ntohs(address.sin_port)); }

  int descriptor = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
};

/// Passes one connection at a time on to a port, and breaks it when it is told to.
class Relay {
 public:
  enum class Order : std::uint8_t { None, Break, SwallowAndBreak };

  explicit Relay(Port target) : target_(target) {}

  Port port;
  std::atomic<Order> order = Order::None;
  std::atomic<int> connections = 0;
  std::string seen;  ///< To be read only after `stop`

  void stop() { thread_ = {}; }

 private:
  void run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      pollfd caller{.fd = port.descriptor, .events = POLLIN};
      if (poll(&caller, 1, 10) > 0) {
        const int near = accept(port.descriptor, nullptr, nullptr);
        ++connections;
        const int far = socket(AF_INET, SOCK_STREAM, 0);
        if (connect(far, target_.named(), sizeof target_.address) == 0) {
          while (!stop.stop_requested() && pass(near, far)) {
          }
        }
        close(near);
        close(far);
        order = Order::None;
      }
    }
    close(port.descriptor);
  }

  bool pass(int near, int far) {
    std::array<pollfd, 2> ends{{{.fd = near, .events = POLLIN}, {.fd = far, .events = POLLIN}}};
    poll(ends.data(), ends.size(), 10);
    for (const pollfd& end : ends) {
      std::array<char, 4096> bytes{};
      if (end.revents != 0) {
        const ssize_t count = read(end.fd, bytes.data(), bytes.size());
        if (count <= 0 || order == Order::SwallowAndBreak) {
          return false;
        }
        seen.append(bytes.data(), count);
        send(end.fd == near ? far : near, bytes.data(), count, MSG_NOSIGNAL);
      }
    }
    return order != Order::Break;
  }

  Port target_;
  std::jthread thread_{[this](const std::stop_token& stop) { run(stop); }};
};

/// Node 0 sends to node 1 through a relay.
struct TwoMachines : Network::Receiver {
  TwoMachines() : sender(start(0, ports[0], relay.port)), receiver(start(1, ports[1], ports[0])) {}
  virtual ~TwoMachines() = default;

  std::unique_ptr<Network> start(NodeId self, const Port& own, const Port& other,
                                 Time timeout = 10s) {
    std::vector<std::string> endpoints(2, other.endpoint());
    const auto complain = [this](const Complaint& complaint) { complaints.push_back(complaint); };
    return makeZeroMqNetwork({.shape = {1, 1},
                              .self = self,
                              .tcp = {{key, own.descriptor, endpoints, timeout, complain}}});
  }

  void send(const std::string& packet) {
    const NodeId to = 1;
    sender->send({}, {&to, 1}, packet);
  }

  void runUntil(const std::function<bool()>& done) {
    const Time deadline = systemTime() + 60s;
    while (!done() && systemTime() < deadline) {
      sender->deliver(*this);
      receiver->wait(*this, systemTime() + 5ms, {});
    }
    REQUIRE(done());
  }

  void receive(NodeId /*from*/, std::string_view packet) override { packets.emplace_back(packet); }
  void receiveBlock(NodeId from, marshal::SharedBlock block) override {
    receive(from, block->view());
  }
  void lose(NodeId /*cell*/, const std::string& reason) override { FAIL(reason); }

  Key key = Key::fresh();
  std::array<Port, 2> ports;
  Relay relay{ports[1]};
  std::vector<std::string> packets;
  std::vector<Complaint> complaints;
  std::unique_ptr<Network> sender;
  std::unique_ptr<Network> receiver;
};

TEST_CASE_METHOD(TwoMachines, "Packets cross TCP encrypted, and outlive a break that loses none") {
  const std::vector<std::string> sent{"confidential", std::string((5 << 20) + 1, 'x'), "last"};
  send(sent[0]);
  send(sent[1]);
  runUntil([&] { return packets.size() == 2; });
  relay.order = Relay::Order::Break;
  runUntil([&] { return relay.connections == 2; });
  send(sent[2]);
  runUntil([&] { return packets.size() == 3; });
  CHECK((packets == sent));
  CHECK(complaints.empty());
  relay.stop();
  CHECK(relay.seen.find("confidential") == std::string::npos);
}

TEST_CASE_METHOD(TwoMachines, "A packet that a break loses is complained of, even the last one") {
  send("first");
  runUntil([&] { return packets.size() == 1; });
  relay.order = Relay::Order::SwallowAndBreak;
  send("lost");
  if (GENERATE(false, true)) {
    runUntil([&] { return relay.connections == 2; });
    send("out of order");
  }
  runUntil([&] { return !complaints.empty(); });
  CHECK(complaints.front().kind == Complaint::Kind::Gap);
  CHECK(complaints.front().peer == 0);
  CHECK(packets == std::vector<std::string>{"first"});
}

TEST_CASE_METHOD(TwoMachines, "A peer that cannot be reached is complained of") {
  const Port closed(false);
  sender = start(0, Port(), closed, 100ms);
  send("anybody?");
  runUntil([&] { return !complaints.empty(); });
  CHECK(complaints.front().kind == Complaint::Kind::Silence);
  CHECK(complaints.front().peer == 1);
  close(closed.descriptor);
}

TEST_CASE_METHOD(TwoMachines, "Only a client with the key is admitted, not one with half of it") {
  enum class Client : std::uint8_t { Plain, KnowsPublicHalf, HasKey };
  const Client client = GENERATE(Client::Plain, Client::KnowsPublicHalf, Client::HasKey);
  zmq::context_t context;
  zmq::socket_t dealer = openSocket(context, zmq::socket_type::dealer);
  if (client != Client::Plain) {
    const Key own = client == Client::HasKey ? key : Key::fresh();
    const Key::Bytes serverHalf = key.publicHalf();
    const Key::Bytes ownHalf = own.publicHalf();
    dealer.set(zmq::sockopt::curve_serverkey, zmq::buffer(serverHalf));
    dealer.set(zmq::sockopt::curve_publickey, zmq::buffer(ownHalf));
    dealer.set(zmq::sockopt::curve_secretkey, zmq::buffer(own.secret));
  }
  zmq_socket_monitor(dealer.handle(), "inproc://outcome",
                     ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED);
  zmq::socket_t events = openSocket(context, zmq::socket_type::pair);
  events.connect("inproc://outcome");
  dealer.connect("tcp://" + ports[1].endpoint());
  zmq::message_t event;
  runUntil([&] { return !event.empty() || tryReceive(events, event); });
  zmq_socket_monitor(dealer.handle(), nullptr, 0);
  CHECK((*event.data<std::uint16_t>() == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) ==
        (client == Client::HasKey));
}

}  // namespace
}  // namespace paraml::cellrt
