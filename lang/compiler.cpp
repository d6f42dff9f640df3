#include "lang/compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>

#include "lang/ahead/reader.hpp"
#include "lang/emit/linker.hpp"
#include "lang/opt/top_level.hpp"
#include "lang/support/deep_stack.hpp"

namespace paraml::lang {

struct Compiler::State {
  State(core::Program& program, CompilerOptions given)
      : options(std::move(given)), topLevel(program, options), linker(program, topLevel) {}

  CompilerOptions options;
  opt::TopLevel topLevel;
  emit::Linker linker;
  std::optional<ahead::Reader> library;
};

Compiler::Compiler(core::Program& program, CompilerOptions options, std::string_view library)
    : state_(std::make_unique<State>(program, std::move(options))) {
  // The options that look into the optimiser apply to the library too.
  const CompilerOptions& chosen = state_->options;
  if (!library.empty() && !chosen.check && chosen.disabled.empty() && chosen.dumped.empty()) {
    state_->library.emplace(library, state_->topLevel, state_->linker);
    state_->topLevel.findCompiled = std::bind_front(&ahead::Reader::find, &*state_->library);
  }
}

Compiler::~Compiler() {
  // The IR is as deep as the program nests.
  onDeepStack([&] { state_.reset(); });
}

CompiledInput Compiler::compile(std::span<const core::Declaration* const> declarations,
                                std::span<const core::VariableId> shown, bool moreFollows) {
  for (const core::Declaration* declaration : declarations) {
    if (!declaration->onDemand) {
      state_->topLevel.add(*declaration);
    }
  }
  std::map<core::VariableId, ir::Atom> values;
  for (const core::VariableId variable : shown) {
    values.emplace(variable, state_->topLevel.require(variable));
  }
  CompiledInput compiled = state_->linker.link(state_->topLevel.schedule(), values, moreFollows);
  if (state_->library) {
    std::vector<code::Unit> units = state_->library->unitsFor(compiled.units);
    std::ranges::move(compiled.units, std::back_inserter(units));
    compiled.units = std::move(units);
  }
  if (std::ranges::count(state_->options.dumped, "bytecode") > 0) {
    for (const code::Unit& unit : compiled.units) {
      fmt::print(stderr, "{}\n", code::toText(unit));
    }
  }
  return compiled;
}

void Compiler::abandon() {
  state_->topLevel.unschedule();
}

}  // namespace paraml::lang
