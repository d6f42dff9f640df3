// The network of real cells. A node receives on one ROUTER, and sends on a DEALER for each peer,
// which it connects on first use. Within a machine the sockets are files in a folder that only the
// user can enter, and between machines they are TCP with CURVE.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cellrt/key.hpp"
#include "cellrt/network.hpp"

namespace paraml::cellrt {

/// A link between two machines has failed, and the run cannot go on with both its ends.
struct Complaint {
  enum class Kind : std::uint8_t {
    Gap,      ///< A connection broke, and took with it something that the peer had sent
    Silence,  ///< The peer could not be reached for the time-out
  };

  Kind kind = Kind::Gap;
  NodeId from = 0;
  Incarnation fromIncarnation = 0;
  NodeId peer = 0;
  Incarnation peerIncarnation = 0;
};

struct TcpOptions {
  Key key;
  int listener = -1;
  /// ADDRESS:PORT for each node, and nothing for those that use the folder.
  std::vector<std::string> endpoints;
  Time timeout{};
  std::function<void(const Complaint&)> complain;
};

struct ZeroMqOptions {
  Shape shape;
  NodeId self = 0;
  std::string folder;
  /// Already listens at this node's `socketPath`, so that no peer need wait for it to start. It is
  /// -1 if all the others use TCP.
  int listener = -1;
  std::vector<Location> locations;
  Incarnation incarnation = 0;
  std::optional<TcpOptions> tcp;
};

std::string socketPath(const std::string& folder, NodeId node);

/// A descriptor that listens at `path`, and is closed on exec.
int listenAt(const std::string& path);

/// It does not watch over cells, and so never calls `Receiver::lose`.
std::unique_ptr<Network> makeZeroMqNetwork(ZeroMqOptions options);

}  // namespace paraml::cellrt
