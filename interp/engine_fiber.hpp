// The part of a fiber that is the same in both engines: its stack's memory, its outcome, and its
// place among the collector's roots.
#pragma once

#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <functional>
#include <utility>
#include <vector>

#include "gc/heap.hpp"
#include "interp/blame.hpp"
#include "interp/machine.hpp"
#include "interp/primitive.hpp"
#include "interp/stack.hpp"

namespace paraml::interp {

struct EngineContext;
class FiberRegistry;

class EngineFiber : public Fiber {
 public:
  EngineFiber(const EngineFiber&) = delete;
  EngineFiber& operator=(const EngineFiber&) = delete;
  ~EngineFiber() override;

  Stop run(std::int64_t& fuel) final;
  gc::Value result() const final { return gc::Value::fromBits(result_); }
  Trace traceOf(gc::Value exception) const final;

  void setResult(gc::Value value) { result_ = value.bits(); }
  CodePosition origin() const { return origin_; }
  void setOrigin(CodePosition origin) { origin_ = origin; }

  /// Starts the trace of a raise, to which the engine adds the callers.
  Trace& beginTrace(CodePosition origin, gc::Value exception);

  World& world() const { return world_; }
  const StackMemory& stack() const { return stack_; }

  /// Moves the part in use, from `top` up, to a stack with at least `room` free words below it,
  /// and gives the new top. A stack that is too small at least doubles; one that is not keeps its
  /// size, and moves only if it is shallow, which serves `MachineOptions::moveStacks`.
  ///
  /// Gives null if it must grow and cannot. The engine then raises StackOverflow.
  gc::Word* moveStack(gc::Word* top, std::size_t room);

  /// The same, but only if that gives back most of a large stack; otherwise gives `top`. For a
  /// fiber that parks or `hasOverflowed`. `room` must cover whatever the frames in use may write
  /// below `top`.
  gc::Word* trimStack(gc::Word* top, std::size_t room);
  bool hasOverflowed() const { return hasOverflowed_; }

  /// Whether the heap is overfull, and this fiber must raise OutOfMemory.
  bool isBlamed() const;

  /// Shows where the fiber stands, and then its callers.
  using Walk = std::function<void(const PositionVisitor&)>;

  struct Shortage {
    gc::Value exception;
    bool endsFiber;  ///< It is to pass every handler
  };

  /// Makes StackOverflow or OutOfMemory, with its trace, for the engine to raise.
  Shortage runOut(std::int64_t stamp, const Walk& walk);

 protected:
  /// The stack starts with at least `stackWords`.
  EngineFiber(EngineContext& context, World& world, std::size_t stackWords);

  /// Does the work of `run`. After Returned or Raised, having called `setResult`, it is not called
  /// again, nor is `visitFrames`, and the stack is given back.
  virtual Stop resume(std::int64_t& fuel) = 0;

  /// Shows the live values on the stack, and any others that the engine holds for this fiber. A
  /// minor collection calls it only if the fiber is new or has run since the last one.
  virtual void visitFrames(gc::RootVisitor& visitor) = 0;

  /// For calling primitives: the engine sets `arguments` and `fuel` before each call, and reads
  /// `fuel` and `parked` after it.
  PrimitiveCall primitiveCall() const;

  EngineContext& context() const { return context_; }

 private:
  friend class FiberRegistry;
  static constexpr std::uint32_t absent = ~std::uint32_t{0};

  void visit(gc::RootVisitor& visitor);
  Trace& addTrace(CodePosition origin, gc::Value exception);
  gc::Word* replaceStack(gc::Word* top, StackMemory memory);

  EngineContext& context_;
  World& world_;
  StackMemory stack_;
  gc::Word result_ = gc::Value().bits();
  CodePosition origin_;  ///< Of the latest raise, unless that was traced
  /// The latest first, by stamp. A handler may raise and catch others before it passes one on.
  std::forward_list<std::pair<gc::Word, Trace>> traces_;
  Blame::Account account_;
  std::uint32_t indexInAll_ = absent;
  std::uint32_t indexInRecent_ = absent;
  Stop stop_ = Stop::OutOfFuel;
  bool hasOverflowed_ = false;  ///< Since its stack was last trimmed
  bool hasFilledHeap_ = false;
};

/// Every fiber, and apart from them those that a minor collection must see.
class FiberRegistry final : public gc::RootSet {
 public:
  explicit FiberRegistry(gc::Heap& heap);
  FiberRegistry(const FiberRegistry&) = delete;
  FiberRegistry& operator=(const FiberRegistry&) = delete;
  ~FiberRegistry();

  /// Null between slices.
  EngineFiber* running() const { return running_; }

  void visitRoots(gc::RootVisitor& visitor) override;

 private:
  friend class EngineFiber;

  void add(EngineFiber& fiber);
  void remove(EngineFiber& fiber);
  void markRecent(EngineFiber& fiber);
  void weighAll(gc::RootVisitor& visitor);

  gc::Heap& heap_;
  Blame blame_;
  std::vector<EngineFiber*> all_;
  std::vector<EngineFiber*> recent_;
  EngineFiber* running_ = nullptr;
};

}  // namespace paraml::interp
