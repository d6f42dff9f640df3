#include "host/debug/server.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <atomic>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <csignal>
#include <set>
#include <thread>

namespace paraml::host::debug {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using namespace std::chrono_literals;
using asio::ip::tcp;
using Error = boost::system::error_code;

/// One type for all handlers, so that each of Beast's operations is compiled once.
using Handler = std::function<void(Error, std::size_t)>;

constexpr std::uint32_t mostHeaderBytes = 64 * 1024;  // Cookies of other servers on loopback come.
constexpr std::size_t mostBodyBytes = 64 * 1024;
constexpr std::size_t mostConnections = 128;
constexpr auto patience = 30s;
constexpr auto reloadTime = 4s;

}  // namespace

/// One thread does all the networking. Another answers questions, which may take long.
class Server::Listener {
 public:
  Listener(std::uint16_t wanted, Client client);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  void accept();
  /// A page has come, has gone, or is loading.
  void noteLife();

  const Client client;
  const Gate gate;
  std::uint16_t port = 0;
  std::size_t connections = 0;
  std::set<Connection*> watchers;
  bool watched = false;
  std::atomic<bool> announcing = false;
  asio::io_context context;
  asio::io_context questions;

 private:
  tcp::acceptor acceptor_{context};
  asio::steady_timer retry_{context};
  asio::steady_timer farewell_{context};
  std::thread networker_;
  std::thread answerer_;
};

/// Carries one request and its reply.
class Server::Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Listener& listener, tcp::socket socket)
      : listener_(listener), socket_(std::move(socket)), deadline_(listener.context) {
    ++listener_.connections;
    parser_.header_limit(mostHeaderBytes);
    parser_.body_limit(mostBodyBytes);
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { --listener_.connections; }

  void start() {
    limitTime();
    const Handler handler = [self = shared_from_this()](Error error, std::size_t) {
      if (error == http::error::body_limit || error == http::error::header_limit) {
        self->send({.status = 413, .body = "The request is too long.\n"});
      } else if (error) {
        self->send({.status = 400, .body = "The request is not HTTP.\n"});
      } else {
        self->serve(self->parser_.get());
      }
    };
    http::async_read(socket_, received_, parser_, handler);
  }

  /// A page that is slow to read needs only one announcement.
  void announce() {
    constexpr std::string_view message = "data: changed\n\n";
    behind_ = std::exchange(writing_, true);
    if (!behind_) {
      const Handler handler = [self = shared_from_this()](Error, std::size_t) {
        self->finishAnnouncing();
      };
      asio::async_write(socket_, asio::buffer(message), handler);
    }
  }

 private:
  void serve(const http::request<http::string_body>& request) {
    Gate::Visit visit{request.method_string(), request.target(), request[http::field::host]};
    if (request.count(http::field::origin) > 0) {
      visit.origin = request[http::field::origin];
    }
    if (!listener_.gate.admits(visit)) {
      send({.status = 403, .body = "Open the whole address that paraml debug printed.\n"});
      return;
    }
    listener_.noteLife();
    auto route = listener_.gate.route(visit);
    if (auto* reply = std::get_if<Reply>(&route)) {
      send(std::move(*reply));
    } else if (std::holds_alternative<Gate::Watch>(route)) {
      listener_.watchers.insert(this);
      listener_.watched = true;
      send({.type = "text/event-stream", .body = "retry: 500\n\n"});
    } else {
      deadline_.cancel();
      asio::post(listener_.questions,
                 [self = shared_from_this()]() mutable { answer(std::move(self)); });
    }
  }

  /// Hands the connection back, since only the networking thread may release it.
  static void answer(std::shared_ptr<Connection> self) {
    Listener& listener = self->listener_;
    Reply reply = listener.client.answer(self->parser_.get().body());
    asio::post(listener.context, [self = std::move(self), reply = std::move(reply)]() mutable {
      self->send(std::move(reply));
    });
  }

  void send(Reply reply) {
    const bool watches = listener_.watchers.contains(this);
    response_.result(reply.status);
    response_.set(http::field::content_type, reply.type);
    for (const auto& [name, value] : protectiveHeaders()) {
      response_.set(name, value);
    }
    response_.keep_alive(false);
    response_.body() = std::move(reply.body);
    if (watches) {
      deadline_.cancel();
    } else {
      response_.prepare_payload();
      limitTime();
    }
    const Handler handler = [self = shared_from_this(), watches](Error error, std::size_t) {
      if (watches) {
        self->finishAnnouncing();
      } else {
        std::ignore = self->socket_.shutdown(tcp::socket::shutdown_send, error);
      }
      self->awaitClose();
    };
    http::async_write(socket_, response_, handler);
  }

  void finishAnnouncing() {
    writing_ = false;
    if (std::exchange(behind_, false)) {
      announce();
    }
  }

  /// Closing first, with input unread, could destroy the reply on its way.
  void awaitClose() {
    const Handler handler = [self = shared_from_this()](Error error, std::size_t) {
      if (!error) {
        self->awaitClose();
      } else if (self->listener_.watchers.erase(self.get()) > 0) {
        self->listener_.noteLife();
      }
    };
    socket_.async_read_some(asio::buffer(ignored_), handler);
  }

  void limitTime() {
    deadline_.expires_after(patience);
    deadline_.async_wait([weak = weak_from_this()](Error error) {
      if (const auto self = weak.lock(); self && !error) {
        std::ignore = self->socket_.close(error);
      }
    });
  }

  Listener& listener_;
  tcp::socket socket_;
  asio::steady_timer deadline_;
  boost::beast::flat_buffer received_{mostHeaderBytes + mostBodyBytes};
  http::request_parser<http::string_body> parser_;
  http::response<http::string_body> response_;
  std::array<char, 4096> ignored_{};
  bool writing_ = true;
  bool behind_ = false;
};

