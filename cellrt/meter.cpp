#include "cellrt/meter.hpp"

#include "cellrt/cell.hpp"

namespace paraml::cellrt {
namespace {

/// Of intervals, and likewise of messages. The host has a quarter, and the cells share the rest.
constexpr std::size_t mostEvents = 1'000'000;

std::size_t eventsFor(const CellOptions& options) {
  if (options.detail != Detail::Events) {
    return 0;
  }
  return options.self == options.shape.host() ? mostEvents / 4
                                              : mostEvents / 4 * 3 / options.shape.cells();
}

}  // namespace

Meter::Meter(const CellOptions& options, Network& network, const gc::Heap& heap)
    : network_(network), simulated_(options.simulated) {
  if (options.detail != Detail::Nothing) {
    recorder_ = std::make_unique<Recorder>(network, simulated_ ? nullptr : &heap, options.origin,
                                           eventsFor(options));
  }
}

void Meter::serve(const Process* process, Activity activity) {
  const bool combines = process != nullptr && process->role == Process::Role::Combiner;
  helpers_ = combines ? process->extrasIfAny()->helpers : 1;
  if (recorder_) {
    recorder_->switchTo(process != nullptr
                            ? Recorder::Task{activity, process->name->id(), process->site}
                            : Recorder::Task{activity});
  }
}

void Meter::rest() {
  helpers_ = 1;
  if (recorder_) {
    recorder_->switchTo(std::nullopt);
  }
}

/// Fuel is held back until each sample. That changes neither where the fiber finally stops, nor
/// what it has spent.
interp::Stop Meter::run(Process& process, std::int64_t& fuel) {
  using interp::Stop;
  while (true) {
    const std::int64_t given = recorder_ ? std::min(fuel, recorder_->untilSample()) : fuel;
    std::int64_t left = fuelLeft_ = given;
    const Stop stop = process.fiber->run(left);
    settle(left);
    const bool hurried = withheld_ > 0;
    left += std::exchange(withheld_, 0);
    fuel -= given - left;

    const Process::Pause pause = std::exchange(process.pause, Process::Pause::None);
    if (recorder_) {
      recorder_->spent(given - left);
      if (stop == Stop::OutOfFuel) {
        recorder_->sampleIfDue(*process.fiber);
      } else if (pause == Process::Pause::ToNoteSite) {
        process.extras().nextSite = recorder_->created(*process.fiber, process.site);
        continue;
      }
    }
    if (stop != Stop::OutOfFuel || fuel < 0 || hurried) {
      return pause == Process::Pause::ToSend ? Stop::OutOfFuel : stop;
    }
  }
}

}  // namespace paraml::cellrt
