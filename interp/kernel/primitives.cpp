#include "interp/kernel/primitives.hpp"

#include <utility>

#include "interp/basis/data.hpp"
#include "interp/journal.hpp"
#include "interp/kernel/builder.hpp"
#include "interp/kernel/runner.hpp"
#include "interp/machine.hpp"

namespace paraml::interp::kernel {
namespace {

using basis::adapt;
using basis::Int;
using gc::Value;

constexpr Int buildingFuel = 200;

/// Keeps the first complaint until the kernel is finished.
struct OwnedBuilder final : gc::External {
  std::string describe() const override { return "a kernel that is being built"; }

  Builder builder;
  std::string complaint;
};

OwnedBuilder& owned(Value handle) {
  return static_cast<OwnedBuilder&>(gc::Heap::externalOf(handle));
}

/// Gives `otherwise` if the builder complains.
template <class Result, class Build>
Result attempt(PrimitiveCall& call, Result otherwise, Build build) {
  call.charge(buildingFuel);
  OwnedBuilder& owner = owned(call.value(0));
  try {
    return owner.complaint.empty() ? static_cast<Result>(build(owner.builder)) : otherwise;
  } catch (const std::logic_error& error) {
    owner.complaint = error.what();
    return otherwise;
  }
}

/// For the methods that give a value or nothing.
template <class Build>
Int step(PrimitiveCall& call, Build build) {
  return attempt(call, Int{0}, [&](Builder& builder) -> Int {
    if constexpr (std::is_void_v<decltype(build(builder))>) {
      build(builder);
      return 0;
    } else {
      return build(builder);
    }
  });
}

std::vector<ValueId> valuesOf(Value list) {
  std::vector<ValueId> values;
  basis::forEachItem(list, [&](Value item) { values.push_back(item.toInt()); });
  return values;
}

Value listOf(PrimitiveCall& call, const std::vector<ValueId>& values) {
  return basis::makeList(*call.heap, values, Value::fromInt);
}

Value newBuilder(PrimitiveCall& call) {
  call.charge(buildingFuel);
  return call.heap->makeExternal(std::make_unique<OwnedBuilder>());
}

Int kindOf(PrimitiveCall& call, Value /*builder*/, ValueId value) {
  return step(call, [&](Builder& builder) { return static_cast<Int>(builder.kind(value)); });
}

Int constant(PrimitiveCall& call, Value /*builder*/, Kind kind, basis::Raw bits) {
  return step(call, [&](Builder& builder) { return builder.constant(kind, bits.bits); });
}

Int load(PrimitiveCall& call, Value /*builder*/, Kind kind, Int view) {
  return step(call, [&](Builder& builder) { return builder.load(kind, view); });
}

Int ramp(PrimitiveCall& call, Value /*builder*/, Int view) {
  return step(call, [&](Builder& builder) { return builder.ramp(view); });
}

Int gather(PrimitiveCall& call, Value /*builder*/, Kind kind, Int view, ValueId index) {
  return step(call, [&](Builder& builder) { return builder.gather(kind, view, index); });
}

Int apply(PrimitiveCall& call, Value /*builder*/, Op op, Value operands) {
  return step(call, [&](Builder& builder) { return builder.apply(op, valuesOf(operands)); });
}

Value hazard(PrimitiveCall& call, Value /*builder*/, Hazard hazard, ValueId active, Op op,
             Value operands) {
  return attempt(call, basis::none, [&](Builder& builder) {
    const std::optional<ValueId> bad = builder.hazard(hazard, active, op, valuesOf(operands));
    return bad ? basis::some(*call.heap, Value::fromInt(*bad)) : basis::none;
  });
}

void check(PrimitiveCall& call, Value /*builder*/, Int site, ValueId bad) {
  step(call, [&](Builder& builder) { builder.check(site, bad); });
}

void store(PrimitiveCall& call, Value /*builder*/, Int view, ValueId value) {
  step(call, [&](Builder& builder) { builder.store(view, value); });
}

void flag(PrimitiveCall& call, Value /*builder*/, ValueId value) {
  step(call, [&](Builder& builder) { builder.flag(value); });
}

Value beginLoop(PrimitiveCall& call, Value /*builder*/, Int turns, Value start) {
  return attempt(call, start, [&](Builder& builder) {
    return listOf(call, builder.beginLoop(turns, valuesOf(start)));
  });
}

Value endLoop(PrimitiveCall& call, Value /*builder*/, Value next) {
  return attempt(call, next,
                 [&](Builder& builder) { return listOf(call, builder.endLoop(valuesOf(next))); });
}

Value finish(PrimitiveCall& call, Value /*builder*/) {
  return attempt(call, basis::none, [&](Builder& builder) {
    const Builder::Finished finished = builder.finish();
    call.charge(static_cast<Int>(finished.kernel.size()));
    gc::Heap& heap = *call.heap;
    return basis::some(heap, heap.makeRecord({heap.makeString(finished.kernel),
                                              Value::fromBool(finished.canFault)}));
  });
}

Value complaint(PrimitiveCall& call, Value builder) {
  return call.heap->makeString(owned(builder).complaint);
}

Integers integersOf(Value vector) {
  return {reinterpret_cast<const std::int64_t*>(vector.fields()), vector.header().length()};
}

/// Gives (next, flagged, fault). `next` is ~1 for a bad view, and ~2 for a bad kernel.
Value run(PrimitiveCall& call, std::string_view kernel, Value extents, Value views, Int first) {
  gc::Heap& heap = *call.heap;
  const auto outcome = [&](Int next, bool flagged, Value fault) {
    return heap.makeRecord({Value::fromInt(next), Value::fromBool(flagged), fault});
  };
  Runner& runner = call.machine->kernels();
  const Program* program = runner.select(kernel);
  if (program == nullptr) {
    return outcome(-2, false, basis::none);
  }
  if (views.header().length() < program->viewCount) {
    return outcome(-1, false, basis::none);
  }
  runner.views.resize(program->viewCount);
  for (const Access& access : program->accesses) {
    const Value view = views.field(access.view);
    const Value buffer = view.field(0);
    const auto bytes = static_cast<Int>(buffer.header().length());
    runner.views[access.view] = {reinterpret_cast<std::byte*>(buffer.bytes()), bytes,
                                 view.field(1).toInt(), integersOf(view.field(2))};
    if (access.op == Op::Store && first == 0) {
      beforeStore(*call.world, buffer, 0, bytes);
    }
  }
  const std::optional<Piece> piece = runner.run(integersOf(extents), runner.views, first);
  if (!piece) {
    return outcome(-1, false, basis::none);
  }
  call.charge(piece->fuel);
  Value fault = basis::none;
  if (piece->fault) {
    const auto [turn, site, point] = *piece->fault;
    fault = basis::some(
        heap, heap.makeRecord({Value::fromInt(point), Value::fromInt(site), Value::fromInt(turn)}));
  }
  return outcome(piece->next, piece->flagged, fault);
}

}  // namespace

void addKernelPrimitives(PrimitiveTable& table) {
  table["kernel_builder"] = adapt<newBuilder>;
  table["kernel_kind"] = adapt<kindOf>;
  table["kernel_constant"] = adapt<constant>;
  table["kernel_load"] = adapt<load>;
  table["kernel_ramp"] = adapt<ramp>;
  table["kernel_gather"] = adapt<gather>;
  table["kernel_apply"] = adapt<apply>;
  table["kernel_hazard"] = adapt<hazard>;
  table["kernel_check"] = adapt<check>;
  table["kernel_store"] = adapt<store>;
  table["kernel_flag"] = adapt<flag>;
  table["kernel_begin_loop"] = adapt<beginLoop>;
  table["kernel_end_loop"] = adapt<endLoop>;
  table["kernel_finish"] = adapt<finish>;
  table["kernel_complaint"] = adapt<complaint>;
  table["kernel_run"] = adapt<run>;
}

}  // namespace paraml::interp::kernel
