// The primitives of stdlib/parallel/runtime.sml, which gives their types.
//
// One that marshals gives `Done x` or `Refused why`. One that waits parks the process and gives a
// constant, and ML calls it again.
#include "cellrt/cell.hpp"
#include "cellrt/farm_primitives.hpp"

namespace paraml::cellrt {
namespace {

using gc::Value;
using gc::Word;
using interp::PrimitiveCall;
using State = ProcessName::State;

constexpr Word unit = Value().bits();

/// `Empty` of 'a box, and `Pending` of 'a verdict.
constexpr Word nothing = Value::fromInt(0).bits();

// The other constructors, numbered as the compiler does.
enum Attempt : Word { Done, Refused };
enum Verdict : Word { Stopped = 1, Returned, Raised, Unsendable };
enum class Source : std::uint8_t { Mail, End, Closing, After, At };

Cell& cellOf(const PrimitiveCall& call) {
  return Process::of(call).cell;
}

Word integer(std::int64_t n) {
  return Value::fromInt(n).bits();
}

Word truth(bool holds) {
  return Value::fromBool(holds).bits();
}

template <class Kind>
Kind& nameAt(const PrimitiveCall& call, unsigned index) {
  return Packer::unwrap<Kind>(call.value(index));
}

/// Calls `visit` on the elements of an ML list, for as long as it gives true.
void forEach(Value list, auto visit) {
  while (!list.isImmediate() && visit(list.field(0))) {
    list = list.field(1);
  }
}

Word waiting(PrimitiveCall& call, Word answer) {
  call.park();
  return answer;
}

Value unpack(PrimitiveCall& call, const Parcel& parcel) {
  return cellOf(call).meter().marshalling(&call, [&] {
    call.charge(parcel.fuel());
    return cellOf(call).packer().unpack(parcel);
  });
}

void pause(PrimitiveCall& call, Process::Pause reason) {
  Process::of(call).pause = reason;
  call.park();
}

enum class Packing : std::uint8_t { Sharing, Whole };

/// Packs `value`, and gives `Done (use parcel)` or the refusal.
template <Packing packing = Packing::Sharing>
Word withParcel(PrimitiveCall& call, Value value, auto use) {
  Cell& cell = cellOf(call);
  try {
    const Value result = cell.meter().marshalling(&call, [&] {
      Parcel parcel =
          packing == Packing::Sharing ? cell.sharing().pack(value) : cell.packer().pack(value);
      call.charge(parcel.fuel());
      cell.meter().settle(call.fuel);
      return use(std::move(parcel));
    });
    // A simulated cell sends each message at once.
    if (cell.options().simulated && cell.post().hasBatches()) {
      pause(call, Process::Pause::ToSend);
    }
    return call.heap->makeRecord({result}, Done).bits();
  } catch (const marshal::Unsendable& refusal) {
    return call.heap->makeRecord({call.heap->makeString(refusal.what())}, Refused).bits();
  }
}

Word verdictOf(PrimitiveCall& call, const Outcome& outcome) {
  switch (outcome.kind) {
    case Outcome::Kind::Returned:
      return call.heap->makeRecord({unpack(call, outcome.value)}, Returned).bits();
    case Outcome::Kind::Raised: {
      const Value exception = unpack(call, outcome.value);
      Process::of(call).relay(exception, outcome.text);
      return call.heap->makeRecord({exception}, Raised).bits();
    }
    case Outcome::Kind::Unsendable:
      return call.heap->makeRecord({call.heap->makeString(outcome.text)}, Unsendable).bits();
    case Outcome::Kind::Stopped:
      break;
  }
  return integer(Stopped);
}

// Exceptions that travel as values

Word exceptionOrigin(PrimitiveCall& call) {
  return call.heap->makeString(Process::of(call).originOf(call.value(0))).bits();
}

Word exceptionRelay(PrimitiveCall& call) {
  Process::of(call).relay(call.value(0), std::string(call.value(1).text()));
  return unit;
}

// Cells

Word cellRows(PrimitiveCall& call) {
  return integer(cellOf(call).shape().rows);
}

Word cellColumns(PrimitiveCall& call) {
  return integer(cellOf(call).shape().columns);
}

Word cellSelf(PrimitiveCall& call) {
  return integer(cellOf(call).self());
}

Word cellLocate(PrimitiveCall& call) {
  const Location location = cellOf(call).network().locate(call.integer(0));
  const Value machine = call.heap->makeString(location.machine);
  return call.heap->makeRecord({machine, Value::fromInt(location.pid)}).bits();
}

Word cellTraffic(PrimitiveCall& call) {
  const Traffic& traffic = cellOf(call).post().traffic();
  const Value sent = Value::fromInt(static_cast<std::int64_t>(traffic.sentBytes));
  const Value received = Value::fromInt(static_cast<std::int64_t>(traffic.receivedBytes));
  return call.heap->makeRecord({sent, received}).bits();
}

// Marshalling

Word marshalCopy(PrimitiveCall& call) {
  return withParcel<Packing::Whole>(call, call.value(0),
                                    [&](const Parcel& copy) { return unpack(call, copy); });
}

Word marshalSize(PrimitiveCall& call) {
  return withParcel<Packing::Whole>(call, call.value(0), [](const Parcel& parcel) {
    return Value::fromInt(static_cast<std::int64_t>(parcel.size()));
  });
}

Word marshalSame(PrimitiveCall& call) {
  return truth(call.value(0).field(0) == call.value(1).field(0));
}

Word nameSame(PrimitiveCall& call) {
  return truth(nameAt<Name>(call, 0).id() == nameAt<Name>(call, 1).id());
}

// Mail

Word mailboxNew(PrimitiveCall& call) {
  Cell& cell = cellOf(call);
  return cell.packer().wrap(cell.mailboxes().create(Process::of(call))).bits();
}

Word mailboxSend(PrimitiveCall& call) {
  return withParcel(call, call.value(1), [&](Parcel message) {
    cellOf(call).mailboxes().send(nameAt<MailboxName>(call, 0), std::move(message));
    return Value();
  });
}

Word mailboxBroadcast(PrimitiveCall& call) {
  std::vector<MailboxName*> mailboxes;
  forEach(call.value(0), [&](Value mailbox) {
    mailboxes.push_back(&Packer::unwrap<MailboxName>(mailbox));
    call.charge(operationFuel);
    return true;
  });
  return withParcel(call, call.value(1), [&](const Parcel& message) {
    cellOf(call).mailboxes().broadcast(mailboxes, message);
    return Value();
  });
}

bool owns(const PrimitiveCall& call, const MailboxName& mailbox) {
  return mailbox.owner == Process::of(call).name;
}

Word mailboxOwned(PrimitiveCall& call) {
  return truth(owns(call, nameAt<MailboxName>(call, 0)));
}

Word mailboxTake(PrimitiveCall& call) {
  auto& mailbox = nameAt<MailboxName>(call, 0);
  if (!owns(call, mailbox)) {
    return nothing;
  }
  if (!mailbox.mail.empty()) {
    return unpack(call, mailbox.mail.pop()).bits();
  }
  if (call.value(1).toBool()) {
    mailbox.awaited = true;
    call.park();
  } else {
    // A process that polls in a loop should soon let the cell look for news.
    call.charge(operationFuel);
  }
  return nothing;
}

/// One of the list that `select` takes: (source, subject, action).
struct Choice {
  explicit Choice(Value choice)
      : source(static_cast<Source>(choice.field(0).toInt())), subject(choice.field(1)) {}

