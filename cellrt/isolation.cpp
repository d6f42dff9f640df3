#include "cellrt/isolation.hpp"

#include "cellrt/reach.hpp"
#include "interp/operations.hpp"

namespace paraml::cellrt {
namespace {

using gc::Header;
using gc::Value;
using interp::PrimitiveCall;

/// A result of up to this size shares nothing mutable with another, even if it is unchanged. To
/// promise that of all would copy a large table for each result that mentions it.
constexpr std::size_t smallResultWords = 128;

bool isWatched(Header header) {
  return (header.bits() & Header::watchedBit) != 0;
}

/// Sets `bit` in the object's header, and adds what the object holds to `pending`.
void mark(PrimitiveCall& call, Value object, gc::Word bit, std::vector<Value>& pending) {
  *object.object() |= bit;
  const std::size_t scanned = object.header().scanned();
  for (std::size_t index = 0; index < scanned; ++index) {
    if (mayReachMutable(object.field(index))) {
      pending.push_back(object.field(index));
    }
  }
  call.charge(1 + static_cast<std::int64_t>(scanned / interp::wordsPerFuel));
}

Value pop(std::vector<Value>& pending) {
  const Value last = pending.back();
  pending.pop_back();
  return last;
}

}  // namespace

Isolation::Isolation(PrimitiveCall& call)
    : Journal(*call.heap), folder_(Process::of(call).folder) {}

Isolation& Isolation::of(PrimitiveCall& call) {
  std::shared_ptr<Journal>& journal = call.world->journal;
  if (!journal) {
    journal = std::make_shared<Isolation>(call);
  }
  return static_cast<Isolation&>(*journal);
}

void Isolation::watchAll(PrimitiveCall& call, Value root) {
  if (mayReachMutable(root)) {
    toWatch_.push_back(root);
  }
  while (!toWatch_.empty()) {
    const Value object = pop(toWatch_);
    if (isWatched(object.header())) {
      continue;
    }
    if (object.header().isMutable() && !std::exchange(watchesMutable_, true)) {
      call.machine->checkStores();
    }
    mark(call, object, Header::watchedBit, toWatch_);
  }
}

void Isolation::watchShared(PrimitiveCall& call, Value root) {
  if (mayReachMutable(root)) {
    toSee_.push_back(root);
  }
  while (!toSee_.empty()) {
    const Value object = pop(toSee_);
    if ((object.header().bits() & (Header::seenBit | Header::watchedBit)) != 0) {
      watchAll(call, object);
    } else {
      mark(call, object, Header::seenBit, toSee_);
    }
  }
}

Value Isolation::endTask(PrimitiveCall& call, Value result) {
  if (std::shared_ptr<const std::string>& folder = Process::of(call).folder; folder != folder_) {
    folder = folder_;
  }
  if (!watchesMutable_ && !keepsState) {
    return result;
  }
  const Value detached = Reach::isFlat(result) ? result : detach(call, result);
  if (!entries().empty()) {
    call.charge(static_cast<std::int64_t>(entries().size()));
    call.charge(static_cast<std::int64_t>(undo() / interp::wordsPerFuel));
  }
  return detached;
}

/// Copies the parts of a result that the undoing, or a later task, would change.
Value Isolation::detach(PrimitiveCall& call, Value result) {
  const bool mustSeeAll = keepsState || !entries().empty();
  Reach reach(call, result, mustSeeAll ? Reach::unlimited : smallResultWords);
  if (!reach.isComplete()) {
    return result;
  }
  const bool isSmall = reach.words() <= smallResultWords;
  reach.selectMutable([&](Header header) { return isWatched(header) ? isSmall : keepsState; });
  for (const Entry& entry : entries()) {
    reach.select(Value::fromBits(entry.object));
  }
  return reach.copySelected();
}

}  // namespace paraml::cellrt
