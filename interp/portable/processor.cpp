#include "interp/portable/processor.hpp"

#include <algorithm>
#include <new>
#include <optional>

namespace paraml::interp::portable {
namespace {

struct StackLimit : std::exception {};

void visitCallers(const Word* frame, const PositionVisitor& visit) {
  while (frame[0] != 0) {
    const Site& call = Site::before(reinterpret_cast<const Step*>(frame[0] & ~seenBit));
    if (!visit(call.position)) {
      return;
    }
    frame += call.frameSize;
  }
}

}  // namespace

PortableFiber::PortableFiber(EngineContext& context, Routines& routines, gc::Value closure,
                             gc::Value argument, World& world)
    : EngineFiber(context, world, StackPool::smallestWords),
      routines_(routines),
      next_(routines.start()),
      frame_(stack().end - 1) {
  frame_[0] = 0;
  frame_[slotAt(0)] = closure.bits();
  frame_[slotAt(1)] = argument.bits();
}

Stop PortableFiber::resume(std::int64_t& fuel) {
  gc::Heap& heap = context().heap;
  Processor processor{heap, heap.nursery(), *this, stack(), handler_, primitiveCall(), {}};
  processor.call.fuel = fuel;
  processor.inspector = context().options.inspector;
  processor_ = &processor;
  std::optional<Stop> stop;
  while (!stop) {
    std::int64_t stamp = code::outOfMemoryStamp;
    try {
      stop = next_->handler(next_, frame_, processor, processor.call.fuel);
      if (stop != Stop::OutOfFuel || !isBlamed()) {
        break;
      }
      processor.place = {next_, frame_};
    } catch (const StackLimit&) {
      stamp = code::stackOverflowStamp;
    } catch (const std::bad_alloc&) {
      processor.call.parked = false;
    }
    stop = raise(stamp, processor) ? std::nullopt : std::optional(Stop::Raised);
  }
  processor_ = nullptr;
  handler_ = processor.handler;
  fuel = processor.call.fuel;
  return *stop;
}

bool PortableFiber::raise(std::int64_t stamp, Processor& processor) {
  const auto [exception, endsFiber] = runOut(stamp, [&](const PositionVisitor& visit) {
    const Processor::Place& place = processor.place;
    if (place.next == nullptr || visit(Site::before(place.next).position)) {
      visitCallers(place.frame, visit);
    }
  });
  processor.stack = stack();
  if (processor.inspector != nullptr) {
    const auto [next, frame] = processor.place;
    const Cursor top = next != nullptr ? Cursor{&Site::before(next), frame} : Cursor::above(frame);
    processor.noteUnwinding(exception.bits(), false, top, endsFiber);
  }
  if (endsFiber || processor.handler == 0) {
    setResult(exception);
    return false;
  }
  const Processor::Place handler = processor.enterHandler(exception.bits());
  next_ = handler.next;
  frame_ = handler.frame;
  return true;
}

void PortableFiber::visitFrames(gc::RootVisitor& visitor) {
  if (remains_) {
    remains_->visit(visitor);
  }
  const bool isMinor = visitor.isMinor();
  const Site* site = &Site::before(next_);
  for (Word* frame = frame_;; frame += site->frameSize) {
    for (const Slot slot : site->live) {
      visitor.visit(frame[slot]);
    }
    const Word link = frame[0];
    if (link == 0 || (isMinor && (link & seenBit) != 0)) {
      return;
    }
    frame[0] = link | seenBit;
    site = &Site::before(reinterpret_cast<const Step*>(link & ~seenBit));
  }
}

void PortableFiber::visitPositions(const PositionVisitor& visit) const {
  if (visit(Site::before(next_).position)) {
    visitCallers(frame_, visit);
  }
}

void PortableFiber::suspend(const Step* next, Word* frame, bool parks) {
  const std::int32_t frameSize = Site::before(next).frameSize;
  Word* top = frame - (frameSize - 1);
  if (parks || hasOverflowed()) {
    top = trimStack(top, mostOutgoingWords);
  }
  if (context().options.moveStacks) {
    top = moveStack(top, 0);
  }
  next_ = next;
  frame_ = top + (frameSize - 1);
}

Word* Processor::collect(const Step* next, Word* frame) {
  fiber.suspend(next, frame, false);
  stack = fiber.stack();
  heap.collect();
  return fiber.frame_;
}

void Processor::heedBlame(const Step* next, Word* frame) {
  if (!fiber.isBlamed()) {
    return;
  }
  // A mere allocation has no position for the trace to name.
  if (Site::before(next).position.position == 0) {
    call.fuel = std::min<std::int64_t>(call.fuel, 0);
    return;
  }
  place = {next, frame};
  throw gc::OutOfMemory();
}

Stop Processor::suspend(Stop reason, const Step* next, Word* frame, std::int64_t fuel) {
  fiber.suspend(next, frame, reason == Stop::Parked);
  call.fuel = fuel;
  return reason;
}

Stop Processor::finish(Stop reason, Word result, std::int64_t fuel) {
  fiber.setResult(gc::Value::fromBits(result));
  call.fuel = fuel;
  return reason;
}

void Processor::noteRaise(const Site& site, Word* frame, Word exception) {
  if (inspector != nullptr) [[unlikely]] {
    noteUnwinding(exception, false, {&site, frame});
  }
  const CodePosition origin = site.position;
  if (origin.unit->tracesLeft[origin.position] == 0) {
    fiber.setOrigin(origin);
    return;
  }
  visitCallers(frame, std::bind_front(&Trace::addCaller,
                                      &fiber.beginTrace(origin, gc::Value::fromBits(exception))));
}

Word* Processor::prepareCall(Descriptor& callee, Word* frame) {
  const std::int64_t stackWords = fiber.routines_.entryOf(callee).stackWords;
  if (frame - stack.begin >= stackWords) {
    return frame;
  }
  const std::uint32_t parameters = callee.function->parameters;
  Word* top = fiber.moveStack(frame - parameters, static_cast<std::size_t>(stackWords));
  if (top == nullptr) {
    place = {nullptr, frame};
    throw StackLimit();
  }
  stack = fiber.stack();
  return top + parameters;
}

}  // namespace paraml::interp::portable
