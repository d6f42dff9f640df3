// ZeroMQ's sockets, as paraML uses them.
#pragma once

#include <zmq.hpp>

namespace paraml::cellrt {

inline zmq::socket_t openSocket(zmq::context_t& context, zmq::socket_type type) {
  zmq::socket_t socket(context, type);
  // At a high-water mark ZeroMQ would drop messages or block the cell.
  socket.set(zmq::sockopt::sndhwm, 0);
  socket.set(zmq::sockopt::rcvhwm, 0);
  socket.set(zmq::sockopt::linger, 0);
  return socket;
}

/// Repeats a call that a signal interrupts. Gives false if it could do nothing without waiting.
bool attempt(auto call) {
  while (call() < 0) {
    if (zmq_errno() == EAGAIN || zmq_errno() == EHOSTUNREACH) {
      return false;
    }
    if (zmq_errno() != EINTR) {
      throw zmq::error_t();
    }
  }
  return true;
}

/// Gives false if the link is gone for good.
inline bool trySend(zmq::socket_t& socket, zmq::message_t part,
                    zmq::send_flags flags = zmq::send_flags::none) {
  return attempt([&] {
    return zmq_msg_send(part.handle(), socket.handle(), static_cast<int>(flags) | ZMQ_DONTWAIT);
  });
}

/// Gives false if nothing has arrived, and only then is the socket's descriptor armed.
inline bool tryReceive(zmq::socket_t& socket, zmq::message_t& part) {
  return attempt([&] { return zmq_msg_recv(part.handle(), socket.handle(), ZMQ_DONTWAIT); });
}

}  // namespace paraml::cellrt
