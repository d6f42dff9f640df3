// The first step of the handshake: one line, which the launcher carries to each agent.
//
// Its first word names the host's build, whatever the rest may look like in other versions.
#pragma once

#include "cellrt/key.hpp"
#include "host/cluster/launcher.hpp"

namespace paraml::host {

struct Invitation {
  /// Opens only the agents' links to the host, and is of no use once they have all joined.
  cellrt::Key key;
  Launcher launcher = Launcher::Ssh;
  cellrt::Time timeout{};
  std::string interface;
  std::uint16_t port = 0;
  std::vector<std::string> addresses;  ///< The host's

  std::string text() const;
  /// Throws if it is not one, or comes from another build.
  static Invitation parse(const std::string& line);
};

}  // namespace paraml::host
