#include "interp/machine.hpp"

#include <stdexcept>
#include <utility>

#include "interp/basis/primitives.hpp"
#include "interp/engine.hpp"
#include "interp/kernel/primitives.hpp"
#include "interp/kernel/runner.hpp"
#include "interp/operations.hpp"
#include "interp/portable/portable_engine.hpp"

#ifdef PARAML_NATIVE_ENGINE
#include "interp/native/native_engine.hpp"
#endif

namespace paraml::interp {

namespace {

std::unique_ptr<Engine> makeEngine(EngineContext& context) {
  if (context.options.engine == EngineKind::Interpreter) {
    return makePortableEngine(context);
  }
#ifdef PARAML_NATIVE_ENGINE
  return makeNativeEngine(context);
#else
  throw std::runtime_error("there is no native engine for this processor; use --engine interp");
#endif
}

class FailedFiber final : public Fiber {
 public:
  explicit FailedFiber(gc::Root exception) : exception_(std::move(exception)) {}

  Stop run(std::int64_t& /*fuel*/) override { return Stop::Raised; }
  gc::Value result() const override { return exception_.get(); }
  Trace traceOf(gc::Value /*exception*/) const override { return {}; }
  void visitPositions(const PositionVisitor& /*visit*/) const override {}

 private:
  gc::Root exception_;
};

PrimitiveTable withBasis(PrimitiveTable primitives) {
  kernel::addKernelPrimitives(primitives);
  PrimitiveTable basis;
  addBasisPrimitives(basis);
  primitives.merge(basis);
  return primitives;
}

}  // namespace

EngineKind defaultEngine() {
#ifdef PARAML_NATIVE_ENGINE
  return EngineKind::Native;
#else
  return EngineKind::Interpreter;
#endif
}

EngineContext::EngineContext(Machine& machine, const MachineOptions& options)
    : machine(machine),
      options(options),
      heap(options.heap),
      stacks(options.stackLimitBytes),
      fibers(heap) {}

struct Machine::Parts {
  Parts(Machine& machine, const MachineOptions& options, PrimitiveTable primitives)
      : context(machine, options),
        engine(makeEngine(context)),
        code(withBasis(std::move(primitives)), engine->firstEntry()) {}

  EngineContext context;
  std::unique_ptr<Engine> engine;
  CodeStore code;
  std::unique_ptr<kernel::Runner> kernels;
};

Machine::Machine(const MachineOptions& options, PrimitiveTable primitives)
    : parts_(std::make_unique<Parts>(*this, options, std::move(primitives))) {}

Machine::~Machine() = default;

gc::Heap& Machine::heap() {
  return parts_->context.heap;
}

CodeStore& Machine::code() {
  return parts_->code;
}

kernel::Runner& Machine::kernels() {
  if (!parts_->kernels) {
    // The debugger never looks inside a kernel.
    const bool isNative =
        parts_->context.options.engine == EngineKind::Native || inspector() != nullptr;
    parts_->kernels = std::make_unique<kernel::Runner>(isNative ? kernel::bestTarget()
                                                                : kernel::Target::Portable);
  }
  return *parts_->kernels;
}

Inspector* Machine::inspector() {
  return parts_->context.options.inspector;
}

void Machine::checkStores() {
  parts_->engine->checkStores();
}

std::unique_ptr<Fiber> Machine::start(gc::Value closure, gc::Value argument, World& world) {
  return parts_->engine->start(closure, argument, world);
}

std::unique_ptr<Fiber> Machine::startOutOfMemory() {
  heap().collectAll();
  return std::make_unique<FailedFiber>(
      gc::Root(heap(), makeException(heap(), code::outOfMemoryStamp)));
}

}  // namespace paraml::interp
