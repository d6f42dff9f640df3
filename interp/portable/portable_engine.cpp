#include "interp/portable/portable_engine.hpp"

#include "interp/portable/processor.hpp"
#include "interp/portable/translator.hpp"

namespace paraml::interp {

namespace {

class PortableEngine final : public Engine {
 public:
  explicit PortableEngine(EngineContext& context)
      : context_(context), routines_(context.options.inspector) {}

  const void* firstEntry() const override { return &portable::Routines::untranslated; }

  std::unique_ptr<Fiber> start(gc::Value closure, gc::Value argument, World& world) override {
    return std::make_unique<portable::PortableFiber>(context_, routines_, closure, argument, world);
  }

 private:
  EngineContext& context_;
  portable::Routines routines_;
};

}  // namespace

std::unique_ptr<Engine> makePortableEngine(EngineContext& context) {
  return std::make_unique<PortableEngine>(context);
}

}  // namespace paraml::interp
