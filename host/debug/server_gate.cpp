#include "host/debug/server_gate.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "host/debug/server_files.hpp"
#include "host/descriptor.hpp"

namespace paraml::host::debug {
namespace {

/// In a time that does not tell where they differ.
bool sameSecret(std::string_view guess, std::string_view secret) {
  if (guess.size() != secret.size()) {
    return false;
  }
  unsigned difference = 0;
  for (std::size_t index = 0; index < secret.size(); ++index) {
    difference |= static_cast<unsigned char>(guess[index] ^ secret[index]);
  }
  return difference == 0;
}

/// Any port will do, since a tunnel may bring the page to another.
bool isLoopback(std::string_view host) {
  const std::size_t colon = std::min(host.find(':'), host.size());
  const std::string_view name = host.substr(0, colon);
  return (name == "127.0.0.1" || name == "localhost") &&
         host.find_first_not_of("0123456789", colon + 1) == std::string_view::npos;
}

std::string_view typeOf(std::string_view file) {
  if (file.ends_with(".js")) {
    return "text/javascript; charset=utf-8";
  }
  if (file.ends_with(".svg")) {
    return "image/svg+xml";
  }
  return file.ends_with(".css") ? "text/css; charset=utf-8" : "text/html; charset=utf-8";
}

}  // namespace

std::span<const Header> protectiveHeaders() {
  static constexpr std::array<Header, 6> headers{{
      {"Content-Security-Policy",
       "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
       "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
       "require-trusted-types-for 'script'"},
      {"Cross-Origin-Opener-Policy", "same-origin"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      {"Referrer-Policy", "same-origin"},
      {"X-Content-Type-Options", "nosniff"},
      {"Cache-Control", "no-store"},
  }};
  return headers;
}

Gate::Gate() {
  std::array<unsigned char, 16> secret{};
  if (getentropy(secret.data(), secret.size()) != 0) {
    throwSystemError("cannot draw the debugger's token");
  }
  token_ = fmt::format("{:02x}", fmt::join(secret, ""));
}

bool Gate::admits(const Visit& visit) const {
  const std::string_view first = visit.target.substr(0, visit.target.find('/', 1));
  return sameSecret(first, "/" + token_) && isLoopback(visit.host) &&
         (!visit.origin || *visit.origin == fmt::format("http://{}", visit.host));
}

std::variant<Reply, Gate::Question, Gate::Watch> Gate::route(const Visit& visit) const {
  std::string_view path = visit.target.substr(1 + token_.size());
  path = path.substr(0, path.find('?'));
  if (path.empty()) {
    return Reply{.status = 404, .body = "The debugger's address ends with a slash.\n"};
  }
  if (visit.method != (path == "/ask" ? "POST" : "GET")) {
    return Reply{.status = 405, .body = "That method is not for this address.\n"};
  }
  if (path == "/ask") {
    return Question{};
  }
  if (path == "/events") {
    return Watch{};
  }
  const std::string_view name = path == "/" ? "debug/page/page.html" : path.substr(1);
  for (const PageFile& file : pageFiles()) {
    if (file.name == name) {
      return Reply{.type = typeOf(name), .body = std::string(file.text)};
    }
  }
  return Reply{.status = 404, .body = "There is no such file.\n"};
}

}  // namespace paraml::host::debug
