// The host's end of its links with the agents.
#pragma once

#include "cellrt/tcp.hpp"
#include "host/cluster/messages.hpp"

namespace paraml::host {

class Switchboard {
 public:
  /// Names one connection. An agent that connected again would be another caller.
  using Caller = std::string;

  Switchboard(const cellrt::Key& key, Descriptor listener)
      : gate_(context_, key), router_(cellrt::openSocket(context_, zmq::socket_type::router)) {
    router_.set(zmq::sockopt::router_mandatory, true);
    gate_.open(router_, listener.release());
  }

  /// Gives false if the connection is known to have broken.
  bool send(const Caller& to, const ToAgent& message) {
    return cellrt::trySend(router_, zmq::message_t(to), zmq::send_flags::sndmore) &&
           cellrt::trySend(router_, zmq::message_t(encodeForAgent(message)));
  }

  std::optional<std::pair<Caller, ToHost>> receive() {
    zmq::message_t caller;
    zmq::message_t bytes;
    if (!cellrt::tryReceive(router_, caller) || !cellrt::tryReceive(router_, bytes)) {
      return std::nullopt;
    }
    return std::pair(caller.to_string(), decodeForHost(bytes.to_string()));
  }

  /// Readable when there is a message, if the last call was a `receive` that gave none.
  int descriptor() { return router_.get(zmq::sockopt::fd); }

 private:
  zmq::context_t context_;
  cellrt::Gate gate_;
  zmq::socket_t router_;
};

}  // namespace paraml::host
