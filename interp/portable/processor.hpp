// A fiber of the interpreter, and the state that its steps share while it runs.
#pragma once

#include <cstdint>
#include <vector>

#include "interp/engine.hpp"
#include "interp/portable/remains.hpp"
#include "interp/portable/step.hpp"
#include "interp/portable/translator.hpp"

namespace paraml::interp::portable {

class PortableFiber final : public EngineFiber {
 public:
  PortableFiber(EngineContext& context, Routines& routines, gc::Value closure, gc::Value argument,
                World& world);

  // For the debugger.
  Cursor top() const;
  const Remains* remains() const { return remains_.get(); }
  Routines& routines() { return routines_; }

 private:
  friend struct Processor;

  Stop resume(std::int64_t& fuel) override;
  void visitFrames(gc::RootVisitor& visitor) override;
  void visitPositions(const PositionVisitor& visit) const override;

  /// Saves the place of the top frame, and moves the stack if there is cause to.
  void suspend(const Step* next, Word* frame, bool parks);

  /// Makes the fiber go on in its innermost handler; false if the exception ends it.
  bool raise(std::int64_t stamp, Processor& processor);

  Routines& routines_;
  const Step* next_;
  Word* frame_;
  std::size_t handler_ = 0;
  const Processor* processor_ = nullptr;  ///< While it runs
  std::unique_ptr<Remains> remains_;
};

/// The functions here are the slow paths of the steps.
struct Processor {
  gc::Heap& heap;
  gc::Nursery& nursery;
  PortableFiber& fiber;
  StackMemory stack;

  /// How far from the stack's end the innermost handler's two words are, or 0 for none. They hold
  /// the value that this had before, and the PushHandler step.
  std::size_t handler = 0;

  PrimitiveCall call;  ///< Its `fuel` is also where the fuel is left at a stop
  std::vector<Word> scratch;

  struct Place {
    const Step* next;  ///< Follows a Site; null at a function's entry
    Word* frame;
  };
  /// Set, like `call.fuel`, before anything that may throw for want of memory. The fiber catches
  /// that, and raises ML's exception here.
  Place place{};
  Inspector* inspector = nullptr;

  /// Removes the innermost handler, and gives it the exception.
  Place enterHandler(Word exception) {
    Word* record = stack.end - handler;
    const auto* push = reinterpret_cast<const Step*>(record[-1]);
    Word* frame = record - push->b;
    handler = record[0];
    frame[static_cast<std::int64_t>(push->operands()[0])] = exception;
    return {push->plus(push->a), frame};
  }

  /// If a collection has blamed the fiber: throws, or takes its fuel so that it soon stops.
  void heedBlame(const Step* next, Word* frame);

  /// `next` follows a Site. Gives the frame's address after the collection.
  Word* collect(const Step* next, Word* frame);
  Stop suspend(Stop reason, const Step* next, Word* frame, std::int64_t fuel);
  Stop finish(Stop reason, Word result, std::int64_t fuel);

  void noteRaise(const Site& site, Word* frame, Word exception);
  /// Only with an inspector: the exception is about to leave the frames from `top` on.
  void noteUnwinding(Word exception, bool again, Cursor top, bool passesHandlers = false);

  /// Translates `callee` if need be, and makes room for it. `frame` holds its arguments. Gives the
  /// frame's address afterwards.
  Word* prepareCall(Descriptor& callee, Word* frame);
};

}  // namespace paraml::interp::portable
