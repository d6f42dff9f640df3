#include "cellrt/key.hpp"

#include <unistd.h>
#include <zmq.h>

#include <stdexcept>
#include <system_error>

namespace paraml::cellrt {
namespace {

/// In ZeroMQ's Z85 encoding.
constexpr std::size_t textLength = 40;

}  // namespace

Key Key::fresh() {
  Key key;
  if (getentropy(key.secret.data(), key.secret.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a key");
  }
  return key;
}

std::optional<Key> Key::fromText(const std::string& text) {
  Key key;
  const bool valid =
      text.size() == textLength && zmq_z85_decode(key.secret.data(), text.c_str()) != nullptr;
  return valid ? std::optional(key) : std::nullopt;
}

std::string Key::text() const {
  std::array<char, textLength + 1> text{};
  return zmq_z85_encode(text.data(), secret.data(), secret.size());
}

Key::Bytes Key::publicHalf() const {
  std::array<char, textLength + 1> encoded{};
  if (zmq_curve_public(encoded.data(), text().c_str()) != 0) {
    throw std::runtime_error("this ZeroMQ library has no CURVE, which a cluster needs");
  }
  Bytes bytes{};
  zmq_z85_decode(bytes.data(), encoded.data());
  return bytes;
}

}  // namespace paraml::cellrt
