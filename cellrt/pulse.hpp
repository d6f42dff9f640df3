// The beat by which a time-out is counted.
//
// Silence is measured in beats of the one who listens, and never by the clock. However long that
// one computes, is stopped or is suspended, it counts as one beat.
#pragma once

#include <algorithm>

#include "cellrt/network.hpp"

namespace paraml::cellrt {

class Pulse {
 public:
  explicit Pulse(Time timeout)
      : patience_(std::max(fewestBeats, timeout / longestInterval)),
        interval_(timeout / patience_) {}

  /// Whether a beat has come.
  bool beats(Time now) {
    const bool clockWentBack = next_ - now > interval_;
    if (now < next_ && !clockWentBack) {
      return false;
    }
    next_ = now + interval_;
    return true;
  }

  Time next() const { return next_; }
  Time interval() const { return interval_; }

  /// How many beats make the time-out.
  std::int64_t patience() const { return patience_; }

 private:
  static constexpr std::int64_t fewestBeats = 10;
  static constexpr Time longestInterval = std::chrono::seconds(1);

  std::int64_t patience_;
  Time interval_;
  Time next_{};
};

}  // namespace paraml::cellrt
