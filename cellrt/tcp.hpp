// The two ends of a link between machines. There is no other way to TCP, and both demand the key.
#pragma once

#include <thread>

#include "cellrt/key.hpp"
#include "cellrt/network.hpp"
#include "cellrt/sockets.hpp"

namespace paraml::cellrt {

/// Admits to a context's TCP ports only those who have the key. Without such a ZAP handler, CURVE
/// would admit all who know the public half. It shuts the context down when it goes, so it must
/// outlive the other sockets.
class Gate {
 public:
  /// Even a stranger can make ZeroMQ set aside so much for a part.
  static constexpr std::int64_t largestPartBytes = std::int64_t{4} << 20U;

  Gate(zmq::context_t& context, const Key& key);
  ~Gate();

  /// Has the socket accept from a TCP descriptor that listens already, and which it then owns.
  void open(zmq::socket_t& router, int listener) const;

 private:
  void answerRequests();

  zmq::context_t& context_;
  Key key_;
  Key::Bytes admitted_;
  zmq::socket_t requests_;
  std::thread thread_;
};

/// A DEALER that connects, and connects again after a break, and what is known of its connection.
///
/// That is only what the two kernels tell each other, so a peer that is busy or stopped is not
/// taken for one that is cut off.
class TcpLink {
 public:
  /// `endpoint` is ADDRESS:PORT, with an IPv6 address in brackets. After `limit` without an answer
  /// the connection breaks, as it also does if a stopped peer is sent more than its kernel holds.
  TcpLink(zmq::context_t& context, const Key& key, const std::string& endpoint,
          std::optional<Time> limit = std::nullopt);
  TcpLink(const TcpLink&) = delete;
  TcpLink& operator=(const TcpLink&) = delete;
  ~TcpLink();

  zmq::socket_t& dealer() { return dealer_; }

  /// Takes in what has happened, and arms `newsDescriptor`. Gives true if a connection that was
  /// established has broken, so that what was sent on it may be lost.
  bool update();
  int newsDescriptor() { return events_.get(zmq::sockopt::fd); }

  /// Both ends have shown the key.
  bool established() const { return established_; }
  /// Something has accepted a connection, and then failed in the handshake.
  bool wasRefused() const { return wasRefused_; }
  /// Its descriptor, which stays ZeroMQ's, or -1.
  int connection() const { return connection_; }

  /// There is no connection, or the peer's kernel has owed an answer for the last `interval`.
  bool isSilent(Time interval) const;

 private:
  zmq::socket_t dealer_;
  zmq::socket_t events_;
  int connection_ = -1;
  bool established_ = false;
  bool wasRefused_ = false;
};

}  // namespace paraml::cellrt
