// What the primitives of stdlib/parallel share. The ML that calls one gives its type.
//
// One that marshals gives `Done x` or `Refused why`. One that waits parks the process and gives a
// constant, and ML calls it again; or it gives another, and ML raises `Deadlock`.
#pragma once

#include "cellrt/cell.hpp"

namespace paraml::cellrt::calls {

void addMailPrimitives(interp::PrimitiveTable& table);
void addProcessPrimitives(interp::PrimitiveTable& table);
void addSharePrimitives(interp::PrimitiveTable& table);

using gc::Value;
using gc::Word;
using interp::PrimitiveCall;
using State = ProcessName::State;

constexpr Word unit = Value().bits();

// Constructors, numbered as the compiler does: the constant ones first.
enum Attempt : Word { Paused, Jammed, Done, Refused };
enum Verdict : Word { Pending, Stopped, Deadlocked, Returned, Raised, Unsendable, Died };

inline Cell& cellOf(const PrimitiveCall& call) {
  return Process::of(call).cell;
}

inline Word integer(std::int64_t n) {
  return Value::fromInt(n).bits();
}

inline Word truth(bool holds) {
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

/// Once the process has said what is to wake it. Gives false, and does not park, if nothing will.
inline bool park(PrimitiveCall& call, Awaited awaited) {
  Process& process = Process::of(call);
  if (std::exchange(process.deadlocked, false)) {
    process.cell.scheduler().remove(process);
    return false;
  }
  process.awaits = process.woken ? Awaited::Other : awaited;
  call.park();
  return true;
}

inline Value unpack(PrimitiveCall& call, const Parcel& parcel) {
  return cellOf(call).meter().marshalling(&call, [&] {
    call.charge(parcel.fuel());
    return cellOf(call).packer().unpack(parcel);
  });
}

/// A constructor with one field.
inline Word construct(PrimitiveCall& call, Word tag, Value argument) {
  const Value record = call.heap->allocate(gc::Header::fixed(gc::Kind::Record, 1, 1, tag));
  record.fields()[0] = argument.bits();
  return record.bits();
}

inline void pause(PrimitiveCall& call, Process::Pause reason) {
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
    if (cell.post().hasBatches()) {
      // A simulated cell sends each message at once.
      cell.options().simulated ? pause(call, Process::Pause::ToSend) : cell.meter().hurry(call);
    }
    return construct(call, Done, result);
  } catch (const marshal::Unsendable& refusal) {
    return construct(call, Refused, call.heap->makeString(refusal.what()));
  }
}

inline Word verdictOf(PrimitiveCall& call, const Outcome& outcome) {
  switch (outcome.kind) {
    case Outcome::Kind::Returned:
      return construct(call, Returned, unpack(call, outcome.value));
    case Outcome::Kind::Raised: {
      const Value exception = unpack(call, outcome.value);
      Process::of(call).relay(exception, outcome.text);
      return construct(call, Raised, exception);
    }
    case Outcome::Kind::Unsendable:
      return construct(call, Unsendable, call.heap->makeString(outcome.text));
    case Outcome::Kind::Died:
      return construct(call, Died, unpack(call, outcome.value));
    case Outcome::Kind::Stopped:
      break;
  }
  return integer(Stopped);
}

}  // namespace paraml::cellrt::calls
