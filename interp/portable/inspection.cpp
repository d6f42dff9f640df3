// The interpreter's side of interp/inspector.hpp.
#include <bit>

#include "interp/inspector.hpp"
#include "interp/portable/handlers.hpp"
#include "interp/portable/notes.hpp"
#include "interp/portable/processor.hpp"
#include "lang/code/marks.hpp"

namespace paraml::interp {

using portable::Cursor;
using portable::Note;
using portable::PlainStep;
using portable::PortableFiber;
using portable::Step;

namespace {

bool entersLoop(const Note* note) {
  return note != nullptr && (note->flags & code::marks::entersLoop) != 0;
}

bool isShown(const Note* note) {
  return note != nullptr && !entersLoop(note);
}

/// The first frame from `place` on that the debugger shows.
Cursor firstShown(Cursor place) {
  while (place.site != nullptr && !isShown(place.site->note)) {
    place = place.caller();
  }
  return place;
}

/// The frame of the function in which the `while` loops round a place stand.
Cursor beyondLoops(Cursor place) {
  for (Cursor next = place.caller(); next.site != nullptr && entersLoop(next.site->note);
       next = next.caller()) {
    place = next;
  }
  return place;
}

}  // namespace

void Statements::arm(std::set<std::uint32_t> marks, bool all) {
  if (marks != armed_ || all != all_) {
    armed_ = std::move(marks);
    all_ = all;
    for (gc::Word* step : steps_) {
      update(step);
    }
  }
}

std::vector<std::uint64_t> Statements::counts() const {
  std::vector<std::uint64_t> counts;
  for (const gc::Word* word : steps_) {
    const auto mark = static_cast<std::size_t>(Step::at(word)->a);
    counts.resize(std::max(counts.size(), mark + 1));
    counts[mark] += Step::at(word)->operands()[0];
  }
  return counts;
}

void Statements::add(gc::Word* step) {
  steps_.push_back(step);
  update(step);
}

void Statements::update(gc::Word* step) const {
  const bool armed = all_ || armed_.contains(static_cast<std::uint32_t>(Step::at(step)->a));
  const Step* next = Step::at(step)->plus(portable::statementStepWords);
  step[0] = std::bit_cast<gc::Word>(armed ? portable::plainHandler(PlainStep::ArmedStatement)
                                          : portable::statementHandler(next->handler));
}

std::vector<MarkedFrame::Value> MarkedFrame::values() const {
  using enum Note::Place::Kind;
  std::vector<Value> values;
  for (const Note::Place& place : note->places) {
    Value& value = values.emplace_back(Value{place.rep});
    if (place.kind == Constant) {
      value.bits = place.bits;
    } else if (place.kind == Slot) {
      value.bits = words[place.slot];
    } else if (place.kind == Field) {
      value.bits = gc::Value::fromBits(words[place.slot]).fields()[place.bits];
    }
  }
  return values;
}

void visitMarkedFrames(const Fiber& fiber, const std::function<bool(const MarkedFrame&)>& visit) {
  const auto* own = dynamic_cast<const PortableFiber*>(&fiber);
  if (own == nullptr) {
    return;
  }
  if (const portable::Remains* remains = own->remains(); remains != nullptr && remains->shown) {
    for (const portable::Remains::Frame& frame : remains->frames()) {
      if (isShown(frame.note) &&
          !visit({frame.note->mark, 0, frame.note, remains->wordsOf(frame)})) {
        return;
      }
    }
    return;
  }
  for (Cursor place = firstShown(own->top()); place.site != nullptr;
       place = firstShown(place.caller())) {
    const auto depth = static_cast<std::size_t>(own->stack().end - beyondLoops(place).frame);
    if (!visit({place.site->note->mark, depth, place.site->note, place.frame})) {
      return;
    }
  }
}

bool trapReturn(Fiber& fiber) {
  auto* own = dynamic_cast<PortableFiber*>(&fiber);
  if (own == nullptr || (own->remains() != nullptr && own->remains()->shown)) {
    return false;
  }
  for (Cursor callee = firstShown(own->top()); callee.site != nullptr; callee = callee.caller()) {
    if (const Cursor caller = callee.caller();
        caller.site != nullptr && isShown(caller.site->note)) {
      gc::Word& link = callee.frame[0];
      const Step* landing =
          own->routines().landingFor(reinterpret_cast<const Step*>(link & ~portable::seenBit));
      link = reinterpret_cast<gc::Word>(landing) | (link & portable::seenBit);
      return true;
    }
  }
  return false;
}

namespace portable {

Cursor PortableFiber::top() const {
  if (stack().end == nullptr) {
    return {};
  }
  const Processor::Place place =
      processor_ != nullptr ? processor_->place : Processor::Place{next_, frame_};
  return {&Site::before(place.next), place.frame};
}

void Processor::noteUnwinding(Word exception, bool again, Cursor top, bool passesHandlers) {
  if (!fiber.remains_) {
    fiber.remains_ = std::make_unique<Remains>();
  }
  const Word* catcher = nullptr;
  if (handler != 0 && !passesHandlers) {
    const Word* record = stack.end - handler;
    catcher = record - reinterpret_cast<const Step*>(record[-1])->b;
  }
  Remains& remains = *fiber.remains_;
  // A handler that passes an exception on is itself among the remains.
  if (top.site != nullptr && catcher != nullptr && top.frame > catcher) {
    return;
  }
  if (remains.note(exception, again, top, catcher, stack.end)) {
    remains.shown = true;
    inspector->escape(fiber.world(), gc::Value::fromBits(exception));
    remains.shown = false;
  }
}

}  // namespace portable
}  // namespace paraml::interp
