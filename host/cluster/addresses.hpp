// The addresses of machines, and the choice among them where a machine has several.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host/descriptor.hpp"

namespace paraml::host {

struct Address {
  std::string text;  ///< IPv4 or IPv6
  int prefixBits = 0;

  /// Whether the other is in this one's subnet.
  bool covers(const std::string& other) const;
};

/// Whether it could be the name of an interface, or is a subnet such as 10.1.0.0/16.
bool isInterface(const std::string& text);

/// Those at which others may reach this machine, IPv4 first. Given an interface, the first of that
/// one's. Throws if there is none.
std::vector<Address> usableAddresses(const std::string& interface);

/// On a port that the system chooses. Without an interface, at all of the machine's addresses.
Descriptor listenByTcp(const std::string& interface);

/// Of this end of a socket.
std::uint16_t portOf(int socket);
std::string addressOf(int socket);

/// As TcpLink takes it.
std::string endpointOf(const std::string& address, std::uint16_t port);

/// What an agent has found out by calling the host.
struct Whereabouts {
  std::vector<Address> addresses;
  std::string ownEnd;
  std::string hostEnd;
};

/// The address at which one machine should call another.
std::string chooseAddress(const Whereabouts& from, const Whereabouts& to);

}  // namespace paraml::host
