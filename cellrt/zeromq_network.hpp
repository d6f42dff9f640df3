// The network of real cells. A node receives on one ROUTER, and sends on a DEALER for each peer,
// which it connects on first use. The sockets are files in a folder that only the user can enter.
#pragma once

#include <memory>
#include <vector>

#include "cellrt/network.hpp"

namespace paraml::cellrt {

struct ZeroMqOptions {
  Shape shape;
  NodeId self = 0;
  std::string folder;
  /// Already listens at this node's `socketPath`, so that no peer need wait for it to start.
  int listener = -1;
  std::vector<Location> locations;
  Incarnation incarnation = 0;
};

std::string socketPath(const std::string& folder, NodeId node);

/// A descriptor that listens at `path`, and is closed on exec.
int listenAt(const std::string& path);

/// It does not watch over cells, and so never calls `Receiver::lose`.
std::unique_ptr<Network> makeZeroMqNetwork(ZeroMqOptions options);

}  // namespace paraml::cellrt
