// One process, from its start on a cell to its end.
#pragma once

#include <array>
#include <boost/intrusive/set.hpp>
#include <forward_list>

#include "cellrt/frames.hpp"
#include "cellrt/recording.hpp"
#include "interp/machine.hpp"

namespace paraml::cellrt {

class Cell;

struct InCell;
struct InQueue;
struct InScope;

using TimerLink =
    boost::intrusive::set_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>>;

/// What a process starts from. A body takes the vector of the arguments, and gives a box.
struct Launch {
  Held<FormName> form;  ///< If not null, its image is the body
  Parcel body;
  boost::container::small_vector<Parcel, 1> arguments;
};

class Process final : public interp::World,
                      public Link<InCell>,
                      public Link<InQueue>,
                      public Link<InScope>,
                      public TimerLink {
 public:
  enum class Role : std::uint8_t {
    Ordinary,
    Main,      ///< Runs what its node gives it, one closure after another, and never ends
    Combiner,  ///< Combines the values of one meeting
  };

  /// Why a primitive has parked the fiber, if the process is to go on without being woken.
  enum class Pause : std::uint8_t { None, ToNoteSite, ToSend };

  /// What few processes need, kept apart so that the others are small.
  struct Extras {
    /// The instances whose `describe` is running, the innermost last.
    std::vector<Held<ProcessName>> described;
    std::vector<Id> openScopes;
    std::optional<NodeId> placement;
    /// If it is a farm's worker, how many workers its own farms may have; else 0.
    std::int64_t share = 0;
    /// Of a combiner: how many simulated processors share its work; 0 if that takes no time.
    std::int64_t helpers = 1;
    SiteId nextSite = 0;  ///< That of the process which it is about to create
    std::array<std::string, 2> partialLines;
    std::uint64_t printMark = 0;
    Held<MailboxName> pausedFor;  ///< While it awaits room
    /// Where it waits to meet. The main process may be aborted there, and outlive its turn.
    Held<PointName> awaitedPoint;
    std::optional<Outcome> meeting;
    /// The latest exception taken from another process, and where that one raised it.
    gc::Root relayed;
    std::string relayedOrigin;
  };

  Process(Cell& cell, Held<ProcessName> name, Role role, std::shared_ptr<const std::string> folder);

  static Process& of(const interp::PrimitiveCall& call) {
    return static_cast<Process&>(*call.world);
  }

  Extras& extras();
  const Extras* extrasIfAny() const { return extras_.get(); }

  /// The trace of an exception that the fiber has just raised or caught, from its first raise in
  /// any process.
  std::string originOf(gc::Value exception) const;
  std::string origin() const { return originOf(fiber->result()); }

  /// Notes where an exception that the library is about to raise here has come from.
  void relay(gc::Value exception, std::string origin);

  void write(interp::StandardStream stream, std::string_view text) override;
  void flush(interp::StandardStream stream) override;
  void wakeWhenReadable(int descriptor) override;
  void wakeWhenWritable(int descriptor) override;
  void wakeAt(Time time) override;
  Time now() override;
  void settle(std::int64_t fuelLeft) override;
  std::optional<SimulatedTimes> simulatedTimes() override;
  bool hasStandardInput() override;
  const std::string& programName() override;
  std::span<const std::string> arguments() override;
  const std::string& workingFolder() override { return *folder; }
  void setWorkingFolder(std::string path) override;
  std::int64_t freshStamp() override;
  void atExit(gc::Value action) override;
  void exit(int status, bool runActions) override;

  Cell& cell;
  const Held<ProcessName> name;
  const Role role;
  SiteId site = 0;
  std::shared_ptr<const std::string> folder;
  Id scope = 0;  ///< That in which it was created

  std::unique_ptr<Launch> launch;  ///< Until it has a fiber
  std::unique_ptr<interp::Fiber> fiber;

  // The scheduler's.
  bool woken = false;       ///< While it ran, so that it must not stay parked
  bool cancelled = false;   ///< While it ran
  bool deadlocked = false;  ///< It is to raise the exception, and not to wait again
  bool polledInVain = false;
  bool onlyTicks = false;  ///< Its timer does not count as life
  Awaited awaits = Awaited::Other;
  Pause pause = Pause::None;
  std::int64_t sliceLeft = 0;
  Time deadline{};
  std::forward_list<Wait> waits;

  Time selectBegan{};
  std::size_t awaitedResults = 0;  ///< If not 0, it waits for so many, or for one failure

 private:
  std::unique_ptr<Extras> extras_;
};

}  // namespace paraml::cellrt
