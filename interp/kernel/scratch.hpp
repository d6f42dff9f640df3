#pragma once

#include <cstddef>
#include <vector>

namespace paraml::interp::kernel {

/// Working memory that starts on a cache line, and is kept from call to call.
class Scratch {
 public:
  /// What it held may be lost.
  std::byte* atLeast(std::size_t bytes) {
    if (lines_.size() * sizeof(Line) <= bytes) {
      lines_.resize(bytes / sizeof(Line) + 1);
    }
    return lines_.front().bytes;
  }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  std::vector<Line> lines_;
};

}  // namespace paraml::interp::kernel
