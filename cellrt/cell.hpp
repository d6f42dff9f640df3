// One node of a run: a cell, or the host. It is an ordinary object, of which several may share
// a Machine, and it reaches the others only through its Network. Whoever owns it calls `step`,
// and `wait` whenever there is nothing to run.
#pragma once

#include <algorithm>

#include "cellrt/census.hpp"
#include "cellrt/deadlock.hpp"
#include "cellrt/ending.hpp"
#include "cellrt/flow.hpp"
#include "cellrt/forms.hpp"
#include "cellrt/mailboxes.hpp"
#include "cellrt/meetings.hpp"
#include "cellrt/meter.hpp"
#include "cellrt/output.hpp"
#include "cellrt/placement.hpp"
#include "cellrt/post.hpp"
#include "cellrt/processes.hpp"
#include "cellrt/relay.hpp"
#include "cellrt/roster.hpp"
#include "cellrt/scheduler.hpp"
#include "cellrt/scopes.hpp"
#include "cellrt/sharing.hpp"
#include "cellrt/supervisor.hpp"

namespace paraml::cellrt {

struct CellOptions {
  Shape shape;
  NodeId self = 0;
  Incarnation incarnation = 0;
  std::string programName;
  std::vector<std::string> arguments;
  std::string folder;        ///< That in which the run began
  bool interactive = false;  ///< The run is a REPL's
  bool simulated = false;
  std::size_t sharingBytes = 0;  ///< The budget for remembered graphs
  Detail detail = Detail::Nothing;
  Time origin{};        ///< When the run began
  std::string machine;  ///< Its name, if the cell is one of a cluster
};

/// How the main process ended what it was last given.
struct MainEnd {
  enum class Kind : std::uint8_t { Returned, Raised, Exited };

  Kind kind = Kind::Returned;
  gc::Root value;  ///< The result or the exception
  std::string origin;
};

class Cell final : private Network::Receiver {
 public:
  /// The host has a supervisor, and a cell has none. The machine has `addPrimitives`' primitives.
  Cell(CellOptions options, interp::Machine& machine, Network& network,
       Supervisor* supervisor = nullptr);

  /// Takes in what has arrived, runs processes for about one slice, and sends what they sent.
  void step();

  /// Whether `step` would do nothing until a packet, a descriptor or `deadline` says otherwise.
  bool idle() const;
  std::optional<Time> deadline() const;

  /// Sleeps while the cell is idle, but no longer than until one of `inputs` is readable.
  void wait(std::span<const int> inputs = {});

  /// Has the node's main process apply a closure to unit. If it is parked in another, that goes on
  /// once this one has ended and `wakeMain` has been called.
  void startMain(gc::Value closure);
  void wakeMain();
  /// How many closures it has begun and not ended.
  std::size_t mainDepth() const { return interrupted_.size() + (main_.fiber ? 1 : 0); }
  const MainEnd& mainEnd() const { return mainEnd_; }
  /// Drops all those closures. The process keeps its name, and so its mail.
  void abortMain();
  Process& main() { return main_; }

  /// Sends a frame to any node. One for this node takes effect at once.
  template <class Kind>
  void tell(NodeId to, Kind frame) {
    if (to == self()) {
      Frame own(std::move(frame));
      handle(to, own);
    } else {
      post_.send(to, std::move(frame));
    }
  }

  /// The same for many nodes, each once however often it is listed.
  template <class Kind>
  void tellAll(Way way, std::vector<NodeId> to, Kind frame) {
    std::ranges::sort(to);
    to.erase(std::unique(to.begin(), to.end()), to.end());
    if (std::erase(to, self()) > 0) {
      tell(self(), frame);
    }
    if (!to.empty()) {
      post_.sendAll(way, to, std::move(frame));
    }
  }

  /// Notes memory that a name keeps, and that only some node's collection will free.
  void keepOutsideHeap(std::size_t bytes) { keptBytes_ += bytes; }

  Load load() const;

  /// Only on the host.
  std::string describeFailure(const Outcome& outcome);

  const CellOptions& options() const { return options_; }
  const Shape& shape() const { return options_.shape; }
  NodeId self() const { return options_.self; }
  bool isHost() const { return self() == shape().host(); }

  interp::Machine& machine() { return machine_; }
  Network& network() { return network_; }
  Supervisor& supervisor();
  Meter& meter() { return meter_; }
  Names& names() { return names_; }
  Packer& packer() { return packer_; }
  Sharing& sharing() { return sharing_; }
  Post& post() { return post_; }
  Placement& placement() { return placement_; }
  Scheduler& scheduler() { return scheduler_; }
  Output& output() { return output_; }
  Scopes& scopes() { return scopes_; }
  Forms& forms() { return forms_; }
  Mailboxes& mailboxes() { return mailboxes_; }
  Meetings& meetings() { return meetings_; }
  Processes& processes() { return processes_; }
  Ending& ending() { return ending_; }
  Census& census() { return census_; }
  Relay& relay() { return relay_; }
  Flow& flow() { return flow_; }
  Roster& roster() { return roster_; }
  Deadlock& deadlock() { return deadlock_; }

 private:
  void receive(NodeId from, std::string_view packet) override;
  void receiveBlock(NodeId from, marshal::SharedBlock block) override;
  void lose(NodeId cell, const std::string& reason) override;
  void handle(NodeId from, Frame& frame);
  void report(NodeId from, const Outcome& outcome);

  void runProcesses();
  std::int64_t runNext(std::int64_t fuel, std::int64_t slice);
  void endMain(MainEnd end);
  void collectIfDue();
  void retire(Name& name);

  CellOptions options_;
  interp::Machine& machine_;
  Network& network_;
  Supervisor* supervisor_;

  Meter meter_;
  Names names_;
  Packer packer_;
  Sharing sharing_;
  Post post_;
  Placement placement_;
  Scheduler scheduler_;
  Output output_;
  Scopes scopes_;
  Forms forms_;
  Mailboxes mailboxes_;
  Meetings meetings_;
  Processes processes_;
  Ending ending_;
  Census census_;
  Relay relay_;
  Flow flow_;
  Roster roster_;
  Deadlock deadlock_;

  Process& main_;
  std::vector<std::unique_ptr<interp::Fiber>> interrupted_;  ///< Of the main process
  MainEnd mainEnd_;
  std::size_t keptBytes_ = 0;
  std::size_t keptBytesAllowed_ = 0;
  bool justDelivered_ = false;
};

/// Adds the primitives of stdlib/parallel. They work only in fibers that a Cell runs.
void addPrimitives(interp::PrimitiveTable& table);

}  // namespace paraml::cellrt
