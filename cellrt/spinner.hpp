// Staying awake for an answer that is about to come, while giving the core to whoever wants it.
//
// That saves a sleep and a wake-up, unless another program is busy on the core. A thread that
// yields to one loses a whole time slice, where one that sleeps gets the core back when it is
// woken. So each yield that takes long is followed by a rest from spinning, which grows while that
// goes on.
#pragma once

#include <sched.h>

#include <algorithm>

#include "cellrt/system.hpp"

namespace paraml::cellrt {

class Spinner {
 public:
  /// Longer than a round trip takes when nobody sleeps.
  static constexpr Time spinTime = std::chrono::microseconds(100);

  /// Calls `look`, at least once, until it gives true. Gives false if it is time to sleep.
  bool spin(Time end, auto look) {
    return spin(end, look, [] { return false; });
  }

  /// The same, where `stepAside` may find another core when this one is wanted.
  bool spin(Time end, auto look, auto stepAside) {
    while (!look()) {
      const Time before = systemTime();
      if (before >= end || before < restEnd_) {
        return false;
      }
      sched_yield();
      const Time after = systemTime();
      sharesCore_ = after - before > sharedYield && !stepAside();
      if (sharesCore_ && after - before > longYield) {
        rest_ = before - restEnd_ < soonAgain ? std::min(4 * rest_, longestRest) : shortestRest;
        restEnd_ = after + rest_;
      }
    }
    return true;
  }

  /// Whether something else ran when it last gave the core away.
  bool sharesCore() const { return sharesCore_; }

 private:
  static constexpr Time sharedYield = std::chrono::microseconds(2);
  static constexpr Time longYield = std::chrono::microseconds(500);
  static constexpr Time soonAgain = std::chrono::milliseconds(10);
  static constexpr Time shortestRest = std::chrono::milliseconds(1);
  static constexpr Time longestRest = std::chrono::milliseconds(250);

  bool sharesCore_ = false;
  Time rest_ = shortestRest;
  Time restEnd_{};
};

}  // namespace paraml::cellrt
