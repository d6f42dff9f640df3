// When simulated cells die. A moment is a count of the cells' steps, so it needs no guess at how
// long the program runs; and the gaps between moments are of every order of size, so some seeds
// strike as a program starts, some in a recovery, and some late.
#pragma once

#include <cstdint>
#include <random>

#include "cellrt/network.hpp"

namespace paraml::cellrt {

class Faults {
 public:
  Faults(std::uint64_t count, std::uint64_t seed, NodeId cells)
      : left_(count), cells_(cells), random_(~seed), stepsLeft_(gap()) {}

  /// Called before each step of a cell: whether it dies instead.
  bool strikes() {
    if (left_ == 0 || --stepsLeft_ > 0) {
      return false;
    }
    --left_;
    stepsLeft_ = gap();
    return true;
  }

  /// From a death until the host hears of it.
  Time delay() { return std::chrono::microseconds(random_() % 5000); }

 private:
  std::uint64_t gap() {
    const std::uint64_t longest = std::uint64_t{cells_} << (1 + random_() % 10);
    return 1 + (random_() % longest);
  }

  std::uint64_t left_;
  NodeId cells_;
  std::mt19937_64 random_;
  std::uint64_t stepsLeft_;
};

}  // namespace paraml::cellrt
