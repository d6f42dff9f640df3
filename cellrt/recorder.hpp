// Keeps a node's Recording, in bounded memory however long the run.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <optional>

#include "cellrt/names.hpp"
#include "cellrt/recording.hpp"
#include "interp/machine.hpp"

namespace paraml::cellrt {

class Recorder {
 public:
  /// What the node is doing, and for whom.
  struct Task {
    Activity activity = Activity::Computing;
    Id process = 0;
    SiteId site = 0;
    bool operator==(const Task&) const = default;
  };

  /// `heap` is null if collections take no time.
  Recorder(Network& network, const gc::Heap* heap, Time origin, std::size_t mostEvents);

  /// Nothing for waiting. Gives the task that this ends.
  std::optional<Task> switchTo(std::optional<Task> task);
  const std::optional<Task>& task() const { return task_; }

  void sent(Net net, std::span<const NodeId> to, std::size_t bytes);
  void count(const Recording::Barriers& barriers) { recording_.barriers += barriers; }

  /// Notes that the process on this stopped fiber creates another. `own` is its own site.
  SiteId created(const interp::Fiber& creator, SiteId own);

  /// How much fuel may be spent before the next sample.
  std::int64_t untilSample() const { return std::max<std::int64_t>(0, sampleFuel - unsampled_); }
  void spent(std::int64_t fuel) { unsampled_ += fuel; }
  /// For a fiber that has run out of fuel.
  void sampleIfDue(const interp::Fiber& fiber);

  /// Ends the recording.
  Recording take();

 private:
  /// A prime, so that no loop keeps step with it.
  static constexpr std::int64_t sampleFuel = 10'007;

  using Place = std::pair<const interp::LoadedUnit*, code::PositionIndex>;

  std::int64_t now() { return (network_.now() - origin_).count(); }
  static Place placeOf(const interp::Fiber& fiber);
  static SourceLine lineOf(const Place& place);
  void note(const Task& task, std::int64_t begin, std::int64_t end);
  void addToBuckets(Activity activity, std::int64_t begin, std::int64_t end);
  template <class Event>
  void keep(std::vector<Event>& events, const Event& event);

  Network& network_;
  const gc::Heap* heap_;
  Time origin_;
  std::size_t mostEvents_;

  Recording recording_;
  std::optional<Task> task_;
  std::int64_t since_ = 0;
  double collectingSeconds_ = 0;  ///< By then
  std::int64_t unsampled_ = 0;
  boost::unordered_flat_map<Place, std::int64_t> fuelByPlace_;
  boost::unordered_flat_map<Place, SiteId> sites_;
};

std::string encode(const Recording& recording);
Recording decodeRecording(std::string_view bytes);

}  // namespace paraml::cellrt
