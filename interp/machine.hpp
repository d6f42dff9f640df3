// The heap, the code and the engine of one OS process, which all its cells share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "gc/heap.hpp"
#include "interp/code_store.hpp"
#include "interp/primitive.hpp"
#include "interp/trace.hpp"
#include "interp/world.hpp"

namespace paraml::interp {

namespace kernel {
class Runner;
}
class Inspector;

enum class EngineKind : std::uint8_t { Native, Interpreter };

/// Native where there is a native engine.
EngineKind defaultEngine();

struct MachineOptions {
  EngineKind engine = defaultEngine();
  gc::HeapOptions heap;
  /// For tests: stacks move at every chance, and the old copy is spoiled.
  bool moveStacks = false;
  /// A fiber that needs a larger stack raises StackOverflow.
  std::size_t stackLimitBytes = std::size_t{1} << 30U;
  /// The debugger, which needs the interpreter. It outlives the machine.
  Inspector* inspector = nullptr;
};

enum class Stop : std::uint8_t { Returned, Raised, OutOfFuel, Parked };

/// One ML computation with its own stack. It keeps alive all that it refers to, and may be
/// destroyed whenever it is not running.
class Fiber {
 public:
  virtual ~Fiber() = default;

  /// Runs until the computation ends, parks, or finds `fuel` below zero. Leaves what is left, or
  /// owed, in `fuel`. Not to be called from a primitive.
  virtual Stop run(std::int64_t& fuel) = 0;

  /// After Returned the result, and after Raised the exception; good until the next collection.
  virtual gc::Value result() const = 0;

  /// Where `exception`, which this fiber has just raised or caught, came from.
  virtual Trace traceOf(gc::Value exception) const = 0;

  /// Of a fiber that has parked or run out of fuel: where it stands, and then its callers.
  virtual void visitPositions(const PositionVisitor& visit) const = 0;
};

/// Its fibers are destroyed before it is.
class Machine {
 public:
  /// `primitives` are those of the layers above; the Basis's own are added, unless replaced.
  Machine(const MachineOptions& options, PrimitiveTable primitives);
  ~Machine();

  gc::Heap& heap();
  CodeStore& code();
  kernel::Runner& kernels();
  /// Null unless the program is being debugged.
  Inspector* inspector();

  /// From now on, a call of a closure runs only code that obeys interp/journal.hpp. Functions that
  /// are already running, and those that they call by name, may not.
  void checkStores();

  /// A fiber that will apply `closure` to `argument`. Argument and result are Words.
  std::unique_ptr<Fiber> start(gc::Value closure, gc::Value argument, World& world);

  /// Stands for a fiber whose closure or argument did not fit: it raises OutOfMemory at once.
  std::unique_ptr<Fiber> startOutOfMemory();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace paraml::interp
