// Accounts for a node's work: to its clock, which in a simulation only fuel moves, and to its
// recorder if it has one.
#pragma once

#include <memory>

#include "cellrt/process.hpp"
#include "cellrt/recorder.hpp"

namespace paraml::cellrt {

struct CellOptions;

/// What a cell may still spend once it has a message to send. Others then share its packet.
constexpr std::int64_t batchingFuel = 10'000;

class Meter {
 public:
  Meter(const CellOptions& options, Network& network, const gc::Heap& heap);

  /// Null unless the run is recorded.
  Recorder* recorder() { return recorder_.get(); }

  /// Until the next call, the node works for this process, or for none.
  void serve(const Process* process, Activity activity = Activity::Computing);
  void rest();

  /// Runs the fiber of the process that is served. Goes on through the pauses that a primitive
  /// asks for, and gives OutOfFuel for one that is to let messages leave.
  interp::Stop run(Process& process, std::int64_t& fuel);

  /// For a primitive: brings the clock up to date.
  void settle(std::int64_t fuelLeft) { spend(std::exchange(fuelLeft_, fuelLeft) - fuelLeft); }

  /// For a primitive that has sent something: has the fiber stop soon, so that the message leaves.
  /// The fuel that is taken from it for that is not spent.
  void hurry(interp::PrimitiveCall& call) {
    if (call.fuel > batchingFuel) {
      withheld_ += std::exchange(call.fuel, batchingFuel) - batchingFuel;
    }
  }

  /// For work outside any fiber.
  void spend(std::int64_t fuel) {
    if (simulated_ && helpers_ != 0) {
      network_.spend(fuel, helpers_);
    }
  }

  /// Gives `work()`, and counts its time as marshalling. `call` is null outside a primitive.
  auto marshalling(const interp::PrimitiveCall* call, auto work) {
    struct Scope {
      Meter& meter;
      const interp::PrimitiveCall* call;
      ~Scope() { meter.change(call, Activity::Computing); }
    } const scope{*this, call};
    change(call, Activity::Marshalling);
    return work();
  }

 private:
  void change(const interp::PrimitiveCall* call, Activity activity) {
    if (call != nullptr) {
      settle(call->fuel);
    }
    if (recorder_ && recorder_->task()) {
      recorder_->switchTo({{activity, recorder_->task()->process, recorder_->task()->site}});
    }
  }

  Network& network_;
  bool simulated_;
  std::unique_ptr<Recorder> recorder_;
  std::int64_t fuelLeft_ = 0;  ///< Of the running fiber, when the clock was last moved
  std::int64_t withheld_ = 0;
  std::int64_t helpers_ = 1;
};

}  // namespace paraml::cellrt