  MailboxName& mailbox() const { return Packer::unwrap<MailboxName>(subject); }

  /// The process whose end is awaited, if any.
  ProcessName* watched() const {
    if (source == Source::End) {
      return &Packer::unwrap<ProcessName>(subject);
    }
    return source == Source::Closing ? mailbox().owner.get() : nullptr;
  }

  bool timed() const { return source == Source::After || source == Source::At; }

  Time deadline(const Process& process) const {
    return Time(subject.toInt()) + (source == Source::After ? process.selectBegan : Time::zero());
  }

  Source source;
  Value subject;
};

/// Gives the index of the first ready choice, ~1 for none, or ~2 for another's mailbox. One call
/// looks at all, so no mail can arrive between the look at a mailbox and that at its sender's end.
Word channelSelect(PrimitiveCall& call) {
  Process& process = Process::of(call);
  const Value choices = call.value(0);
  std::optional<Time> now;
  bool foreign = false;
  forEach(choices, [&](Value each) {
    const Choice choice(each);
    if (ProcessName* watched = choice.watched()) {
      process.cell.processes().watch(*watched);
    } else if (!choice.timed()) {
      foreign = !owns(call, choice.mailbox());
    } else if (!now) {
      process.settle(call.fuel);
      now = process.now();
    }
    call.charge(operationFuel / 10);
    return !foreign;
  });
  if (foreign) {
    return integer(-2);
  }
  if (now && call.value(1).toBool()) {
    process.selectBegan = *now;
  }

  // The search also stops at a process of which nothing is known yet: it may be long over.
  std::int64_t index = 0;
  bool ready = false;
  forEach(choices, [&](Value each) {
    const Choice choice(each);
    if (const ProcessName* watched = choice.watched()) {
      ready = watched->state == State::Ended;
      if (watched->state == State::Probed) {
        return false;
      }
    } else {
      ready = choice.timed() ? choice.deadline(process) <= *now : !choice.mailbox().mail.empty();
    }
    index += ready ? 0 : 1;
    return !ready;
  });
  if (ready) {
    return integer(index);
  }

  forEach(choices, [&](Value each) {
    const Choice choice(each);
    if (ProcessName* watched = choice.watched()) {
      Scheduler::wakeWith(process, watched->waiters);
    } else if (choice.timed()) {
      process.wakeAt(choice.deadline(process));
    } else {
      choice.mailbox().awaited = true;
    }
    return index-- > 0;
  });
  return waiting(call, integer(-1));
}

// Processes

Word formNew(PrimitiveCall& call) {
  Cell& cell = cellOf(call);
  return withParcel(call, call.value(0), [&](Parcel body) {
    return cell.packer().wrap(cell.forms().create(std::move(body)));
  });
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
  return waiting(call, nothing);
}

/// Gives the index of the first process that did not return, the length if all did, or ~1.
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
  return waiting(call, integer(-1));
}

Word processCancel(PrimitiveCall& call) {
  Process& caller = Process::of(call);
  caller.cell.processes().cancel(nameAt<ProcessName>(call, 0));
  return caller.cancelled ? waiting(call, unit) : unit;
}

Word scopeOpen(PrimitiveCall& call) {
  cellOf(call).scopes().open(Process::of(call));
  return unit;
}

Word scopeClose(PrimitiveCall& call) {
  return cellOf(call).scopes().close(Process::of(call)) ? truth(true) : waiting(call, truth(false));
}

// Meetings

Word pointNew(PrimitiveCall& call) {
  Cell& cell = cellOf(call);
  return withParcel(call, call.value(1), [&](Parcel combiner) {
    return cell.packer().wrap(cell.meetings().create(call.integer(0), std::move(combiner)));
  });
}

Word barrierNew(PrimitiveCall& call) {
  Cell& cell = cellOf(call);
  return cell.packer().wrap(cell.meetings().create(call.integer(0), std::nullopt)).bits();
}

Word pointArrive(PrimitiveCall& call) {
  return withParcel<Packing::Whole>(call, call.value(2), [&](Parcel value) {
    cellOf(call).meetings().arrive(Process::of(call), nameAt<PointName>(call, 0), call.integer(1),
                                   std::move(value));
    return Value();
  });
}

Word pointLeave(PrimitiveCall& call) {
  const std::optional<Outcome> met = std::exchange(Process::of(call).extras().meeting, {});
  return met ? verdictOf(call, *met) : waiting(call, nothing);
}

}  // namespace

