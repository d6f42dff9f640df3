// The progress bar of one farm. It goes by real time, also in a simulation, and tells ML nothing.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "cellrt/supervisor.hpp"
#include "gc/heap.hpp"

namespace paraml::cellrt {

struct Headway {
  std::int64_t done = 0;
  std::int64_t total = 0;  ///< 0 if it is not known
  double perSecond = 0;
};

/// "[=====>          ]  37%  1,204 tasks  560/s  0:04 left"
std::string describeHeadway(const Headway& headway, std::string_view unit);

class Progress final : public gc::External {
 public:
  /// `done` is what was done before, and does not count towards the rate.
  Progress(std::string unit, std::int64_t done) : unit_(std::move(unit)), doneBefore_(done) {}

  std::string describe() const override { return "a progress bar"; }

  void show(Supervisor& supervisor, std::int64_t done, std::int64_t total);
  void end(Supervisor& supervisor) const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string unit_;
  std::int64_t doneBefore_;
  Clock::time_point began_ = Clock::now();
  Clock::time_point due_ = began_ + std::chrono::seconds(1);
  bool shown_ = false;
};

}  // namespace paraml::cellrt
