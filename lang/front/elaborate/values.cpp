// Value declarations: rules 15, 25 and 26, with the closure of section 4.8.
#include <fmt/core.h>

#include <algorithm>

#include "lang/front/elaborate/elaborator.hpp"
#include "lang/front/types/type_printer.hpp"
#include "lang/support/overloaded.hpp"

namespace paraml::front {
namespace {

using typed::Expression;

bool isConstruction(const Expression& function) {
  const auto* use = std::get_if<Expression::Use>(&function.form);
  if (use == nullptr || use->value->status == Value::Status::Variable) {
    return false;
  }
  const Constructor* constructor = use->value->constructor();
  return constructor == nullptr || constructor->layout != Constructor::Layout::Reference;
}

/// Section 4.7.
bool isNonExpansive(const Expression* expression) {
  return std::visit(Overloaded{[](const typed::Literal*) { return true; },
                               [](const Expression::Use&) { return true; },
                               [](const Expression::Selector&) { return true; },
                               [](const Expression::Function&) { return true; },
                               [](const Expression::Record& record) {
                                 return std::ranges::all_of(record.fields, isNonExpansive,
                                                            &typed::Field<Expression>::value);
                               },
                               [](const Expression::List& list) {
                                 return std::ranges::all_of(list.elements, isNonExpansive);
                               },
                               [](const Expression::Vector& vector) {
                                 return std::ranges::all_of(vector.elements, isNonExpansive);
                               },
                               [](const Expression::Apply& apply) {
                                 return isConstruction(*apply.function) &&
                                        isNonExpansive(apply.argument);
                               },
                               [](const auto&) { return false; }},
                    expression->form);
}

/// A primitive or a comparison is inherited by a variable that merely renames it, so that every
/// call of it is the operation itself. Null if `value` is neither.
const Value* renamedOperation(const Expression& value) {
  const auto* use = std::get_if<Expression::Use>(&value.form);
  const bool operation =
      use != nullptr && (std::holds_alternative<Value::Primitive>(use->value->denotation) ||
                         std::holds_alternative<Value::Comparison>(use->value->denotation));
  return operation ? use->value : nullptr;
}

}  // namespace

void Elaborator::declare(const ast::Declaration::Values& values, const Span& /*span*/) {
  const Scope::Mark mark = scope_.mark();
  unifier_.enter();
  scopeTypeVariables(values);
  Binders binders;
  std::vector<Inferred> plain;
  for (const ast::ValueBinding& binding : values.plain) {
    plain.push_back(inferPlain(binding, binders));
  }
  const std::vector<Inferred> group = inferRecursive(values.recursive, binders);
  unifier_.leave();
  scope_.leave(mark);

  const Quantifier* quantifier = generalise(plain, group);
  for (const Inferred& binding : plain) {
    definePlain(binding, quantifier);
  }
  for (const Inferred& binding : values.isFun ? std::span<const Inferred>() : group) {
    failOnConstructors(binding);
  }
  if (!group.empty()) {
    defineGroup(group, quantifier);
  }
}

/// Section 4.6.
void Elaborator::scopeTypeVariables(const ast::Declaration::Values& values) {
  for (const ast::Name& name : values.explicitVariables) {
    if (scope_.find<Type>(name.symbol) != nullptr) {
      throw Refusal(name.span, fmt::format("the type variable `{}` is already scoped at an "
                                           "enclosing declaration",
                                           name.symbol->text));
    }
    bindTypeVariable(name.symbol, unifier_.level());
  }
  for (const ast::Name& name : values.unguardedVariables) {
    if (scope_.find<Type>(name.symbol) == nullptr) {
      bindTypeVariable(name.symbol, unifier_.level());
    }
  }
}

Elaborator::Inferred Elaborator::inferPlain(const ast::ValueBinding& binding, Binders& binders) {
  binders.variables.clear();
  Inferred inferred{binding.pattern->span, pattern(*binding.pattern, binders),
                    expression(*binding.value), scratch_.copy(binders.variables)};
  require(inferred.pattern->type, inferred.value->type, binding.value->span,
          "this expression does not fit the pattern that it is bound to", &binding.pattern->span);
  return inferred;
}

/// Gives each binding at least one variable; all of them name the same function.
std::vector<Elaborator::Inferred> Elaborator::inferRecursive(ast::Many<ast::ValueBinding> bindings,
                                                             Binders& binders) {
  std::vector<Inferred> group;
  for (const ast::ValueBinding& binding : bindings) {
    binders.variables.clear();
    Type* type = recursivePattern(*binding.pattern, binders);
    if (binders.variables.empty()) {
      binders.variables.push_back(scratch_.make(
          typed::Variable{context_.newVariable(), context_.symbols.intern(""), type}));
    }
    for (typed::Variable* variable : binders.variables) {
      variable->id = binders.variables.front()->id;
    }
    group.push_back({binding.pattern->span, nullptr, nullptr, scratch_.copy(binders.variables)});
  }
  for (const Inferred& binding : group) {
    for (const typed::Variable* variable : binding.variables) {
      bindVariable(*variable, nullptr);
    }
  }
  for (std::size_t index = 0; index < group.size(); ++index) {
    group[index].value = recursiveValue(*bindings[index].value, group[index].variables[0]->type);
  }
  return group;
}

/// Only these few patterns can have a function type. Their identifiers become variables, even if
/// they were constructors (rule 26).
Type* Elaborator::recursivePattern(const ast::Pattern& written, Binders& binders) {
  const auto* named = std::get_if<ast::Pattern::Named>(&written.form);
  if (named != nullptr && named->argument == nullptr && named->name.path.empty()) {
    return newVariable({named->name.symbol, written.span}, unifier_.unknown(), binders)->type;
  }
  if (const auto* layered = std::get_if<ast::Pattern::Layered>(&written.form)) {
    return newVariable(layered->name, recursivePattern(*layered->pattern, binders), binders)->type;
  }
  if (const auto* typed = std::get_if<ast::Pattern::Typed>(&written.form)) {
    Type* inner = recursivePattern(*typed->pattern, binders);
    require(type(*typed->type), inner, written.span, "this pattern does not fit its annotation");
    return inner;
  }
  if (!std::holds_alternative<ast::Pattern::Wildcard>(written.form)) {
    throw Refusal(written.span, "this pattern cannot match the function that `val rec` binds");
  }
  return unifier_.unknown();
}

const Expression* Elaborator::recursiveValue(const ast::Expression& written, Type* expected) {
  if (const auto* typed = std::get_if<ast::Expression::Typed>(&written.form)) {
    require(type(*typed->type), expected, written.span,
            "this function does not fit its annotation");
    return recursiveValue(*typed->expression, expected);
  }
  const auto* lambda = std::get_if<ast::Expression::Function>(&written.form);
  if (lambda == nullptr) {
    throw Refusal(written.span, "`val rec` can bind only an `fn` expression");
  }
  return function(*lambda, written.span, expected);
}

/// One quantifier serves the whole declaration. Null if it would be empty.
const Quantifier* Elaborator::generalise(std::span<const Inferred> plain,
                                         std::span<const Inferred> group) {
  std::vector<Type*> general;
  for (const Inferred& binding : plain) {
    if (isNonExpansive(binding.value)) {
      general.push_back(binding.pattern->type);
      continue;
    }
    for (const typed::Variable* variable : binding.variables) {
      if (Type* scopedHere = unifier_.restrict(variable->type)) {
        error(binding.span,
              fmt::format("the type variable {} cannot be generalised, as the value of `{}` is "
                          "not a syntactic value (the value restriction)",
                          TypePrinter(builtins_).print(scopedHere), variable->name->text));
      }
      if (unifier_.level() == 0 && !resolve(variable->type)->closed) {
        restricted_.emplace_back(variable, binding.span);
      }
    }
  }
  for (const Inferred& binding : group) {
    general.push_back(binding.variables[0]->type);
  }
  Quantifier* quantifier = context_.arena.make(Quantifier{});
  for (Type* type : general) {
    unifier_.generalise(type, *quantifier);
  }
  return quantifier->parameters.empty() ? nullptr : quantifier;
}

bool Elaborator::mentions(Type* type, const Quantifier* quantifier) {
  bool found = false;
  if (quantifier != nullptr) {
    forEachVariable(type, types_.beginWalk(),
                    [&](const Type* variable) { found = found || binds({quantifier}, variable); });
  }
  return found;
}

void Elaborator::definePlain(const Inferred& binding, const Quantifier* quantifier) {
  bool polymorphic = false;
  for (typed::Variable* variable : binding.variables) {
    variable->polymorphic = mentions(variable->type, quantifier);
    polymorphic = polymorphic || variable->polymorphic;
    bindVariable(*variable, variable->polymorphic ? quantifier : nullptr);
  }
  typed::Declaration declaration{binding.span.start, polymorphic ? quantifier : nullptr, {}};
  const auto* bind = std::get_if<typed::Pattern::Bind>(&binding.pattern->form);
  if (bind == nullptr || bind->inner != nullptr) {
    using Use = typed::Match::Use;
    const typed::Rule rule{binding.span, scratch_.list({binding.pattern}), nullptr};
    const Use use = unifier_.level() == 0 ? Use::OutermostBinding : Use::Binding;
    declaration.form = typed::Declaration::Destructuring{
        newMatch(use, binding.span, scratch_.list({rule})), binding.value};
  } else if (const Value* operation = renamedOperation(*binding.value)) {
    const Value renamed{{declaration.quantifier, bind->variable->type},
                        Value::Status::Variable,
                        operation->denotation,
                        bind->variable->declared};
    scope_.bind({bind->variable->name, context_.arena.make(renamed)});
    return;
  } else {
    declaration.form = typed::Declaration::Definitions{
        false, scratch_.list({typed::Definition{bind->variable, binding.value}})};
  }
  output_.push_back(scratch_.make(declaration));
}

/// The dynamic semantics still takes a constructor in the pattern of a `val rec` for one, which no
/// function matches (rule 126). `fun` is spared that, as in other implementations.
void Elaborator::failOnConstructors(const Inferred& binding) {
  for (const typed::Variable* variable : binding.variables) {
    const auto* earlier = scope_.find<const Value>(variable->name);
    if (earlier == nullptr || earlier->status == Value::Status::Variable) {
      continue;
    }
    grade(
        Severity::Warning, binding.span,
        fmt::format("`{}` is a constructor, so this `val rec` raises Bind", variable->name->text));
    const core::Position position = binding.span.start;
    Type* exn = builtins_.type(Builtin::Exn);
    const Value* bind =
        scratch_.make(Value{{nullptr, exn}, Value::Status::Exception, builtins_.bind});
    const Expression* exception =
        scratch_.make(Expression{exn, position, Expression::Use{bind, {}}});
    const typed::Definition failure{
        scratch_.make(
            typed::Variable{context_.newVariable(), context_.symbols.intern(""), builtins_.unit}),
        scratch_.make(Expression{builtins_.unit, position, Expression::Raise{exception}})};
    output_.push_back(scratch_.make(typed::Declaration{
        position, nullptr, typed::Declaration::Definitions{false, scratch_.list({failure})}}));
  }
}

void Elaborator::defineGroup(std::span<const Inferred> group, const Quantifier* quantifier) {
  std::vector<typed::Definition> definitions;
  for (const Inferred& binding : group) {
    for (const typed::Variable* variable : binding.variables) {
      if (!variable->name->text.empty()) {
        bindVariable(*variable, quantifier);
      }
    }
    definitions.push_back({binding.variables[0], binding.value});
  }
  output_.push_back(scratch_.make(
      typed::Declaration{group.front().span.start, quantifier,
                         typed::Declaration::Definitions{true, scratch_.copy(definitions)}}));
}

void Elaborator::declare(const ast::Declaration::Overload& overload, const Span& /*span*/) {
  settle();
  const Scheme scheme = typeFunction({&overload.variable, 1}, *overload.type);
  std::vector<Value::Instance> instances;
  const auto* earlier = scope_.find<const Value>(overload.name.symbol);
  if (const auto* known =
          earlier != nullptr ? std::get_if<Value::Overloaded>(&earlier->denotation) : nullptr) {
    instances.assign(known->instances.begin(), known->instances.end());
  }
  for (const ast::LongName& name : overload.instances) {
    const auto& value = lookUp<Value>(name, "variable");
    const Instantiation general = unifier_.instantiateFreely(scheme);
    require(general.type, value.scheme.body, name.span, "this instance does not fit");
    const Type* chosen = resolve(general.arguments.front());
    if (value.scheme.arity() != 0 || chosen->kind != Type::Kind::Constructed ||
        chosen->name->builtin == Builtin::None ||
        (!chosen->parts.empty() && chosen->name->builtin != Builtin::Exp)) {
      throw Refusal(name.span, "an instance must be at one built-in type");
    }
    std::erase_if(instances, [&](const auto& old) { return old.type == chosen->name->builtin; });
    instances.push_back({chosen->name->builtin, &value});
  }
  const Value value{scheme, Value::Status::Variable,
                    Value::Overloaded{context_.arena.copy(instances)}};
  scope_.bind({overload.name.symbol, context_.arena.make(value)});
}

}  // namespace paraml::front
