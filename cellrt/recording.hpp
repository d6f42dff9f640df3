// What one node did during a run. Times are nanoseconds from the start of the run.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cellrt/network.hpp"

namespace paraml::cellrt {

/// At any other time a node is waiting. A simulated one spends no time collecting.
enum class Activity : std::uint8_t { Computing, Marshalling, Collecting };
constexpr std::size_t activityCount = 3;

/// How much is recorded.
enum class Detail : std::uint8_t {
  Nothing,
  Summary,  ///< All but intervals and messages
  Events,
};

struct SourceLine {
  std::string file;
  std::uint32_t line = 0;
  std::string function;  ///< Empty at top level

  auto operator<=>(const SourceLine&) const = default;
  void serialize(auto& archive) { archive(file, line, function); }
};

/// A hash of the SourceLine at which a process was created; 0 for the main process, and for what
/// belongs to no process.
using SiteId = std::uint32_t;

struct Recording {
  static constexpr std::size_t maxBuckets = 256;

  using Times = std::array<std::int64_t, activityCount>;

  struct Flow {
    std::uint64_t messages = 0;
    std::uint64_t bytes = 0;
    void serialize(auto& archive) { archive(messages, bytes); }
  };

  /// The creator's node knows the place and the count, and the processes' own cells the time.
  struct Site {
    SourceLine place;
    std::uint64_t processes = 0;
    std::int64_t time = 0;
    void serialize(auto& archive) { archive(place, processes, time); }
  };

  /// Of the synchronous statements that this node has controlled.
  struct Barriers {
    std::uint64_t kept = 0;
    std::uint64_t dropped = 0;
    std::uint64_t exchanges = 0;  ///< Of rows, between the cells that need them

    void operator+=(const Barriers& more) {
      kept += more.kept;
      dropped += more.dropped;
      exchanges += more.exchanges;
    }
    void serialize(auto& archive) { archive(kept, dropped, exchanges); }
  };

  struct Interval {
    std::int64_t begin = 0;
    std::int64_t end = 0;
    Activity activity = Activity::Computing;
    SiteId site = 0;
    std::uint64_t process = 0;  ///< Its Id; 0 for none
    void serialize(auto& archive) { archive(begin, end, activity, site, process); }
  };

  struct Message {
    std::int64_t time = 0;
    Net net = Net::T;
    NodeId to = 0;  ///< The first receiver
    std::uint32_t receivers = 1;
    std::uint64_t bytes = 0;
    void serialize(auto& archive) { archive(time, net, to, receivers, bytes); }
  };

  Times totals{};
  /// The same by time: bucket i starts at i * bucketWidth, which is a power of two. Nodes may
  /// differ in their widths.
  std::vector<Times> buckets;
  std::int64_t bucketWidth = 1;

  std::array<Flow, netCount> sentByNet{};  ///< A packet for many nodes counts once
  std::map<NodeId, Flow> sentTo;           ///< Here it counts for each

  Barriers barriers;

  std::map<SiteId, Site> sites;
  /// Computing time, by sampling: the innermost line outside the library. With no file, the
  /// library.
  std::map<SourceLine, std::int64_t> lines;

  /// In order of time. Each list has a bound, and `eventsLost` counts what came after that.
  std::vector<Interval> intervals;
  std::vector<Message> messages;
  std::uint64_t eventsLost = 0;

  void serialize(auto& archive) {
    archive(totals, buckets, bucketWidth, sentByNet, sentTo, barriers, sites, lines, intervals,
            messages, eventsLost);
  }
};

}  // namespace paraml::cellrt
