#include "interp/native/native_engine.hpp"

#include <algorithm>
#include <new>
#include <optional>
#include <utility>

#include "interp/native/context.hpp"
#include "interp/native/plan.hpp"
#include "interp/native/program.hpp"
#include "interp/native/signal_stack.hpp"
#include "interp/operations.hpp"

namespace paraml::interp::native {

namespace {

using gc::Value;
using gc::Word;

class NativeEngine final : public Engine {
 public:
  explicit NativeEngine(EngineContext& context)
      : context_(context),
        program_(context.heap.nursery()),
        overflow_(context.heap, makeException(context.heap, code::overflowStamp)),
        shared_{.nurseryBase = context.heap.nursery().base,
                .call = {.machine = &context.machine, .heap = &context.heap},
                .overflow = &overflow_} {
    keepSignalsOffFibers();
  }

  const void* firstEntry() const override {
    return reinterpret_cast<const void*>(program_.stubs().firstEntry);
  }

  void checkStores() override { program_.checkStores(context_.machine.code()); }

  std::unique_ptr<Fiber> start(Value closure, Value argument, World& world) override;

  Program& program() { return program_; }
  Context& shared() { return shared_; }
  const gc::Root& overflow() const { return overflow_; }

 private:
  EngineContext& context_;
  Program program_;
  gc::Root overflow_;  ///< Made once, since code that overflows has made no heap check
  Context shared_;     ///< Serves whichever fiber runs
};

class NativeFiber final : public EngineFiber {
 public:
  NativeFiber(EngineContext& context, NativeEngine& engine, Value closure, Value argument,
              World& world)
      : EngineFiber(context, world, StackPool::smallestWords), engine_(engine) {
    const Stubs& stubs = engine.program().stubs();
    const Word bottom[] = {stubs.apply, stubs.returned, 0, stubs.raised};
    top_ = std::ranges::copy_backward(bottom, stack().end).out - savedWords;
    std::fill_n(top_, savedWords, 0);
    saved(argumentRegisters[0]) = closure.bits();
    saved(argumentRegisters[1]) = argument.bits();
  }

 private:
  Stop resume(std::int64_t& fuel) override {
    std::exception_ptr failure;
    Context& shared = engine_.shared();
    shared.failure = &failure;
    shared.call.world = &world();
    shared.call.parked = false;
    shared.call.fuel = fuel;
    // Compiled code counts on room in the nursery, which other fibers may have used.
    collectIfWanted(shared);

    while (true) {
      runToStop(shared);
      fuel = shared.call.fuel;
      if (const std::optional<Stop> stop = failure ? recover(shared) : serve(shared)) {
        return *stop;
      }
    }
  }

  void runToStop(Context& shared) {
    shared.stackLimit = stack().begin + reservedWords;
    shared.stackEnd = stack().end;
    shared.handler = handler_;
    shared.top = top_;
    engine_.program().stubs().enter(shared);
    top_ = shared.top;
    handler_ = shared.handler;
    if (shared.origin != 0) {
      setOrigin(engine_.program().origin(std::exchange(shared.origin, 0)));
    }
  }

  /// Gives nothing if the fiber is to go on.
  std::optional<Stop> serve(Context& shared) {
    switch (shared.request) {
      case Request::Returned:
      case Request::Raised:
        setResult(Value::fromBits(saved(argumentRegisters[0])));
        return shared.request == Request::Returned ? Stop::Returned : Stop::Raised;
      case Request::OutOfFuel:
        if (isBlamed()) {
          return raise(code::outOfMemoryStamp, top_ + savedWords);
        }
        settleStack(false);
        return Stop::OutOfFuel;
      case Request::Collect:
      case Request::AfterPrimitive:
      case Request::AfterSequence:
        collectIfWanted(shared);
        // A handler round a mere allocation may have no record.
        if (isBlamed() && shared.request != Request::Collect && !shared.call.parked) {
          return raise(code::outOfMemoryStamp, top_ + savedWords);
        }
        settleStack(shared.call.parked);
        return shared.call.parked ? std::optional(Stop::Parked) : std::nullopt;
      case Request::GrowStack:
        if (Word* moved = moveStack(top_, saved(scratchRegister) + reservedWords)) {
          top_ = moved;
          return std::nullopt;
        }
        // The function has no frame yet.
        return raise(code::stackOverflowStamp, top_ + savedWords + 1);
      case Request::Trace:
        trace(Value::fromBits(saved(exceptionRegister)));
        return std::nullopt;
      case Request::TraceOverflow:
        trace(engine_.overflow().get());
        return std::nullopt;
      case Request::Compile:
        walkable_ = false;
        engine_.program().compile(Descriptor::of(Value::fromBits(saved(scratchRegister))));
        walkable_ = true;
        return std::nullopt;
    }
    return std::nullopt;
  }

  /// After C++ code has thrown.
  std::optional<Stop> recover(Context& shared) {
    try {
      std::rethrow_exception(std::exchange(*shared.failure, nullptr));
    } catch (const std::bad_alloc&) {
      shared.call.parked = false;
      return raise(code::outOfMemoryStamp, top_ + savedWords);
    }
  }

  /// Makes the stopped code go on in its innermost handler. `frame` starts the trace.
  std::optional<Stop> raise(std::int64_t stamp, const Word* frame) {
    const auto [exception, endsFiber] = runOut(stamp, [&](const PositionVisitor& visit) {
      engine_.program().frames().visitPositions(frame, visit);
    });
    if (endsFiber) {
      setResult(exception);
      return Stop::Raised;
    }
    saved(exceptionRegister) = exception.bits();
    top_[savedWords] = engine_.program().stubs().raise;
    return std::nullopt;
  }

  void trace(Value exception) {
    const Word* caller = top_ + savedWords + 1 + saved(scratchRegister);
    engine_.program().frames().visitPositions(
        caller, std::bind_front(&Trace::addCaller, &beginTrace(origin(), exception)));
  }

  void visitPositions(const PositionVisitor& visit) const override {
    engine_.program().frames().visitPositions(top_ + savedWords, visit);
  }

  void visitFrames(gc::RootVisitor& visitor) override {
    if (walkable_) {
      engine_.program().frames().visitStack(top_, visitor);
    }
  }

  void collectIfWanted(Context& shared) {
    if (context().heap.wantsCollection()) {
      context().heap.collect();
      if (isBlamed()) {
        shared.call.fuel = std::min<std::int64_t>(shared.call.fuel, 0);
      }
    }
  }

  /// Trims the stack if there is cause to, and obeys MachineOptions::moveStacks.
  void settleStack(bool parks) {
    constexpr std::size_t largestShaken = 4096;
    if (parks || hasOverflowed()) {
      top_ = trimStack(top_, reservedWords - savedWords);
    }
    if (context().options.moveStacks && stack().words() <= largestShaken) {
      top_ = moveStack(top_, 0);
    }
  }

  Word& saved(MachineRegister reg) { return top_[savedIndexOf(reg)]; }

  NativeEngine& engine_;
  Word* top_ = nullptr;
  std::ptrdiff_t handler_ = -std::ptrdiff_t{handlerWords * sizeof(Word)};
  bool walkable_ = true;
};

std::unique_ptr<Fiber> NativeEngine::start(Value closure, Value argument, World& world) {
  return std::make_unique<NativeFiber>(context_, *this, closure, argument, world);
}

}  // namespace

}  // namespace paraml::interp::native

namespace paraml::interp {

std::unique_ptr<Engine> makeNativeEngine(EngineContext& context) {
  return std::make_unique<native::NativeEngine>(context);
}

}  // namespace paraml::interp
