// Building blocks, and declarations.
#include "lang/front/lower/lowering.hpp"

#include <algorithm>
#include <utility>

#include "lang/support/overloaded.hpp"

namespace paraml::front {

using core::ExprId;
using core::RepTerm;

Lowering::Lowering(Context& context, bool library, Marks* marks)
    : context_(context), types_(context.types), library_(library) {
  if (marks != nullptr) {
    marking_.emplace(context, *marks);
  }
}

std::vector<core::Declaration> Lowering::lower(typed::Declarations declarations) {
  for (const typed::Declaration* declaration : declarations) {
    declare(*declaration, nullptr);
  }
  return std::move(declarations_);
}

ExprId Lowering::integer(std::int64_t value) {
  return add(word, core::Constant{code::tagged(value)});
}

ExprId Lowering::operation(code::Op op, RepTerm rep, std::vector<ExprId> operands) {
  return add(rep, core::Operation{op, std::move(operands)});
}

ExprId Lowering::conditional(ExprId condition, ExprId consequent, ExprId alternative) {
  return add(at(consequent).rep,
             core::Switch{condition, 2, 0, {{1, consequent}, {0, alternative}}, std::nullopt});
}

ExprId Lowering::let(Bindings bindings, ExprId body) {
  return bindings.empty() ? body : add(at(body).rep, core::Let{std::move(bindings), body});
}

/// Binds a temporary.
core::VariableId Lowering::name(ExprId value, Bindings& bindings) {
  const core::VariableId temporary = context_.newVariable();
  bindings.push_back({false, {}, {{{temporary, at(value).rep, ""}, value}}});
  return temporary;
}

/// An expression for `value` that has no effect, and so can be evaluated later.
ExprId Lowering::named(ExprId value, Bindings& bindings) {
  const auto& form = at(value).form;
  if (std::holds_alternative<core::Constant>(form) || std::holds_alternative<core::Bytes>(form) ||
      std::holds_alternative<core::Variable>(form)) {
    return value;
  }
  return variable(name(value, bindings), at(value).rep);
}

std::vector<RepTerm> Lowering::layoutOf(Type* record) {
  const std::span<Type* const> fields = types_.reveal(record)->parts;
  std::vector<RepTerm> layout;
  layout.reserve(fields.size());
  for (Type* field : fields) {
    layout.push_back(repOf(field));
  }
  return layout;
}

std::vector<ExprId> Lowering::selectAll(core::VariableId record, Type* type, bool plain) {
  const std::vector<RepTerm> layout = layoutOf(type);
  std::vector<ExprId> fields;
  for (std::uint32_t index = 0; index < layout.size(); ++index) {
    fields.push_back(
        add(layout[index], core::Select{variable(record, word), index, layout, plain}));
  }
  return fields;
}

core::Binder Lowering::binderOf(const typed::Variable& variable) {
  if (marking_) {
    marking_->noteVariable(variable);
  }
  return {variable.id, repOf(variable.type), textOf(variable.name)};
}

std::vector<RepTerm> Lowering::parametersOf(const Quantifier* quantifier) {
  std::vector<RepTerm> parameters;
  for (const Type* parameter : Scheme{quantifier}.parameters()) {
    parameters.push_back(core::repVariable(parameter->repVariable, parameter->equality));
  }
  return parameters;
}

void Lowering::emit(core::Binding binding, Bindings* local) {
  if (local != nullptr) {
    local->push_back(std::move(binding));
    return;
  }
  const bool onDemand =
      library_ || !binding.parameters.empty() ||
      std::holds_alternative<core::Lambda>(at(binding.definitions.front().value).form);
  core::Declaration declaration{
      onDemand,
      std::move(binding),
      {std::move_iterator(expressions_.begin()), std::move_iterator(expressions_.end())}};
  expressions_.clear();
  if (marking_) {
    std::ranges::move(marking_->mark(std::move(declaration)), std::back_inserter(declarations_));
  } else {
    declarations_.push_back(std::move(declaration));
  }
}

ExprId Lowering::statement(const Expression& expression, Mark::Kind kind) {
  const ExprId lowered = lower(expression);
  if (marking_) {
    marking_->noteStatement(lowered, kind, expression.position);
  }
  return lowered;
}

ExprId Lowering::declared(const Expression& value, const Quantifier* quantifier) {
  const ExprId lowered = lower(value);
  if (marking_ && quantifier == nullptr &&
      !std::holds_alternative<core::Lambda>(at(lowered).form)) {
    marking_->noteStatement(lowered, Mark::Kind::Declaration, position_);
  }
  return lowered;
}

void Lowering::declare(const typed::Declaration& declaration, Bindings* local) {
  using Typed = typed::Declaration;
  const core::Position outer = std::exchange(position_, declaration.position);
  std::visit(
      Overloaded{
          [&](const Typed::Definitions& group) { define(group, declaration.quantifier, local); },
          [&](const Typed::Destructuring& binding) {
            destructure(binding, declaration.quantifier, local);
          },
          [&](const Typed::NewStamp& fresh) {
            const core::Binder binder{fresh.exception->stamp.value(), word,
                                      textOf(fresh.exception->name)};
            emit({false, {}, {{binder, add(word, core::Primitive{"exception_stamp", {}})}}}, local);
          }},
      declaration.form);
  position_ = outer;
}

/// A lone `fun` that never mentions itself is not marked recursive.
void Lowering::define(const typed::Declaration::Definitions& group, const Quantifier* quantifier,
                      Bindings* local) {
  core::Binding binding{group.definitions.size() > 1, parametersOf(quantifier), {}};
  const core::VariableId first = group.definitions.front().variable->id;
  if (group.recursive) {
    defining_.emplace(first, &binding.recursive);
  }
  for (const auto& [defined, value] : group.definitions) {
    binding.definitions.push_back({binderOf(*defined), declared(*value, quantifier)});
  }
  defining_.erase(first);
  emit(std::move(binding), local);
}

/// A temporary for the whole value, a check if the pattern can fail, and then each variable.
void Lowering::destructure(const typed::Declaration::Destructuring& binding,
                           const Quantifier* quantifier, Bindings* local) {
  const DecisionGraph& graph = *binding.match->decisions;
  const std::vector<RepTerm> parameters = parametersOf(quantifier);
  const core::Binder whole{context_.newVariable(), repOf(binding.value->type), ""};
  emit({false, parameters, {{whole, declared(*binding.value, quantifier)}}}, local);

  const std::size_t mark = loaded_.size();
  // Defines `binder` by an expression that needs nothing from its neighbours.
  const auto fromWhole = [&](const core::Binder& binder, bool polymorphic, const auto& makeValue) {
    Bindings steps;
    remember(*graph.roots.front(),
             name(add(whole.rep, core::Variable{whole.id, parameters}), steps));
    const ExprId value = makeValue(steps);
    forgetSince(mark);
    emit({false,
          polymorphic ? parameters : std::vector<RepTerm>(),
          {{binder, let(std::move(steps), value)}}},
         local);
  };
  if (!graph.exhaustive) {
    fromWhole({context_.newVariable(), word, ""}, false,
              [&](Bindings&) { return lowerMatch({*binding.match, word, std::nullopt}); });
  }
  const bool sharesSteps = local != nullptr && parameters.empty();
  if (sharesSteps) {
    remember(*graph.roots.front(), whole.id);
  }
  for (const DecisionGraph::Binding& part : graph.rules.front().bindings) {
    if (sharesSteps) {
      bindVariable(part, *local);
    } else {
      fromWhole(binderOf(*part.variable), part.variable->polymorphic,
                [&](Bindings& steps) { return access(*part.occurrence, steps); });
    }
  }
  forgetSince(mark);
}

}  // namespace paraml::front
