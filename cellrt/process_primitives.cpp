// The primitives of `Process`.
#include "cellrt/primitive_calls.hpp"

namespace paraml::cellrt::calls {
namespace {

Word formNew(PrimitiveCall& call) {
  Cell& cell = cellOf(call);
  return withParcel(call, call.value(0), [&](Parcel body) {
    return cell.packer().wrap(cell.forms().create(std::move(body)));
  });
}

/// Waits, unless the caller has chosen a cell, while none is alive but one is being replaced.
Word processAwaitCell(PrimitiveCall& call) {
  Process& creator = Process::of(call);
  const bool placed = creator.extrasIfAny() != nullptr && creator.extras().placement;
  return truth(!placed && creator.cell.roster().awaitAnyCell(creator) &&
               park(call, Awaited::Other));
}

/// Comes just before each creation.
Word processNoteSite(PrimitiveCall& call) {
  if (cellOf(call).meter().recorder() != nullptr) {
    pause(call, Process::Pause::ToNoteSite);
  }
  return unit;
}

Word instanceBegin(PrimitiveCall& call) {
  Process& creator = Process::of(call);
  creator.extras().described.push_back(creator.cell.processes().reserve(creator));
  return unit;
}

Word instanceStart(PrimitiveCall& call) {
  Process& creator = Process::of(call);
  return withParcel(call, call.value(1), [&](Parcel argument) {
    const Held<ProcessName> name = std::move(creator.extras().described.back());
    creator.extras().described.pop_back();
    creator.cell.processes().start(creator, *name, &nameAt<FormName>(call, 0), std::move(argument));
    return creator.cell.packer().wrap(name);
  });
}

Word instanceAbandon(PrimitiveCall& call) {
  Process& creator = Process::of(call);
  creator.cell.processes().abandon(*creator.extras().described.back());
  creator.extras().described.pop_back();
  return unit;
}

Word processSpawn(PrimitiveCall& call) {
  Process& creator = Process::of(call);
  return withParcel(call, call.value(0), [&](Parcel body) {
    const Held<ProcessName> name = creator.cell.processes().reserve(creator);
    creator.cell.processes().start(creator, *name, nullptr, std::move(body));
    return creator.cell.packer().wrap(name);
  });
}

/// Sets the caller's placement, and gives the former one; ~1 is none.
Word processPlace(PrimitiveCall& call) {
  std::optional<NodeId>& placement = Process::of(call).extras().placement;
  const std::int64_t former = placement ? std::int64_t{*placement} : -1;
  placement = call.integer(0) < 0 ? std::nullopt : std::optional<NodeId>(call.integer(0));
  return integer(former);
}

/// It changes only for the main process, between the phrases of a REPL.
Word processScope(PrimitiveCall& call) {
  return integer(static_cast<std::int64_t>(Process::of(call).scope));
}

Word processShare(PrimitiveCall& call) {
  return integer(Process::of(call).extras().share);
}

Word processSetShare(PrimitiveCall& call) {
  Process::of(call).extras().share = call.integer(0);
  return unit;
}

Word processOutcome(PrimitiveCall& call) {
  auto& name = nameAt<ProcessName>(call, 0);
  cellOf(call).processes().ask(name);
  if (name.outcome) {
    return verdictOf(call, *name.outcome);
  }
  Scheduler::wakeWith(Process::of(call), name.waiters);
  return integer(park(call, Awaited::End) ? Pending : Deadlocked);
}

/// Gives the index of the first process that did not return, the length if all did, ~1 after
/// a wait, or ~2 in a deadlock.
Word processAwaitAll(PrimitiveCall& call) {
  Process& process = Process::of(call);
  std::vector<ProcessName*> pending;
  std::optional<std::int64_t> failure;
  std::int64_t length = 0;
  forEach(call.value(0), [&](Value handle) {
    auto& name = Packer::unwrap<ProcessName>(handle);
    process.cell.processes().ask(name);
    if (!name.outcome) {
      pending.push_back(&name);
    } else if (name.outcome->kind != Outcome::Kind::Returned && !failure) {
      failure = length;
    }
    ++length;
    return true;
  });
  call.charge(length * operationFuel / 10);
  if (failure || pending.empty()) {
    return integer(failure.value_or(length));
  }
  for (ProcessName* name : pending) {
    Scheduler::wakeWith(process, name->waiters);
  }
  process.awaitedResults = pending.size();
  return integer(park(call, Awaited::End) ? -1 : -2);
}

Word processCancel(PrimitiveCall& call) {
  Process& caller = Process::of(call);
  caller.cell.processes().cancel(nameAt<ProcessName>(call, 0));
  if (caller.cancelled) {
    call.park();
  }
  return unit;
}

Word scopeOpen(PrimitiveCall& call) {
  cellOf(call).scopes().open(Process::of(call));
  return unit;
}

Word scopeClose(PrimitiveCall& call) {
  const bool closed = cellOf(call).scopes().close(Process::of(call));
  if (!closed) {
    park(call, Awaited::Scope);
  }
  return truth(closed);
}

}  // namespace

void addProcessPrimitives(interp::PrimitiveTable& table) {
  table.insert({
      {"form_new", formNew},
      {"instance_begin", instanceBegin},
      {"instance_start", instanceStart},
      {"instance_abandon", instanceAbandon},
      {"process_note_site", processNoteSite},
      {"process_await_cell", processAwaitCell},
      {"process_spawn", processSpawn},
      {"process_place", processPlace},
      {"process_scope", processScope},
      {"process_share", processShare},
      {"process_set_share", processSetShare},
      {"process_outcome", processOutcome},
      {"process_await_all", processAwaitAll},
      {"process_cancel", processCancel},
      {"scope_open", scopeOpen},
      {"scope_close", scopeClose},
  });
}

}  // namespace paraml::cellrt::calls
