// The primitives of `Channel`.
#include "cellrt/primitive_calls.hpp"

namespace paraml::cellrt::calls {
namespace {

// Constructors, numbered as the compiler does.
enum Receipt : Word { Again, Nothing, Foreign, Stuck, Received };
enum class Source : std::uint8_t { Mail, End, Closing, After, At, Tick };

/// What `channelSelect` gives in place of an index.
enum Selection : std::int8_t { NoneYet = -1, NotOwner = -2, Never = -3 };

Word mailboxNew(PrimitiveCall& call) {
  Cell& cell = cellOf(call);
  return cell.packer().wrap(cell.mailboxes().create(Process::of(call))).bits();
}

Word pauseFor(PrimitiveCall& call, MailboxName& mailbox) {
  cellOf(call).flow().pause(Process::of(call), mailbox);
  return integer(park(call, Awaited::Room) ? Paused : Jammed);
}

Word mailboxSend(PrimitiveCall& call) {
  auto& mailbox = nameAt<MailboxName>(call, 0);
  if (!cellOf(call).flow().admits(mailbox)) {
    return pauseFor(call, mailbox);
  }
  if (const auto bytes = cellOf(call).mailboxes().share(mailbox, call.value(1))) {
    call.charge(operationFuel + static_cast<std::int64_t>(*bytes / sizeof(Word)));
    return construct(call, Done, Value());
  }
  return withParcel(call, call.value(1), [&](Parcel message) {
    cellOf(call).mailboxes().send(mailbox, std::move(message));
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
  for (MailboxName* mailbox : mailboxes) {
    if (!cellOf(call).flow().admits(*mailbox)) {
      return pauseFor(call, *mailbox);
    }
  }
  return withParcel(call, call.value(1), [&](const Parcel& message) {
    cellOf(call).mailboxes().broadcast(std::move(mailboxes), message);
    return Value();
  });
}

bool owns(const PrimitiveCall& call, const MailboxName& mailbox) {
  return mailbox.owner == Process::of(call).name;
}

Word mailboxTake(PrimitiveCall& call) {
  auto& mailbox = nameAt<MailboxName>(call, 0);
  if (!owns(call, mailbox)) {
    return integer(Foreign);
  }
  if (!mailbox.mail.empty()) {
    const Letter letter = cellOf(call).mailboxes().take(mailbox);
    const auto* shared = std::get_if<gc::Root>(&letter.content);
    return construct(
        call, Received,
        shared != nullptr ? shared->get() : unpack(call, std::get<Parcel>(letter.content)));
  }
  if (call.value(1).toBool()) {
    mailbox.awaited = true;
    return integer(park(call, Awaited::Mail) ? Again : Stuck);
  }
  // A process that polls in a loop should soon let the cell look for news.
  call.charge(operationFuel);
  Process::of(call).polledInVain = true;
  return integer(Nothing);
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

  bool timed() const { return source >= Source::After; }

  Time deadline(const Process& process) const {
    if (source == Source::Tick && process.cell.options().simulated) {
      return Time::max();
    }
    return Time(subject.toInt()) + (source == Source::At ? Time::zero() : process.selectBegan);
  }

  Source source;
  Value subject;
};

/// Has the process woken by any of the choices up to `last`, and gives what it chiefly waits for.
Awaited awaitChoices(Process& process, Value choices, std::int64_t last) {
  Awaited awaited = Awaited::Other;
  process.onlyTicks = true;
  forEach(choices, [&](Value each) {
    const Choice choice(each);
    if (ProcessName* watched = choice.watched()) {
      Scheduler::wakeWith(process, watched->waiters);
      awaited = awaited == Awaited::Mail ? awaited : Awaited::End;
    } else if (choice.timed()) {
      process.wakeAt(choice.deadline(process));
      process.onlyTicks = process.onlyTicks && choice.source == Source::Tick;
    } else {
      choice.mailbox().awaited = true;
      awaited = Awaited::Mail;
    }
    return last-- > 0;
  });
  return awaited;
}

/// Gives the index of the first ready choice, or a Selection. One call looks at all, so no mail can
/// arrive between the look at a mailbox and that at its sender's end.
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
    return integer(NotOwner);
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
      process.polledInVain = process.polledInVain || (ready && choice.timed() && index > 0);
    }
    index += ready ? 0 : 1;
    return !ready;
  });
  if (ready) {
    return integer(index);
  }
  return integer(park(call, awaitChoices(process, choices, index)) ? NoneYet : Never);
}

}  // namespace

void addMailPrimitives(interp::PrimitiveTable& table) {
  table.insert({
      {"mailbox_new", mailboxNew},
      {"mailbox_send", mailboxSend},
      {"mailbox_broadcast", mailboxBroadcast},
      {"mailbox_take", mailboxTake},
      {"channel_select", channelSelect},
  });
}

}  // namespace paraml::cellrt::calls
