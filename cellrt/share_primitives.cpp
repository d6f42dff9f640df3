// The primitives of distributed arrays: values that cells keep under a name, and their counts.
#include "cellrt/isolation.hpp"
#include "cellrt/primitive_calls.hpp"
#include "marshal/private_ref.hpp"

namespace paraml::cellrt::calls {
namespace {

/// Takes the number of cells, from cell 0 on, that will keep something.
Word shareNew(PrimitiveCall& call) {
  Cell& cell = cellOf(call);
  return cell.packer().wrap(cell.forms().createShare(call.integer(0))).bits();
}

/// Takes the share, a box, and about the bytes that all cells keep for it.
Word shareKeep(PrimitiveCall& call) {
  cellOf(call).forms().keep(nameAt<FormName>(call, 0), gc::Root(*call.heap, call.value(1)),
                            call.integer(2));
  return unit;
}

Word shareKept(PrimitiveCall& call) {
  return cellOf(call).forms().kept(nameAt<FormName>(call, 0).id()).bits();
}

Word shareHash(PrimitiveCall& call) {
  return integer(static_cast<std::int64_t>(nameAt<Name>(call, 0).id()));
}

Word privateRefNew(PrimitiveCall& call) {
  const Value cache = call.heap->allocate(marshal::privateRef);
  cache.fields()[0] = integer(0);
  return cache.bits();
}

/// Gives the one private ref that is the calling process's own.
Word privateRefOfProcess(PrimitiveCall& call) {
  gc::Root& access = Isolation::of(call).access;
  if (access.get().isImmediate()) {
    access = gc::Root(*call.heap, Value::fromBits(privateRefNew(call)));
  }
  return access.get().bits();
}

Word countBarriers(PrimitiveCall& call) {
  if (Recorder* recorder = cellOf(call).meter().recorder()) {
    recorder->count({.kept = static_cast<std::uint64_t>(call.integer(0)),
                     .dropped = static_cast<std::uint64_t>(call.integer(1)),
                     .exchanges = static_cast<std::uint64_t>(call.integer(2))});
  }
  return unit;
}

/// For a process that has sent what its neighbours wait for, and is about to call a long kernel.
Word sendBatches(PrimitiveCall& call) {
  cellOf(call).post().flush();
  return unit;
}

}  // namespace

void addSharePrimitives(interp::PrimitiveTable& table) {
  table.insert({
      {"share_new", shareNew},
      {"share_keep", shareKeep},
      {"share_kept", shareKept},
      {"share_hash", shareHash},
      {"private_ref_new", privateRefNew},
      {"private_ref_of_process", privateRefOfProcess},
      {"send_batches", sendBatches},
      {"count_barriers", countBarriers},
  });
}

}  // namespace paraml::cellrt::calls
