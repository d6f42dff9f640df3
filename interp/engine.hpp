// What an engine is to the Machine, and what the Machine gives to either engine.
//
// The engines must be indistinguishable, down to the fuel that they spend:
//
// - `Fuel n` subtracts n and, if that leaves less than zero, stops the fiber with OutOfFuel; it
//   goes on after the instruction. No other instruction looks at the fuel.
// - Primitives, and the functions of interp/operations.hpp, charge for their own work.
// - After a primitive: store its result, collect if the heap wants that, and stop with Parked if
//   the primitive asked to. NewArray and NewBytes likewise collect after they allocate.
// - Raise, and an operation that overflows, trace while their position has `tracesLeft`, and
//   otherwise set the fiber's origin to it.
//
// They may differ in where exactly they run out of memory. StackOverflow is raised at a call.
// OutOfMemory is raised where a primitive, NewArray or NewBytes throws std::bad_alloc or is
// followed by a collection that blames this fiber, and otherwise no later than the next Fuel.
#pragma once

#include <memory>

#include "gc/heap.hpp"
#include "interp/engine_fiber.hpp"
#include "interp/machine.hpp"
#include "interp/stack.hpp"

namespace paraml::interp {

/// Made before the engine, and destroyed after it.
struct EngineContext {
  EngineContext(Machine& machine, const MachineOptions& options);

  Machine& machine;  ///< For primitives; not complete until the engine has been made
  MachineOptions options;
  gc::Heap heap;
  StackPool stacks;
  FiberRegistry fibers;
};

class Engine {
 public:
  virtual ~Engine() = default;

  /// What `Descriptor::entry` holds until the engine has prepared that function.
  virtual const void* firstEntry() const = 0;

  /// See Machine::checkStores.
  virtual void checkStores() {}

  virtual std::unique_ptr<Fiber> start(gc::Value closure, gc::Value argument, World& world) = 0;
};

}  // namespace paraml::interp
