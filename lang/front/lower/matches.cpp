// Decision graphs to Core.
//
// Each part of a value is loaded when a test or a rule first needs it. A decision with several
// uses is a Join without parameters around the whole match, and loads what it needs afresh: the
// tests on every path to it have shown those parts to exist.
#include <algorithm>
#include <ranges>
#include <utility>

#include "lang/front/lower/lowering.hpp"

namespace paraml::front {
namespace {

using core::ExprId;
using typed::Expression;
using typed::Pattern;
using Step = Occurrence::Step;

bool hasLayout(const Occurrence& occurrence, Constructor::Layout layout) {
  return occurrence.step == Step::Argument && occurrence.constructor->constructor() != nullptr &&
         occurrence.constructor->constructor()->layout == layout;
}

/// The variable that already holds `occurrence`, if there is one.
std::optional<core::VariableId> holder(const Occurrence& occurrence) {
  if (occurrence.step == Step::Field && !occurrence.parent->fields.empty()) {
    return occurrence.parent->fields[occurrence.index];
  }
  if (!occurrence.variable && hasLayout(occurrence, Constructor::Layout::Transparent)) {
    return holder(*occurrence.parent);
  }
  return occurrence.variable;
}

}  // namespace

ExprId Lowering::lower(const Expression::Handle& handle, const Expression& whole) {
  const RepTerm rep = repOf(whole.type);
  const ExprId body = lower(*handle.body);
  const core::Binder caught = receive(*handle.match, 0);
  for (const DecisionGraph::Rule& rule : handle.match->decisions->rules) {
    for (const auto& [variable, occurrence] : rule.bindings) {
      if (occurrence->parent == nullptr) {
        caught_.insert(variable->id);
      }
    }
  }
  return add(rep, core::Handle{body, caught,
                               lowerMatch({*handle.match, rep, caught.id, Mark::Kind::Handler})});
}

ExprId Lowering::lower(const Expression::Case& written, const Expression& whole) {
  Bindings bindings;
  Occurrence& root = *written.match->decisions->roots.front();
  std::vector<core::VariableId> fields;
  const auto* record = std::get_if<Expression::Record>(&written.subject->form);
  if (record != nullptr && !record->fields.empty()) {
    for (const ExprId field : fieldsOf(*written.subject, bindings)) {
      fields.push_back(name(field, bindings));
    }
    root.fields = fields;
  } else {
    const ExprId subject = lower(*written.subject);
    bindings.push_back({false, {}, {{receive(*written.match, 0), subject}}});
  }
  const ExprId body = lowerMatch({*written.match, repOf(whole.type), std::nullopt});
  root.fields = {};
  return let(std::move(bindings), body);
}

ExprId Lowering::lower(const Expression::Function& function, const Expression& /*whole*/) {
  const typed::Match& match = *function.match;
  std::vector<core::Binder> parameters;
  for (std::size_t column = 0; column < match.decisions->roots.size(); ++column) {
    parameters.push_back(receive(match, column));
  }
  ExprId body =
      lowerMatch({match, repOf(match.rules.front().body->type), std::nullopt, Mark::Kind::Body});
  for (core::Binder& parameter : std::views::reverse(parameters)) {
    body = add(word, core::Lambda{std::move(parameter), body});
  }
  return body;
}

/// A binder for one of the values that are matched: the first rule's variable, if it has one there.
core::Binder Lowering::receive(const typed::Match& match, std::size_t column) {
  Occurrence& root = *match.decisions->roots[column];
  const auto* bind = std::get_if<Pattern::Bind>(&match.rules.front().patterns[column]->form);
  core::Binder binder = bind != nullptr
                            ? binderOf(*bind->variable)
                            : core::Binder{context_.newVariable(), repOf(root.type), ""};
  root.variable = binder.id;
  return binder;
}

ExprId Lowering::lowerMatch(const Matching& matching) {
  const DecisionGraph& graph = *matching.match.decisions;
  for (Decision* shared : graph.shared) {
    shared->label = context_.newLabel();
  }
  ExprId body = generate(*graph.start, matching);
  for (const Decision* shared : std::views::reverse(graph.shared)) {
    body = add(matching.rep, core::Join{shared->label, {}, generate(*shared, matching), body});
  }
  return body;
}

ExprId Lowering::reach(const Decision& decision, const Matching& matching) {
  return decision.uses > 1 ? add(matching.rep, core::Jump{decision.label, {}})
                           : generate(decision, matching);
}

ExprId Lowering::generate(const Decision& decision, const Matching& matching) {
  if (decision.kind == Decision::Kind::Failure) {
    return fail(matching);
  }
  const std::size_t mark = loaded_.size();
  Bindings bindings;
  ExprId body{};
  if (decision.kind == Decision::Kind::Choice) {
    body = choose(decision, matching, bindings);
  } else if (const Expression* result = matching.match.rules[decision.rule].body) {
    for (const auto& binding : matching.match.decisions->rules[decision.rule].bindings) {
      bindVariable(binding, bindings);
    }
    body = statement(*result, matching.rules);
  } else {
    body = integer(0);
  }
  forgetSince(mark);
  return let(std::move(bindings), body);
}

ExprId Lowering::fail(const Matching& matching) {
  if (matching.caught) {
    return add(matching.rep, core::Raise{variable(*matching.caught, word), true});
  }
  const Builtins& builtins = context_.builtins;
  const bool binding = matching.match.use != typed::Match::Use::Function;
  return add(
      matching.rep,
      core::Raise{exceptionValue(binding ? *builtins.bind : *builtins.match, std::nullopt), false});
}

/// A Switch for the keys that are small constants, and one comparison after another for the rest.
ExprId Lowering::choose(const Decision& choice, const Matching& matching, Bindings& bindings) {
  const Test& leading = *choice.branches.front().test;
  const auto* construct = std::get_if<Pattern::Construct>(&leading.pattern->form);
  const Constructor* constructor =
      construct != nullptr ? construct->constructor->constructor() : nullptr;
  const RepTerm rep = repOf(leading.occurrence->type);
  core::VariableId subject = load(*leading.occurrence, bindings);
  if (construct != nullptr && constructor == nullptr) {
    subject = name(add(word, core::Select{variable(subject, word), 0, {word}, false}), bindings);
  } else if (std::holds_alternative<Pattern::Vector>(leading.pattern->form)) {
    subject = name(operation(code::Op::Length, word, {variable(subject, word)}), bindings);
  }
  constexpr BuiltinSet notSmall =
      setOf(Builtin::String, Builtin::IntInf, Builtin::Int64, Builtin::Word64);
  const bool small = (setOf(resolve(leading.pattern->type)->name->builtin) & notSmall) == 0;

  std::span<const Decision::Branch> branches = choice.branches;
  const Decision* otherwise = choice.otherwise;
  if (otherwise == nullptr && constructor == nullptr) {
    otherwise = branches.back().next;
    branches = branches.first(branches.size() - 1);
  }
  core::Switch cases;
  if (otherwise != nullptr) {
    cases.otherwise = reach(*otherwise, matching);
  }
  for (const auto& [test, next] : std::views::reverse(branches)) {
    const ExprId body = reach(*next, matching);
    const auto* literal = std::get_if<const typed::Literal*>(&test->pattern->form);
    const auto* named = std::get_if<Pattern::Construct>(&test->pattern->form);
    const Exception* exception = named != nullptr ? named->constructor->exception() : nullptr;
    if (small && (exception == nullptr || !exception->stamp)) {
      const std::uint64_t key = test->key.first;
      cases.cases.push_back(
          {literal != nullptr ? code::untagged(key) : static_cast<std::int64_t>(key), body});
      continue;
    }
    const ExprId wanted = literal != nullptr ? constant(**literal) : stampOf(*exception);
    const ExprId found = literal != nullptr
                             ? equality((*literal)->type, variable(subject, rep), wanted)
                             : operation(code::Op::Equal, word, {variable(subject, rep), wanted});
    cases.otherwise = conditional(found, body, cases.otherwise.value());
  }
  if (cases.cases.empty()) {
    return cases.otherwise.value();
  }
  std::ranges::reverse(cases.cases);
  cases.subject = variable(subject, word);
  if (constructor != nullptr) {
    cases.constants = constructor->constants;
    cases.boxed = constructor->boxed;
  }
  return add(matching.rep, std::move(cases));
}

void Lowering::bindVariable(const DecisionGraph::Binding& binding, Bindings& bindings) {
  const std::optional<core::VariableId> held = holder(*binding.occurrence);
  if (held == binding.variable->id) {
    return;
  }
  const ExprId value = access(*binding.occurrence, bindings);
  bindings.push_back({false, {}, {{binderOf(*binding.variable), value}}});
  if (!held) {
    remember(*binding.occurrence, binding.variable->id);
  }
}

core::VariableId Lowering::load(Occurrence& occurrence, Bindings& bindings) {
  if (const std::optional<core::VariableId> held = holder(occurrence)) {
    return *held;
  }
  const core::VariableId loaded = name(access(occurrence, bindings), bindings);
  remember(occurrence, loaded);
  return loaded;
}

/// An expression for `occurrence`, which may need `bindings` that this adds.
ExprId Lowering::access(Occurrence& occurrence, Bindings& bindings) {
  const RepTerm rep = repOf(occurrence.type);
  if (const std::optional<core::VariableId> held = holder(occurrence)) {
    return variable(*held, rep);
  }
  switch (occurrence.step) {
    case Step::Root: {
      const std::vector<RepTerm> layout = layoutOf(occurrence.type);
      std::vector<ExprId> fields;
      for (std::size_t index = 0; index < layout.size(); ++index) {
        fields.push_back(variable(occurrence.fields[index], layout[index]));
      }
      return add(word, core::Record{0, std::move(fields)});
    }
    case Step::Field: {
      Occurrence& record = *occurrence.parent;
      const bool flattened = hasLayout(record, Constructor::Layout::Flattened);
      const ExprId object = variable(load(flattened ? *record.parent : record, bindings), word);
      return add(rep, core::Select{object, occurrence.index, layoutOf(record.type), !flattened});
    }
    case Step::Element:
      return operation(
          code::Op::Load, rep,
          {variable(load(*occurrence.parent, bindings), word), integer(occurrence.index)});
    default:
      return accessArgument(occurrence, bindings);
  }
}

ExprId Lowering::accessArgument(Occurrence& occurrence, Bindings& bindings) {
  const RepTerm rep = repOf(occurrence.type);
  const core::VariableId object = load(*occurrence.parent, bindings);
  const Constructor* constructor = occurrence.constructor->constructor();
  if (constructor == nullptr) {
    return add(rep, core::Select{variable(object, word), 2, {word, word, rep}, false});
  }
  switch (constructor->layout) {
    case Constructor::Layout::Transparent:
      return variable(object, word);
    case Constructor::Layout::Reference:
      return operation(code::Op::GetRef, rep, {variable(object, word)});
    case Constructor::Layout::Flattened:
      return add(word, core::Record{0, selectAll(object, occurrence.type, false)});
    default:
      return add(rep, core::Select{variable(object, word), 0, {rep}, false});
  }
}

void Lowering::remember(Occurrence& occurrence, core::VariableId variable) {
  occurrence.variable = variable;
  loaded_.push_back(&occurrence);
}

void Lowering::forgetSince(std::size_t mark) {
  for (; loaded_.size() > mark; loaded_.pop_back()) {
    loaded_.back()->variable.reset();
  }
}

}  // namespace paraml::front
