#include "lang/front/lower/marking.hpp"

#include "lang/front/lower/marking_walk.hpp"

namespace paraml::front {
namespace {

using core::ExprId;
using core::RepTerm;
using core::VariableId;

constexpr RepTerm word = core::repTerm(code::Rep::Word);

}  // namespace

bool Marking::inLibrary(const core::Position& position) const {
  return context_.files.at(static_cast<std::size_t>(position.file)).library;
}

void Marking::noteVariable(const typed::Variable& variable) {
  if (!variable.name->text.empty() && !inLibrary(variable.declared.start)) {
    marks_.variables.try_emplace(variable.id, textOf(variable.name), variable.type);
  }
}

void Marking::noteUse(const Value& value, std::span<Type* const> arguments) {
  const auto& variable = std::get<Value::Variable>(value.denotation);
  if (variable.id < marks_.firstOfProgram) {
    return;
  }
  std::vector<Type*> types;
  for (Type* argument : variable.arguments.value_or(value.scheme.parameters())) {
    types.push_back(arguments.size() == value.scheme.arity()
                        ? context_.types.apply({value.scheme.quantifier, argument}, arguments)
                        : nullptr);
  }
  uses_.emplace_back(variable.id, std::move(types));
}

void Marking::noteStatement(ExprId id, Mark::Kind kind, const core::Position& position) {
  if (!inLibrary(position)) {
    statements_.insert_or_assign(id, Statement{kind, position});
  }
}

void Marking::settleUses() {
  for (const auto& [variable, types] : std::exchange(uses_, {})) {
    for (std::size_t index = 0; index < types.size(); ++index) {
      const std::vector<RepTerm>& parameters = marks_.parametersOf[variable];
      if (index < parameters.size()) {
        marks_.arguments[parameters[index]].push_back(types[index]);
      }
    }
  }
}

std::vector<core::Declaration> Marking::mark(core::Declaration declaration) {
  std::vector<core::Declaration> marked;
  const auto addEffect = [&](const auto& make) {
    core::Declaration& effect = marked.emplace_back();
    Walk walk(*this, effect);
    const ExprId value = make(walk);
    effect.binding.definitions.push_back({walk.temporary(word), value});
  };

  auto& [binder, value] = declaration.binding.definitions.front();
  const core::Position position = declaration[value].position;
  const bool isNamed = !declaration.onDemand && marks_.variables.contains(binder.id);
  const VariableId id = binder.id;
  bool isStatement = statements_.contains(value);
  // A constant stays one for the code that uses it.
  if (isStatement && std::holds_alternative<core::Constant>(declaration[value].form)) {
    const Statement statement = statements_.at(value);
    statements_.clear();
    addEffect([&](Walk& walk) {
      const ExprId nothing = walk.add(word, position, core::Constant{code::tagged(0)});
      statements_.emplace(nothing, statement);
      walk.walk({false, {}, {{walk.temporary(word), nothing}}});
      return walk.framed(nothing);
    });
    isStatement = false;
  }
  Walk walk(*this, declaration);
  if (isStatement) {
    walk.openWith(value);
  }
  walk.walk(declaration.binding);
  if (isStatement) {
    value = walk.framed(value);
  }
  statements_.clear();
  settleUses();
  marked.push_back(std::move(declaration));

  if (isNamed) {
    addEffect([&](Walk& effect) {
      const bool isWord = repOf(marks_.variables.at(id).type) == word;
      const ExprId index = effect.integer(std::ssize(marks_.globals));
      return effect.add(word, position,
                        core::Primitive{isWord ? "debug_global" : "debug_global_raw",
                                        {index, effect.variable(id)}});
    });
    marks_.globals.push_back(id);
    marks_.variables.at(id).isGlobal = true;
  }
  return marked;
}

}  // namespace paraml::front
