// The debugger's HTTP server, on loopback and on threads of its own.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "host/debug/server_gate.hpp"

namespace paraml::host::debug {

class Server {
 public:
  /// Both are called on the server's threads, and neither may throw.
  struct Client {
    /// Is given one of the page's questions at a time, and may take long.
    std::function<Reply(const std::string& question)> answer;
    /// The last page has been closed, and none has come in the time that a reload takes.
    std::function<void()> abandoned;
  };

  /// With port 0, the system chooses one. Throws if the port cannot be had.
  Server(std::uint16_t port, Client client);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  /// Of the page, with the token.
  std::string address() const;

  /// Tells each open page that what it shows is out of date.
  void announce();

 private:
  class Listener;
  class Connection;

  std::unique_ptr<Listener> listener_;
};

}  // namespace paraml::host::debug
