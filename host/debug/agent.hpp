// The debugger within one OS process: it decides when the program stops there, and answers for the
// nodes that share its machine.
#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "cellrt/process.hpp"
#include "host/debug/protocol.hpp"
#include "interp/inspector.hpp"

namespace paraml::host::debug {

class Agent final : public interp::Inspector {
 public:
  using Cell = cellrt::Cell;

  class Owner {
   public:
    /// Returns when the program is to go on.
    virtual void stop(const protocol::Hit& hit) = 0;
    virtual void print(interp::StandardStream stream, std::string_view text) = 0;
    /// Null if the node is not here, or is dead.
    virtual Cell* cellOf(cellrt::NodeId node) = 0;

   protected:
    ~Owner() = default;
  };

  /// What the program has done that a replay could not simply do again.
  struct Effects {
    std::string firstChange;  ///< Of the world outside, as in "wrote the file x"
    bool readsInput = false;
  };

  explicit Agent(Owner& owner) : owner_(owner) {}

  static Agent& of(const interp::PrimitiveCall& call) {
    return static_cast<Agent&>(*call.machine->inspector());
  }
  static void addPrimitives(interp::PrimitiveTable& table);

  void obey(protocol::Orders orders);
  /// Ends a stop.
  void resume(const std::optional<protocol::Step>& step);
  /// Then the step can never end at a statement.
  bool steppedProcessIsGone();

  /// While there is a tally, it sees every statement, and only it can stop the program.
  using Tally = std::function<bool(cellrt::Id process)>;
  void setTally(Tally tally);
  bool replays() const { return tally_ != nullptr; }

  /// Before the heap goes.
  void dropRoots() { globals_.clear(); }

  // agent_processes.cpp
  protocol::Survey::Answer answer(Cell& cell, const protocol::Survey& survey);
  protocol::Origins::Answer answer(Cell& cell, const protocol::Origins& origins);
  protocol::Counts::Answer answer(Cell& cell, const protocol::Counts& counts);
  static protocol::Load::Answer answer(Cell& cell, const protocol::Load& load);
  static protocol::Find::Answer answer(Cell& cell, const protocol::Find& find);
  protocol::Examine::Answer answer(Cell& cell, const protocol::Examine& examine);
  protocol::Locals::Answer answer(Cell& cell, const protocol::Locals& locals);
  protocol::Globals::Answer answer(Cell& cell, const protocol::Globals& globals);

  // agent_objects.cpp
  protocol::Read::Answer answer(Cell& cell, const protocol::Read& read);
  protocol::Describe::Answer answer(Cell& cell, const protocol::Describe& describe);
  protocol::Share::Answer answer(Cell& cell, const protocol::Share& share);
  protocol::Gather::Answer answer(Cell& cell, const protocol::Gather& gather);
  protocol::Write::Answer answer(Cell& cell, const protocol::Write& write);

  Effects effects;
  /// The main process has been woken by the time that a deadlock is seen.
  cellrt::Awaited mainAwaited = cellrt::Awaited::Other;

 private:
  struct Stepping {
    protocol::Step step;
    std::size_t depth = 0;  ///< Of the frame in which it began
  };

  struct Global {
    gc::Root value;
    std::optional<gc::Word> raw;
    bool isSet = false;
  };

  void reach(interp::World& world, std::uint32_t mark, bool outermost) override;
  void comeBack(interp::World& world) override;
  void escape(interp::World& world, gc::Value exception) override;
  void print(interp::StandardStream stream, std::string_view text) override {
    owner_.print(stream, text);
  }

  void arm();
  bool endsStep(const cellrt::Process& process, bool outermost);
  static gc::Word noteSite(interp::PrimitiveCall& call);
  template <bool IsRaw>
  static gc::Word noteGlobal(interp::PrimitiveCall& call);

  static cellrt::Process* processOf(Cell& cell, cellrt::Id id);
  static protocol::Path pathOf(const cellrt::Process& process);
  std::string doing(const cellrt::Process& process) const;
  protocol::Examine::Mailbox examine(Cell& cell, const cellrt::MailboxName& mailbox);

  /// Lets requests name it, if it is an object.
  gc::Word reveal(gc::Word value);
  gc::Value revealed(gc::Word object) const;

  Owner& owner_;
  protocol::Orders orders_;
  std::optional<Stepping> stepping_;
  Tally tally_;
  std::unordered_map<cellrt::SiteId, protocol::Origin> origins_;
  std::vector<Global> globals_;
  std::unordered_set<gc::Word> revealed_;
};

/// Has the primitives that reach outside the program note that in `Agent::effects`.
void watchEffects(interp::PrimitiveTable& table);

}  // namespace paraml::host::debug
