#include "lang/opt/top_level.hpp"

#include <algorithm>
#include <utility>

#include "lang/opt/optimise.hpp"

namespace paraml::opt {
namespace {

using namespace ir;

/// The index of the first Labels of `block`, or the number of its statements.
std::size_t straightLength(const Block& block) {
  const auto isLabels = [](const auto& each) { return std::holds_alternative<Labels>(*each); };
  const auto& statements = block.statements;
  return static_cast<std::size_t>(std::ranges::find_if(statements, isLabels) - statements.begin());
}

/// The label at which the spine of `block` goes on: its first, which every path to `exit` passes.
Label* nextOnSpine(Block& block, const Label* exit) {
  const std::size_t first = straightLength(block);
  if (first == block.statements.size()) {
    return nullptr;
  }
  auto& labels = std::get<Labels>(*block.statements[first]);
  if (labels.loop || labels.members.size() > 1 ||
      !fitsRegisters(repsOf(labels.members[0]->parameters))) {
    return nullptr;
  }
  // The label's own body is set aside, so that the walk sees only what comes before it.
  std::unique_ptr<Label> label = std::move(labels.members[0]);
  labels.members.clear();
  bool bypassed = false;
  forEachBlock(block, [&](Block& inner, unsigned) {
    Label** target = labelIn(inner.exit);
    bypassed = bypassed || (target != nullptr && *target == exit);
  });
  labels.members.push_back(std::move(label));
  return bypassed ? nullptr : labels.members[0].get();
}

/// Whether later code would gain from seeing how the declaration's values are made. If not, its
/// code is better kept together, where its refs may become registers.
bool revealsValues(Function& function) {
  Block* block = &function.body;
  while (Label* next = nextOnSpine(*block, function.exit.get())) {
    block = &next->body;
  }
  if (straightLength(*block) < block->statements.size()) {
    return false;
  }
  const auto* jump = std::get_if<Jump>(&block->exit);
  if (block == &function.body) {
    return jump != nullptr || std::holds_alternative<Call>(block->exit);
  }
  return jump != nullptr && std::ranges::any_of(jump->arguments, [](const Atom& value) {
           return value.function() != nullptr || value.madeBy(Op::Record) != nullptr;
         });
}

}  // namespace

void TopLevel::add(const core::Declaration& declaration) {
  instantiateAndAdd(declaration, {});
}

Atom TopLevel::require(core::VariableId variable) {
  const std::size_t parameters = program_.declarationOf(variable).binding.parameters.size();
  const Atom value = global(variable, Arguments(parameters, core::repTerm(Rep::Word)));
  if (value.variable() != nullptr) {
    required_.push_back(steps_.at(value.variable()));
  }
  return value;
}

Atom TopLevel::global(core::VariableId variable, const Arguments& arguments) {
  const core::Declaration& declaration = program_.declarationOf(variable);
  const auto key = std::pair(variable, narrowed(declaration.binding, arguments));
  if (const auto known = instances_.find(key); known != instances_.end()) {
    return known->second;
  }
  if (const auto compiled = findCompiled ? findCompiled(variable, key.second) : std::nullopt) {
    return instances_[key] = *compiled;
  }
  instantiateAndAdd(declaration, key.second);
  return instances_.at(key);
}

bool TopLevel::isLibrary(core::FileId file) {
  const auto [entry, added] = libraryFiles_.try_emplace(file, false);
  if (added) {
    entry->second = program_.file(file).library;
  }
  return entry->second;
}

void TopLevel::instantiateAndAdd(const core::Declaration& declaration, const Arguments& arguments) {
  const std::unique_ptr<Function> function = instantiate(declaration, arguments, store_, *this);
  std::optional<lang::CompilerOptions> bare;
  if (options_.unoptimisedFrom &&
      declaration.binding.definitions.front().binder.id >= *options_.unoptimisedFrom) {
    bare.emplace(options_).disabled = {"all"};
  }
  optimise(*function, store_, bare ? *bare : options_,
           [&](const Variable* v) { return steps_.contains(v); });

  const std::size_t first = sequence_.size();
  lastEffect_ = nullptr;
  const std::vector<Atom> values = cut(*function);
  finishDeclaration(first);

  const auto& definitions = declaration.binding.definitions;
  const bool library = isLibrary(declaration[definitions.front().value].position.file);
  // An instance of the user's has an effect only if its pattern fails, which must not go unseen.
  if (lastEffect_ != nullptr && !(declaration.onDemand && library)) {
    required_.push_back(lastEffect_);
  }
  for (std::size_t index = 0; index < definitions.size(); ++index) {
    const core::Binder& binder = definitions[index].binder;
    Variable* variable = values[index].variable();
    if (variable != nullptr && variable->name == nullptr && !library && !binder.name.empty()) {
      variable->name = &binder.name;
    }
    instances_.emplace(std::pair(binder.id, arguments), values[index]);
  }
  if (onInstance) {
    Instance instance{.arguments = arguments, .values = values};
    for (const core::Definition& definition : definitions) {
      instance.variables.push_back(definition.binder.id);
    }
    for (std::size_t index = first; index < sequence_.size(); ++index) {
      instance.steps.push_back(&sequence_[index]);
    }
    onInstance(instance);
  }
}

void TopLevel::adopt(std::vector<Step> steps) {
  const std::size_t first = sequence_.size();
  lastEffect_ = nullptr;
  for (Step& step : steps) {
    addStep(std::move(step));
  }
  finishDeclaration(first);
}

void TopLevel::finishDeclaration(std::size_t firstStep) {
  for (std::size_t index = firstStep; index < sequence_.size(); ++index) {
    sequence_[index].lastEffect = lastEffect_;
  }
}

/// Moves the code of `function` into steps, and gives its results. Stretches with branches become
/// functions of no arguments, called once.
std::vector<Atom> TopLevel::cut(Function& function) {
  const std::vector<Variable*> results = function.exit->parameters;
  const bool split = revealsValues(function);
  Block block = std::move(function.body);
  if (!split) {
    addThunk(std::move(block), std::move(function.exit));
    return atomsOf(results);
  }
  while (nextOnSpine(block, function.exit.get()) != nullptr) {
    addStatements(block, straightLength(block));
    auto label = std::move(std::get<Labels>(*block.statements.front()).members[0]);
    block.statements.erase(block.statements.begin());
    Block rest = std::exchange(label->body, Block{});
    addThunk(std::exchange(block, std::move(rest)), std::move(label));
  }
  addStatements(block, block.statements.size());
  if (auto* call = std::get_if<Call>(&block.exit)) {
    addCall(std::move(*call), results);
    return atomsOf(results);
  }
  return std::get<Jump>(block.exit).arguments;
}

/// Takes the first `count` statements of `block`.
void TopLevel::addStatements(Block& block, std::size_t count) {
  for (auto& statement : std::span(block.statements).first(count)) {
    std::vector<Variable*> defines;
    bool hasEffect = false;
    if (const auto* operation = std::get_if<Operation>(statement.get())) {
      defines.push_back(operation->result);
      hasEffect = code::effectOf(operation->op) != code::Effect::Pure;
    } else {
      for (const auto& member : std::get<Functions>(*statement).members) {
        defines.push_back(member->self);
      }
    }
    addStep(
        {.statement = std::move(statement), .defines = std::move(defines), .hasEffect = hasEffect});
  }
  block.statements.erase(block.statements.begin(),
                         block.statements.begin() + static_cast<std::ptrdiff_t>(count));
}

/// Adds the steps that run `block`, and bind the parameters of `exit` to what it passes there.
void TopLevel::addThunk(Block block, std::unique_ptr<Label> exit) {
  std::vector<Variable*> results = exit->parameters;
  if (auto* call = std::get_if<Call>(&block.exit); call != nullptr && block.statements.empty()) {
    addCall(std::move(*call), std::move(results));
    return;
  }
  Variable* self = store_.variable(Rep::Word);
  Block holder;
  Function& thunk = *holder.addFunctions().members.emplace_back(store_.function(self, {}));
  thunk.exit = std::move(exit);
  thunk.body = std::move(block);
  addStatements(holder, 1);
  addCall(Call{self}, std::move(results));
}

void TopLevel::addCall(Call call, std::vector<Variable*> results) {
  call.continuation = nullptr;
  addStep({.call = std::move(call), .defines = std::move(results), .hasEffect = true});
}

void TopLevel::addStep(Step given) {
  given.sequence = sequence_.size();
  Step& step = sequence_.emplace_back(std::move(given));
  for (const Variable* variable : step.defines) {
    steps_[variable] = &step;
  }
  if (step.hasEffect) {
    step.after = std::exchange(lastEffect_, &step);
  }
}

std::vector<Variable*> TopLevel::usesOf(const Step& step) {
  if (const auto* group = std::get_if<Functions>(step.statement.get())) {
    return freeVariables_.of(*group);
  }
  const auto* operation = std::get_if<Operation>(step.statement.get());
  std::vector<Variable*> uses{step.call.callee.variable()};
  for (const Atom& atom : operation != nullptr ? operation->operands : step.call.arguments) {
    uses.push_back(atom.variable());
  }
  std::erase(uses, nullptr);
  return uses;
}

std::vector<Step*> TopLevel::schedule() {
  latest_.clear();
  while (!required_.empty()) {
    Step* step = required_.back();
    required_.pop_back();
    if (step == nullptr || std::exchange(step->scheduled, true)) {
      continue;
    }
    latest_.push_back(step);
    required_.push_back(step->after);
    required_.push_back(step->lastEffect);
    for (const Variable* variable : usesOf(*step)) {
      required_.push_back(steps_.at(variable));
    }
  }
  std::ranges::sort(latest_, {}, &Step::sequence);
  return latest_;
}

void TopLevel::unschedule() {
  for (Step* step : std::exchange(latest_, {})) {
    step->scheduled = false;
  }
}

}  // namespace paraml::opt
