#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace paraml::cellrt {

/// The secret half of a CURVE key pair. Both ends of a link have it, and each proves that it does.
struct Key {
  using Bytes = std::array<std::uint8_t, 32>;

  static Key fresh();
  static std::optional<Key> fromText(const std::string& text);

  /// One word.
  std::string text() const;
  Bytes publicHalf() const;

  Bytes secret{};
};

}  // namespace paraml::cellrt
