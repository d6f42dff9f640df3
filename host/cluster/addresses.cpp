#include "host/cluster/addresses.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <span>

#include "host/cells/crew.hpp"
#include "host/text.hpp"

namespace paraml::host {
namespace {

constexpr std::string_view listening = "cannot open a TCP port";

union SocketAddress {
  sockaddr any;
  sockaddr_in v4;
  sockaddr_in6 v6;
};

bool isV6(const std::string& text) {
  return text.find(':') != std::string::npos;
}

/// None if it is no address.
std::vector<std::uint8_t> bytesOf(const std::string& text) {
  std::vector<std::uint8_t> bytes(isV6(text) ? sizeof(in6_addr) : sizeof(in_addr));
  const bool valid = inet_pton(isV6(text) ? AF_INET6 : AF_INET, text.c_str(), bytes.data()) == 1;
  return valid ? bytes : std::vector<std::uint8_t>();
}

std::span<const std::byte> bytesIn(const sockaddr* address) {
  const auto* known = reinterpret_cast<const SocketAddress*>(address);
  return address->sa_family == AF_INET6 ? std::as_bytes(std::span(&known->v6.sin6_addr, 1))
                                        : std::as_bytes(std::span(&known->v4.sin_addr, 1));
}

std::string textOf(const sockaddr* address) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  inet_ntop(address->sa_family, bytesIn(address).data(), text.data(), text.size());
  return text.data();
}

std::optional<Address> parseSubnet(const std::string& text) {
  const std::size_t slash = text.find('/');
  const std::string address = text.substr(0, slash);
  const std::size_t mostBits = 8 * bytesOf(address).size();
  const std::optional<std::uint64_t> bits =
      slash == std::string::npos ? mostBits : parseNumber(text.substr(slash + 1));
  if (mostBits == 0 || !bits || *bits > mostBits) {
    return std::nullopt;
  }
  return Address{address, static_cast<int>(*bits)};
}

/// Nothing for one that is down, or needs a scope.
std::optional<Address> addressIn(const ifaddrs& entry) {
  const int family = entry.ifa_addr != nullptr ? entry.ifa_addr->sa_family : AF_UNSPEC;
  if ((family != AF_INET && family != AF_INET6) || (entry.ifa_flags & IFF_RUNNING) == 0) {
    return std::nullopt;
  }
  Address address{textOf(entry.ifa_addr)};
  for (const std::byte byte : bytesIn(entry.ifa_netmask)) {
    address.prefixBits += std::popcount(std::to_integer<std::uint8_t>(byte));
  }
  return Address{"fe80::", 10}.covers(address.text) ? std::nullopt : std::optional(address);
}

SocketAddress ownEndOf(int socket) {
  SocketAddress address{};
  socklen_t size = sizeof address;
  if (getsockname(socket, &address.any, &size) != 0) {
    throwSystemError("cannot learn a socket's address");
  }
  return address;
}

}  // namespace

bool Address::covers(const std::string& other) const {
  const std::vector<std::uint8_t> own = bytesOf(text);
  const std::vector<std::uint8_t> theirs = bytesOf(other);
  if (own.size() != theirs.size()) {
    return false;
  }
  const auto [place, differing] = std::ranges::mismatch(own, theirs);
  return place == own.end() ||
         (8 * (place - own.begin())) + std::countl_zero<std::uint8_t>(*place ^ *differing) >=
             prefixBits;
}

bool isInterface(const std::string& text) {
  return parseSubnet(text) || (!text.empty() && text.size() < IF_NAMESIZE &&
                               text.find_first_of("/ \t\r\n") == std::string::npos);
}

std::vector<Address> usableAddresses(const std::string& interface) {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) {
    throwSystemError("cannot list the network interfaces");
  }
  const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner(first, freeifaddrs);
  const std::optional<Address> subnet = parseSubnet(interface);
  std::vector<Address> addresses;
  std::vector<Address> loopback;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    const std::optional<Address> address = addressIn(*entry);
    if (address && (interface.empty() || interface == entry->ifa_name ||
                    (subnet && subnet->covers(address->text)))) {
      ((entry->ifa_flags & IFF_LOOPBACK) != 0 ? loopback : addresses).push_back(*address);
    }
  }
  addresses = addresses.empty() ? loopback : addresses;
  if (addresses.empty()) {
    throw std::runtime_error(fmt::format("{} has no address on {}", thisMachine(),
                                         interface.empty() ? "any interface" : interface));
  }
  std::ranges::stable_partition(addresses, [](const Address& one) { return !isV6(one.text); });
  addresses.resize(interface.empty() ? addresses.size() : 1);
  return addresses;
}

Descriptor listenByTcp(const std::string& interface) {
  const std::vector<Address> addresses = usableAddresses(interface);
  const bool v6 = isV6(addresses.back().text);
  Descriptor listener(
      socket(v6 ? AF_INET6 : AF_INET, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), listening);
  SocketAddress address{.v6 = {.sin6_family = static_cast<sa_family_t>(v6 ? AF_INET6 : AF_INET)}};
  if (!interface.empty()) {
    inet_pton(address.any.sa_family, addresses.front().text.c_str(),
              v6 ? static_cast<void*>(&address.v6.sin6_addr) : &address.v4.sin_addr);
  } else if (v6) {
    const int onlyV6 = 0;
    setsockopt(listener.get(), IPPROTO_IPV6, IPV6_V6ONLY, &onlyV6, sizeof onlyV6);
  }
  if (bind(listener.get(), &address.any, sizeof address) != 0 ||
      listen(listener.get(), SOMAXCONN) != 0) {
    throwSystemError(listening);
  }
  return listener;
}

std::uint16_t portOf(int socket) {
  const SocketAddress address = ownEndOf(socket);
  return ntohs(address.any.sa_family == AF_INET6 ? address.v6.sin6_port : address.v4.sin_port);
}

std::string addressOf(int socket) {
  const SocketAddress address = ownEndOf(socket);
  return textOf(&address.any);
}

std::string endpointOf(const std::string& address, std::uint16_t port) {
  return fmt::format("{}:{}", isV6(address) ? "[" + address + "]" : address, port);
}

std::string chooseAddress(const Whereabouts& from, const Whereabouts& to) {
  // That is the host's own machine, which the caller has reached already.
  if (to.ownEnd == to.hostEnd) {
    return from.hostEnd;
  }
  // An address that both have, such as that of a bridge for containers, leads nowhere.
  const auto isNeighbour = [&](const std::string& address) {
    return std::ranges::count(from.addresses, address, &Address::text) == 0 &&
           std::ranges::any_of(from.addresses,
                               [&](const Address& own) { return own.covers(address); });
  };
  const auto other = std::ranges::find_if(to.addresses, isNeighbour, &Address::text);
  return isNeighbour(to.ownEnd) || other == to.addresses.end() ? to.ownEnd : other->text;
}

}  // namespace paraml::host