Server::Listener::Listener(std::uint16_t wanted, Client client) : client(std::move(client)) {
  try {
    acceptor_ = tcp::acceptor(context, {asio::ip::address_v4::loopback(), wanted});
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(
        fmt::format("cannot listen on port {}: {}", wanted, error.code().message()));
  }
  fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
  port = acceptor_.local_endpoint().port();
  accept();

  // Signals are for the program's thread.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  networker_ = std::thread([this] { context.run(); });
  answerer_ = std::thread([this, busy = asio::make_work_guard(questions)] { questions.run(); });
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

Server::Listener::~Listener() {
  context.stop();
  questions.stop();
  networker_.join();
  answerer_.join();
}

void Server::Listener::accept() {
  acceptor_.async_accept([this](Error error, tcp::socket socket) {
    if (!error && connections < mostConnections) {
      fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
      std::ignore = socket.set_option(tcp::no_delay(true), error);
      std::make_shared<Connection>(*this, std::move(socket))->start();
    }
    // A lack of descriptors would otherwise make this spin.
    retry_.expires_after(error ? 100ms : 0ms);
    retry_.async_wait([this](Error) { accept(); });
  });
}

void Server::Listener::noteLife() {
  farewell_.expires_after(reloadTime);
  farewell_.async_wait([this](Error error) {
    if (!error && watched && watchers.empty()) {
      client.abandoned();
    }
  });
}

Server::Server(std::uint16_t port, Client client)
    : listener_(std::make_unique<Listener>(port, std::move(client))) {}

Server::~Server() = default;

std::string Server::address() const {
  return fmt::format("http://127.0.0.1:{}/{}/", listener_->port, listener_->gate.token());
}

void Server::announce() {
  if (listener_->announcing.exchange(true)) {
    return;
  }
  asio::post(listener_->context, [&listener = *listener_] {
    listener.announcing = false;
    for (Connection* watcher : listener.watchers) {
      watcher->announce();
    }
  });
}

}  // namespace paraml::host::debug
