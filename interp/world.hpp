// What the Basis needs from the process that runs it, and from that process's cell.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "gc/value.hpp"

namespace paraml::interp {

enum class StandardStream : std::uint8_t { Output = 1, Error = 2 };

class Journal;
struct StandardStreamChanges;

/// Each process is the World of its own fiber. A primitive that calls one of the `wake`
/// functions then parks; it may be woken early, and must look again.
class World {
 public:
  virtual ~World() = default;

  /// The world buffers what is written, and loses none of it.
  virtual void write(StandardStream stream, std::string_view text) = 0;
  virtual void flush(StandardStream stream) = 0;

  virtual void wakeWhenReadable(int descriptor) = 0;
  virtual void wakeWhenWritable(int descriptor) = 0;
  virtual void wakeAt(std::chrono::nanoseconds time) = 0;

  /// Since the Unix epoch.
  virtual std::chrono::nanoseconds now() = 0;

  /// Tells a clock that runs on fuel how much the calling primitive has left.
  virtual void settle(std::int64_t /*fuelLeft*/) {}

  struct SimulatedTimes {
    std::chrono::nanoseconds start;  ///< Of the run
    std::chrono::nanoseconds busy;   ///< Of this cell
    std::int64_t cell;
  };
  /// Nothing on a real machine.
  virtual std::optional<SimulatedTimes> simulatedTimes() { return std::nullopt; }

  /// Whether the OS process's standard input is this process's. If not, it has an empty one.
  virtual bool hasStandardInput() { return true; }

  virtual const std::string& programName() = 0;
  virtual std::span<const std::string> arguments() = 0;

  /// Absolute. Each process has its own, so primitives resolve relative paths against it.
  virtual const std::string& workingFolder() = 0;
  virtual void setWorkingFolder(std::string folder) = 0;

  /// An exception stamp that no other call in the run gives, from code::firstDynamicStamp up.
  virtual std::int64_t freshStamp() = 0;

  /// Adds a `unit -> unit` closure to those that run, last first, when the program ends.
  virtual void atExit(gc::Value action) = 0;

  /// Ends the whole program. The primitive then parks, and is never woken.
  virtual void exit(int status, bool runActions) = 0;

  /// The Basis's own record of the standard streams that this process has closed or redirected.
  /// It holds roots, and so must not outlast the heap.
  std::shared_ptr<StandardStreamChanges> standardStreamChanges;

  /// Of a process that has watched objects. It too must not outlast the heap.
  std::shared_ptr<Journal> journal;
};

}  // namespace paraml::interp
