// The primitives of stdlib/parallel/farm/, whose files give their types.
#include "cellrt/farm_primitives.hpp"

#include "cellrt/cell.hpp"
#include "cellrt/isolation.hpp"
#include "cellrt/progress.hpp"
#include "cellrt/reach.hpp"
#include "interp/basis/adapt.hpp"

namespace paraml::cellrt {
namespace {

using gc::Value;
using interp::PrimitiveCall;
using interp::basis::adapt;
using interp::basis::Int;

// Isolation. Values of any type come and go in boxes.

Value watch(PrimitiveCall& call, Value function) {
  Isolation::of(call).watchAll(call, function);
  return function;
}

void watchShared(PrimitiveCall& call, Value box) {
  Isolation::of(call).watchShared(call, box);
}

Value endTask(PrimitiveCall& call, Value box) {
  return Isolation::of(call).endTask(call, box);
}

bool isAny(gc::Header /*header*/) {
  return true;
}

Value snapshot(PrimitiveCall& call, Value box) {
  return Reach::isFlat(box) ? box : Reach(call, box).selectMutable(isAny).copySelected();
}

bool reachesMutable(PrimitiveCall& call, Value box) {
  return !Reach::isFlat(box) && Reach(call, box).selectMutable(isAny).hasSelection();
}

Int digest(PrimitiveCall& call, Value box) {
  return Reach::isFlat(box) ? 0 : static_cast<Int>(Reach(call, box).digest());
}

Value kept(PrimitiveCall& call) {
  return Isolation::of(call).kept.get();
}

void keep(PrimitiveCall& call, Value value, bool isState) {
  Isolation& isolation = Isolation::of(call);
  isolation.kept = gc::Root(*call.heap, value);
  isolation.keepsState = isolation.keepsState || isState;
}

// Deaths

bool isGone(PrimitiveCall& call, NodeId cell) {
  return Process::of(call).cell.roster().isGone(cell);
}

bool isSimulated(PrimitiveCall& call) {
  return Process::of(call).cell.options().simulated;
}

// The progress bar, which only the host's processes may ask for.

Progress& progressOf(Value owner) {
  return static_cast<Progress&>(gc::Heap::externalOf(owner));
}

Value progressNew(PrimitiveCall& call, std::string_view unit, Int done) {
  return call.heap->makeExternal(std::make_unique<Progress>(std::string(unit), done));
}

void progressShow(PrimitiveCall& call, Value progress, Int done, Int total) {
  progressOf(progress).show(Process::of(call).cell.supervisor(), done, total);
}

void progressEnd(PrimitiveCall& call, Value progress) {
  progressOf(progress).end(Process::of(call).cell.supervisor());
}

}  // namespace

void addFarmPrimitives(interp::PrimitiveTable& table) {
  table.insert({
      {"farm_watch", adapt<watch>},
      {"farm_watch_shared", adapt<watchShared>},
      {"farm_end_task", adapt<endTask>},
      {"farm_snapshot", adapt<snapshot>},
      {"farm_reaches_mutable", adapt<reachesMutable>},
      {"farm_digest", adapt<digest>},
      {"farm_kept", adapt<kept>},
      {"farm_keep", adapt<keep>},
      {"farm_cell_is_gone", adapt<isGone>},
      {"farm_is_simulated", adapt<isSimulated>},
      {"farm_progress_new", adapt<progressNew>},
      {"farm_progress_show", adapt<progressShow>},
      {"farm_progress_end", adapt<progressEnd>},
  });
}

}  // namespace paraml::cellrt
