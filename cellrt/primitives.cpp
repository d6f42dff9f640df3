// The primitives for cells, marshalling and meetings, and the table of them all.
#include "cellrt/farm_primitives.hpp"
#include "cellrt/primitive_calls.hpp"

namespace paraml::cellrt::calls {
namespace {

// Exceptions that travel as values

Word exceptionOrigin(PrimitiveCall& call) {
  return call.heap->makeString(Process::of(call).originOf(call.value(0))).bits();
}

Word exceptionRelay(PrimitiveCall& call) {
  Process::of(call).relay(call.value(0), std::string(call.value(1).text()));
  return unit;
}

Word deadlockText(PrimitiveCall& call) {
  return call.heap->makeString(cellOf(call).deadlock().text()).bits();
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

Word cellAlive(PrimitiveCall& call) {
  return truth(cellOf(call).roster().isAlive(call.integer(0)));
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
  if (met) {
    return verdictOf(call, *met);
  }
  if (park(call, Awaited::Meeting)) {
    return integer(Pending);
  }
  Process::of(call).extras().awaitedPoint.reset();
  return integer(Deadlocked);
}

void addOtherPrimitives(interp::PrimitiveTable& table) {
  table.insert({
      {"exception_origin", exceptionOrigin},
      {"exception_relay", exceptionRelay},
      {"deadlock_text", deadlockText},
      {"cell_alive", cellAlive},
      {"cell_rows", cellRows},
      {"cell_columns", cellColumns},
      {"cell_self", cellSelf},
      {"cell_locate", cellLocate},
      {"cell_traffic", cellTraffic},
      {"marshal_copy", marshalCopy},
      {"marshal_size", marshalSize},
      {"marshal_same", marshalSame},
      {"name_same", nameSame},
      {"point_new", pointNew},
      {"barrier_new", barrierNew},
      {"point_arrive", pointArrive},
      {"point_leave", pointLeave},
  });
}

}  // namespace
}  // namespace paraml::cellrt::calls

void paraml::cellrt::addPrimitives(interp::PrimitiveTable& table) {
  calls::addMailPrimitives(table);
  calls::addProcessPrimitives(table);
  calls::addSharePrimitives(table);
  calls::addOtherPrimitives(table);
  addFarmPrimitives(table);
}
