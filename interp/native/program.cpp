#include "interp/native/program.hpp"

#include "interp/native/emitter.hpp"
#include "interp/native/plan.hpp"

namespace paraml::interp::native {

Program::Program(gc::Nursery& nursery) : frames_(space_), stubs_(space_, frames_, nursery) {}

void Program::compile(Descriptor& descriptor) {
  const Plan plan(descriptor);
  Emitter emitter(plan, *this, space_.next());
  emitter.emitFunction();
  const CodeAddress entry = space_.add(emitter.bytes(), plan.function.name);
  descriptor.entry = reinterpret_cast<const void*>(entry);

  for (const auto& [address, safePoint, position] : emitter.returnAddresses()) {
    frames_.add(address, safePoint->framed ? plan.frameWords : 0, safePoint->pointers,
                {descriptor.unit, position});
  }
  for (const auto& [end, callee] : emitter.waitingCalls()) {
    waitingCalls_[callee].push_back(end);
  }
  if (const auto waiting = waitingCalls_.extract(&descriptor)) {
    for (const CodeAddress end : waiting.mapped()) {
      space_.patch(end, entry);
    }
  }
}

void Program::checkStores(const CodeStore& code) {
  if (std::exchange(checksStores_, true)) {
    return;
  }
  for (std::uint32_t number = 0; number < code.size(); ++number) {
    const LoadedUnit& unit = code[number];
    for (Descriptor& descriptor : std::span(unit.descriptors.get(), unit.unit.functions.size())) {
      descriptor.entry = reinterpret_cast<const void*>(stubs_.firstEntry);
    }
  }
}

std::uint32_t Program::addOrigin(CodePosition position) {
  origins_.push_back(position);
  return static_cast<std::uint32_t>(origins_.size());
}

}  // namespace paraml::interp::native
