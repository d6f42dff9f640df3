#include "cellrt/tcp.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <atomic>
#include <cstring>

namespace paraml::cellrt {
namespace {

using std::chrono::milliseconds;

/// An idle connection is probed after so many seconds, so that no firewall forgets it.
constexpr int idleSeconds = 60;
constexpr int mostProbes = 127;

/// The parts of a ZAP request, as RFC 27 has them.
enum Request : std::uint8_t { Version, Id, Domain, Address, Identity, Mechanism, ClientKey, Parts };

std::string freshMonitorName() {
  static std::atomic<std::uint64_t> count = 0;
  return fmt::format("inproc://link-{}", count++);
}

}  // namespace

Gate::Gate(zmq::context_t& context, const Key& key)
    : context_(context),
      key_(key),
      admitted_(key.publicHalf()),
      requests_(openSocket(context, zmq::socket_type::rep)) {
  requests_.bind("inproc://zeromq.zap.01");
  thread_ = std::thread([this] {
    try {
      answerRequests();
    } catch (const zmq::error_t& error) {
      if (error.num() != ETERM) {
        throw;
      }
    }
  });
}

Gate::~Gate() {
  context_.shutdown();
  thread_.join();
}

void Gate::open(zmq::socket_t& router, int listener) const {
  router.set(zmq::sockopt::curve_server, true);
  router.set(zmq::sockopt::curve_secretkey, zmq::buffer(key_.secret));
  router.set(zmq::sockopt::zap_domain, "paraml");
  router.set(zmq::sockopt::maxmsgsize, largestPartBytes);
  router.set(zmq::sockopt::use_fd, listener);
  router.bind("tcp://*:*");  // ZeroMQ ignores the address when it is given a descriptor.
}

void Gate::answerRequests() {
  while (true) {
    std::vector<zmq::message_t> request;
    do {
      zmq::message_t& part = request.emplace_back();
      attempt([&] { return zmq_msg_recv(part.handle(), requests_.handle(), 0); });
    } while (request.back().more());

    const bool admitted = request.size() == Parts && request[Mechanism].to_string() == "CURVE" &&
                          request[ClientKey] == zmq::message_t(admitted_.data(), admitted_.size());
    const std::string status = admitted ? "200" : "400";
    for (const std::string& part :
         {std::string("1.0"), request.at(Id).to_string(), status, std::string(), std::string()}) {
      trySend(requests_, zmq::message_t(part), zmq::send_flags::sndmore);
    }
    trySend(requests_, zmq::message_t());
  }
}

TcpLink::TcpLink(zmq::context_t& context, const Key& key, const std::string& endpoint,
                 std::optional<Time> limit)
    : dealer_(openSocket(context, zmq::socket_type::dealer)),
      events_(openSocket(context, zmq::socket_type::pair)) {
  const Key::Bytes publicHalf = key.publicHalf();
  dealer_.set(zmq::sockopt::curve_serverkey, zmq::buffer(publicHalf));
  dealer_.set(zmq::sockopt::curve_publickey, zmq::buffer(publicHalf));
  dealer_.set(zmq::sockopt::curve_secretkey, zmq::buffer(key.secret));
  dealer_.set(zmq::sockopt::ipv6, endpoint.starts_with('['));
  dealer_.set(zmq::sockopt::handshake_ivl, 0);
  dealer_.set(zmq::sockopt::tcp_keepalive, 1);
  dealer_.set(zmq::sockopt::tcp_keepalive_idle, limit ? 1 : idleSeconds);
  dealer_.set(zmq::sockopt::tcp_keepalive_intvl, 1);
  dealer_.set(zmq::sockopt::tcp_keepalive_cnt, mostProbes);
  if (limit) {
    dealer_.set(zmq::sockopt::tcp_maxrt,
                static_cast<int>(std::chrono::ceil<milliseconds>(*limit).count()));
  }
  const std::string monitor = freshMonitorName();
  const int wanted = ZMQ_EVENT_CONNECTED | ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_DISCONNECTED;
  attempt([&] { return zmq_socket_monitor(dealer_.handle(), monitor.c_str(), wanted); });
  events_.connect(monitor);
  dealer_.connect("tcp://" + endpoint);
}

TcpLink::~TcpLink() {
  // An event that nobody can receive would block ZeroMQ's thread.
  zmq_socket_monitor(dealer_.handle(), nullptr, 0);
}

bool TcpLink::update() {
  bool broke = false;
  zmq::message_t event;
  zmq::message_t endpoint;
  while (tryReceive(events_, event) && tryReceive(events_, endpoint)) {
    std::uint16_t kind = 0;
    std::memcpy(&kind, event.data(), sizeof kind);
    if (kind == ZMQ_EVENT_CONNECTED) {
      std::memcpy(&connection_, event.data<char>() + sizeof kind, sizeof connection_);
    } else if (kind == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
      established_ = true;
    } else {
      (established_ ? broke : wasRefused_) = true;
      established_ = false;
      connection_ = -1;
    }
  }
  return broke;
}

bool TcpLink::isSilent(Time interval) const {
  tcp_info state{};
  socklen_t size = sizeof state;
  if (getsockopt(connection_, IPPROTO_TCP, TCP_INFO, &state, &size) != 0) {
    return true;
  }
  // Probes of a full window come minutes apart, so one that is lost must not count.
  const bool owesAnswer = state.tcpi_retransmits > 0 || state.tcpi_probes > 1;
  return owesAnswer && milliseconds(state.tcpi_last_ack_recv) >= interval;
}

}  // namespace paraml::cellrt
