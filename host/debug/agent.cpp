// When to stop, and the primitives of code that is being debugged.
#include "host/debug/agent.hpp"

#include <boost/container_hash/hash.hpp>

#include "cellrt/cell.hpp"

namespace paraml::host::debug {
namespace {

using cellrt::Process;
using Cause = State::Cause;

/// Beyond so many, the place of a creation is only its innermost frame.
constexpr std::size_t mostOrigins = 2000;

/// Of the innermost marked frame.
std::optional<std::size_t> depthOf(const Process& process) {
  std::optional<std::size_t> depth;
  if (process.fiber) {
    interp::visitMarkedFrames(*process.fiber, [&](const interp::MarkedFrame& frame) {
      depth = frame.depth;
      return false;
    });
  }
  return depth;
}

protocol::Hit hitOf(const Process& process, Cause cause,
                    std::optional<protocol::MarkId> statement = {}) {
  return {cause, process.cell.self(), process.name->id(), statement};
}

/// Never 0, which is the main process's.
cellrt::SiteId siteOf(const protocol::Path& path) {
  std::size_t hash = path.cut ? 1 : 0;
  for (const protocol::Path::Entry& entry : path.entries) {
    boost::hash_combine(hash, entry.mark);
  }
  return static_cast<cellrt::SiteId>(hash) | 1U;
}

}  // namespace

void Agent::addPrimitives(interp::PrimitiveTable& table) {
  table["process_note_site"] = noteSite;
  table["debug_global"] = noteGlobal<false>;
  table["debug_global_raw"] = noteGlobal<true>;
}

gc::Word Agent::noteSite(interp::PrimitiveCall& call) {
  auto& origins = of(call).origins_;
  Process& creator = Process::of(call);
  protocol::Path path = pathOf(creator);
  cellrt::SiteId site = creator.site;
  if (!path.entries.empty()) {
    if (origins.size() >= mostOrigins && !origins.contains(siteOf(path))) {
      path = {{path.entries.back()}, true};
    }
    site = siteOf(path);
    origins.try_emplace(site, site, creator.site, std::move(path));
  }
  creator.extras().nextSite = site;
  return gc::Value().bits();
}

template <bool IsRaw>
gc::Word Agent::noteGlobal(interp::PrimitiveCall& call) {
  std::vector<Global>& globals = of(call).globals_;
  const auto index = static_cast<std::size_t>(call.integer(0));
  globals.resize(std::max(globals.size(), index + 1));
  globals[index] = {gc::Root(*call.heap, IsRaw ? gc::Value() : call.value(1)),
                    IsRaw ? std::optional(call.arguments[1]) : std::nullopt, true};
  return gc::Value().bits();
}

void Agent::obey(protocol::Orders orders) {
  orders_ = std::move(orders);
  arm();
}

void Agent::resume(const std::optional<protocol::Step>& step) {
  revealed_ = {};
  stepping_.reset();
  if (step) {
    Process* process = processOf(*owner_.cellOf(step->node), step->process);
    stepping_ = {*step, process != nullptr ? depthOf(*process).value_or(0) : 0};
    if (stepping_->depth == 0) {
      stepping_->step.motion = Motion::In;
    } else if (step->motion != Motion::In) {
      interp::trapReturn(*process->fiber);
    }
  }
  arm();
}

void Agent::setTally(Tally tally) {
  tally_ = std::move(tally);
  arm();
}

void Agent::arm() {
  statements.arm(orders_.breakpoints, stepping_ || replays());
}

Process* Agent::processOf(Cell& cell, cellrt::Id id) {
  const auto* name = cell.names().find<cellrt::ProcessName>(id);
  return name != nullptr ? name->process : nullptr;
}

bool Agent::steppedProcessIsGone() {
  if (!stepping_) {
    return false;
  }
  Cell* cell = owner_.cellOf(stepping_->step.node);
  return cell == nullptr || processOf(*cell, stepping_->step.process) == nullptr;
}

bool Agent::endsStep(const Process& process, bool outermost) {
  if (!stepping_ || process.name->id() != stepping_->step.process) {
    return steppedProcessIsGone();
  }
  const Motion motion = stepping_->step.motion;
  if (motion == Motion::In || (outermost && process.role == Process::Role::Main)) {
    return true;
  }
  const std::size_t depth = depthOf(process).value_or(0);
  return motion == Motion::Over ? depth <= stepping_->depth : depth < stepping_->depth;
}

void Agent::reach(interp::World& world, std::uint32_t mark, bool outermost) {
  const auto& process = static_cast<Process&>(world);
  if (replays() ? tally_(process.name->id()) : endsStep(process, outermost)) {
    owner_.stop(hitOf(process, Cause::Step, mark));
  } else if (!replays() && orders_.breakpoints.contains(mark)) {
    owner_.stop(hitOf(process, Cause::Breakpoint, mark));
  }
}

void Agent::comeBack(interp::World& world) {
  const auto& process = static_cast<Process&>(world);
  if (stepping_ && stepping_->step.motion != Motion::In &&
      process.name->id() == stepping_->step.process && depthOf(process) < stepping_->depth) {
    owner_.stop(hitOf(process, Cause::Step));
  }
}

void Agent::escape(interp::World& world, gc::Value exception) {
  const auto& process = static_cast<Process&>(world);
  const bool isMain = process.role == Process::Role::Main;
  if (!replays() && (isMain || (orders_.stopsAtFailures && depthOf(process)))) {
    protocol::Hit hit = hitOf(process, Cause::Exception);
    hit.exception = reveal(exception.bits());
    owner_.stop(hit);
  }
}

}  // namespace paraml::host::debug