void addPrimitives(interp::PrimitiveTable& table) {
  addFarmPrimitives(table);
  table.insert({
      {"exception_origin", exceptionOrigin},
      {"exception_relay", exceptionRelay},
      {"cell_rows", cellRows},
      {"cell_columns", cellColumns},
      {"cell_self", cellSelf},
      {"cell_locate", cellLocate},
      {"cell_traffic", cellTraffic},
      {"marshal_copy", marshalCopy},
      {"marshal_size", marshalSize},
      {"marshal_same", marshalSame},
      {"name_same", nameSame},
      {"mailbox_new", mailboxNew},
      {"mailbox_send", mailboxSend},
      {"mailbox_broadcast", mailboxBroadcast},
      {"mailbox_owned", mailboxOwned},
      {"mailbox_take", mailboxTake},
      {"channel_select", channelSelect},
      {"form_new", formNew},
      {"instance_begin", instanceBegin},
      {"instance_start", instanceStart},
      {"instance_abandon", instanceAbandon},
      {"process_note_site", processNoteSite},
      {"process_spawn", processSpawn},
      {"process_place", processPlace},
      {"process_share", processShare},
      {"process_set_share", processSetShare},
      {"process_outcome", processOutcome},
      {"process_await_all", processAwaitAll},
      {"process_cancel", processCancel},
      {"scope_open", scopeOpen},
      {"scope_close", scopeClose},
      {"point_new", pointNew},
      {"barrier_new", barrierNew},
      {"point_arrive", pointArrive},
      {"point_leave", pointLeave},
  });
}

}  // namespace paraml::cellrt
