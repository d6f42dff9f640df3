#include "interp/engine_fiber.hpp"

#include <algorithm>
#include <new>
#include <utility>

#include "interp/engine.hpp"
#include "interp/operations.hpp"

namespace paraml::interp {

namespace {

/// Even, and no address: using it as an object or returning to it faults at once.
constexpr gc::Word spoiled = 0xDEAD'0000'DEAD'0000;

/// A stack is trimmed when it has this many times the words that it needs.
constexpr std::size_t trimFactor = 4;

/// Moving a deeper stack at every chance would take quadratic time.
constexpr std::size_t mostWordsMovedForTests = 2048;

/// An engine can raise any value.
gc::Word stampOf(gc::Value exception) {
  return exception.isImmediate() ? exception.bits() : exception.fields()[0];
}

bool isFinal(Stop stop) {
  return stop == Stop::Returned || stop == Stop::Raised;
}

}  // namespace

EngineFiber::EngineFiber(EngineContext& context, World& world, std::size_t stackWords)
    : context_(context), world_(world), stack_(context.stacks.take(stackWords)) {
  if (stack_.begin == nullptr) {
    throw std::bad_alloc();
  }
  context_.fibers.add(*this);
}

EngineFiber::~EngineFiber() {
  context_.fibers.remove(*this);
  context_.stacks.give(stack_);
  if (hasFilledHeap_) {
    context_.heap.requestMajorCollection();
  }
}

Stop EngineFiber::run(std::int64_t& fuel) {
  if (isFinal(stop_)) {
    return stop_;
  }
  // Also when a primitive throws, no fiber is left marked as running.
  struct Running {
    FiberRegistry& fibers;
    ~Running() { fibers.running_ = nullptr; }
  } const running{context_.fibers};
  running.fibers.running_ = this;
  running.fibers.markRecent(*this);

  if (isBlamed()) {
    fuel = std::min<std::int64_t>(fuel, 0);
  }
  stop_ = resume(fuel);
  if (isFinal(stop_)) {
    context_.stacks.give(std::exchange(stack_, {}));
  }
  return stop_;
}

Trace& EngineFiber::beginTrace(CodePosition origin, gc::Value exception) {
  --origin.unit->tracesLeft[origin.position];
  return addTrace(origin, exception);
}

Trace& EngineFiber::addTrace(CodePosition origin, gc::Value exception) {
  constexpr std::size_t mostKept = 4;
  origin_ = {};
  traces_.emplace_front(stampOf(exception), Trace(origin));
  if (std::cmp_greater(std::ranges::distance(traces_), mostKept)) {
    traces_.resize(mostKept);
  }
  return traces_.front().second;
}

Trace EngineFiber::traceOf(gc::Value exception) const {
  const auto found =
      std::ranges::find(traces_, stampOf(exception), &std::pair<gc::Word, Trace>::first);
  return origin_.unit == nullptr && found != traces_.end() ? found->second : Trace(origin_);
}

bool EngineFiber::isBlamed() const {
  return context_.fibers.blame_.isOn(account_);
}

EngineFiber::Shortage EngineFiber::runOut(std::int64_t stamp, const Walk& walk) {
  const gc::Value exception = makeException(context_.heap, stamp);
  Trace* trace = nullptr;
  walk([&](CodePosition position) {
    if (trace == nullptr && position.position != 0) {
      trace = &addTrace(position, exception);
      return true;
    }
    return trace == nullptr || trace->addCaller(position);
  });
  if (trace == nullptr) {
    addTrace({}, exception);
  }

  hasOverflowed_ = hasOverflowed_ || stamp == code::stackOverflowStamp;
  if (stamp != code::outOfMemoryStamp || !isBlamed()) {
    return {exception, false};
  }
  Blame& blame = context_.fibers.blame_;
  const bool endsFiber = blame.isPastHandling();
  blame.clear(account_);
  // What the exception lets go of should not wait for the next collection that is due.
  hasFilledHeap_ = true;
  context_.heap.requestMajorCollection();
  return {exception, endsFiber};
}

gc::Word* EngineFiber::moveStack(gc::Word* top, std::size_t room) {
  const auto used = static_cast<std::size_t>(stack_.end - top);
  if (used + room <= stack_.words() && used > mostWordsMovedForTests) {
    return top;
  }
  const bool grows = used + room > stack_.words();
  if (grows && context_.stacks.extend(stack_, used + room)) {
    return top;
  }
  const StackMemory memory = context_.stacks.take(std::max(used + room, stack_.words()));
  if (memory.begin != nullptr) {
    return replaceStack(top, memory);
  }
  return grows ? nullptr : top;
}

gc::Word* EngineFiber::trimStack(gc::Word* top, std::size_t room) {
  const std::size_t needed =
      std::max(static_cast<std::size_t>(stack_.end - top) + room, StackPool::smallestWords);
  if (stack_.words() < needed * trimFactor) {
    return top;
  }
  const StackMemory memory = context_.stacks.take(needed);
  hasOverflowed_ = false;
  return memory.begin == nullptr ? top : replaceStack(top, memory);
}

gc::Word* EngineFiber::replaceStack(gc::Word* top, StackMemory memory) {
  gc::Word* newTop = std::copy_backward(top, stack_.end, memory.end);
  if (context_.options.moveStacks) {
    std::fill(top, stack_.end, spoiled);
  }
  context_.stacks.give(std::exchange(stack_, memory));
  return newTop;
}

PrimitiveCall EngineFiber::primitiveCall() const {
  return {{}, &context_.machine, &context_.heap, &world_, 0, false};
}

void EngineFiber::visit(gc::RootVisitor& visitor) {
  visitor.visit(result_);
  if (!isFinal(stop_)) {
    visitFrames(visitor);
  }
}

FiberRegistry::FiberRegistry(gc::Heap& heap) : heap_(heap), blame_(heap) {
  heap_.addRoots(*this);
}

FiberRegistry::~FiberRegistry() {
  heap_.removeRoots(*this);
}

void FiberRegistry::visitRoots(gc::RootVisitor& visitor) {
  if (!visitor.isMinor()) {
    weighAll(visitor);
    return;
  }
  for (EngineFiber* fiber : recent_) {
    fiber->visit(visitor);
    fiber->indexInRecent_ = EngineFiber::absent;
    fiber->account_.hasRun = true;
  }
  recent_.clear();
  if (running_ != nullptr) {
    markRecent(*running_);
  }
}

void FiberRegistry::weighAll(gc::RootVisitor& visitor) {
  blame_.beginWeighing();
  std::size_t reached = visitor.reachedBytes();
  for (EngineFiber* fiber : all_) {
    fiber->visit(visitor);
    const std::size_t before = std::exchange(reached, visitor.reachedBytes());
    blame_.weigh(fiber->account_, reached - before);
  }
  blame_.endWeighing(running_ != nullptr ? &running_->account_ : nullptr);
}

void FiberRegistry::add(EngineFiber& fiber) {
  fiber.indexInAll_ = static_cast<std::uint32_t>(all_.size());
  all_.push_back(&fiber);
  markRecent(fiber);
}

void FiberRegistry::remove(EngineFiber& fiber) {
  const auto removeFrom = [&](std::vector<EngineFiber*>& fibers,
                              std::uint32_t EngineFiber::* index) {
    if (fiber.*index != EngineFiber::absent) {
      fibers.back()->*index = fiber.*index;
      fibers[fiber.*index] = fibers.back();
      fibers.pop_back();
    }
  };
  blame_.clear(fiber.account_);
  removeFrom(all_, &EngineFiber::indexInAll_);
  removeFrom(recent_, &EngineFiber::indexInRecent_);
}

void FiberRegistry::markRecent(EngineFiber& fiber) {
  if (fiber.indexInRecent_ == EngineFiber::absent) {
    fiber.indexInRecent_ = static_cast<std::uint32_t>(recent_.size());
    recent_.push_back(&fiber);
  }
}

}  // namespace paraml::interp
