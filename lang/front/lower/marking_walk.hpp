// Only for marking.cpp.
#pragma once

#include <ranges>
#include <set>
#include <utility>

#include "lang/code/marks.hpp"
#include "lang/core/parts.hpp"
#include "lang/front/lower/marking.hpp"

namespace paraml::front {

/// Rewrites the expressions of one declaration where they stand.
class Marking::Walk {
 public:
  using ExprId = core::ExprId;
  using RepTerm = core::RepTerm;
  using VariableId = core::VariableId;

  Walk(Marking& marking, core::Declaration& declaration)
      : marking_(marking), marks_(marking.marks_), expressions_(declaration.expressions) {}

  void walk(const core::Binding& binding) {
    const std::size_t outer = parameters_.size();
    parameters_.insert(parameters_.end(), binding.parameters.begin(), binding.parameters.end());
    for (const auto& [binder, value] : binding.definitions) {
      if (!binding.parameters.empty()) {
        marks_.parametersOf[binder.id] = binding.parameters;
      }
      if (marking_.loops_.contains(binder.id)) {
        walkLoop(value);
      } else if (std::holds_alternative<core::Lambda>(at(value).form)) {
        walkFunction(value, binder.name);
      } else {
        walk(value, false);
      }
    }
    parameters_.resize(outer);
  }

  /// Gives the value a frame of its own, in which its variables can be found.
  ExprId framed(ExprId value) {
    const core::Position position = at(value).position;
    const ExprId function = add(word, position, core::Lambda{temporary(word), value});
    return add(at(value).rep, position, core::Apply{function, integer(0)});
  }

  /// Lets the marks of a top-level value show the other top-level values that it names.
  void openWith(ExprId value) { scope_ = captured(value); }

  ExprId integer(std::int64_t value) { return add(word, {}, core::Constant{code::tagged(value)}); }
  core::Binder temporary(RepTerm rep) { return {marking_.context_.newVariable(), rep, ""}; }
  ExprId variable(VariableId id) {
    return add(repOf(marks_.variables.at(id).type), {}, core::Variable{id, {}});
  }

  template <class Form>
  ExprId add(RepTerm rep, const core::Position& position, Form form) {
    expressions_.push_back({rep, position, std::move(form)});
    return static_cast<ExprId>(expressions_.size() - 1);
  }

 private:
  using Bindings = std::vector<core::Binding>;
  using Kind = Mark::Kind;

  static constexpr RepTerm word = core::repTerm(code::Rep::Word);

  /// Each mark names the variables in its scope, so without a bound a long `let` would take
  /// quadratic time.
  static constexpr std::size_t mostVariables = 100;

  core::Expr& at(ExprId id) { return expressions_[static_cast<std::size_t>(id)]; }

  void bind(const core::Binder& binder) {
    if (marks_.variables.contains(binder.id)) {
      scope_.push_back(binder.id);
    }
  }

  /// The variables from outside that an expression names. A mark names no others, since a closure
  /// must not reach more than its source does.
  std::vector<VariableId> captured(ExprId id) {
    std::set<VariableId> named;
    const auto collect = [&](const auto& again, ExprId part) -> void {
      if (const auto* use = std::get_if<core::Variable>(&at(part).form)) {
        named.insert(use->id);
      }
      forEachPart(at(part), [&](ExprId inner) { again(again, inner); });
    };
    collect(collect, id);
    std::erase_if(named, [&](VariableId each) {
      const auto known = marks_.variables.find(each);
      return known == marks_.variables.end() ||
             (!known->second.isGlobal && std::ranges::find(scope_, each) == scope_.end());
    });
    return {named.begin(), named.end()};
  }

  void walkFunction(ExprId id, const std::string& name) {
    std::vector<VariableId> outerScope = std::exchange(scope_, captured(id));
    std::string outerFunction = std::exchange(function_, name.empty() ? "fn" : name);
    const core::Position outerAt = std::exchange(functionAt_, at(id).position);
    const std::optional<std::uint32_t> outerWithin = std::exchange(within_, std::nullopt);
    // The parameters of a curried function are all in one frame.
    do {
      const auto& lambda = std::get<core::Lambda>(at(id).form);
      bind(lambda.parameter);
      id = lambda.body;
    } while (std::holds_alternative<core::Lambda>(at(id).form) &&
             !marking_.statements_.contains(id));
    walk(id, true);
    scope_ = std::move(outerScope);
    function_ = std::move(outerFunction);
    functionAt_ = outerAt;
    within_ = outerWithin;
  }

  /// Its closure goes nowhere, and so may hold all that is in scope.
  void walkLoop(ExprId id) { walk(std::get<core::Lambda>(at(id).form).body, true); }

  void walk(ExprId id, bool isTail) {
    const auto found = marking_.statements_.find(id);
    if (found == marking_.statements_.end()) {
      walkForm(id, isTail);
      return;
    }
    Statement statement = marking_.statements_.extract(found).mapped();
    absorbFirst(id, statement);
    Bindings before;
    const std::uint32_t number = addMark({statement.kind, statement.position},
                                         function_.empty() ? code::marks::outermost : 0, before);
    const std::optional<std::uint32_t> outer = within_;
    if (statement.kind > Kind::Body) {
      within_ = number;
    }
    walkForm(id, isTail);
    within_ = outer;
    precede(id, std::move(before));
  }

  /// A statement that begins with another has one mark for both, at the inner one's place.
  void absorbFirst(ExprId id, Statement& statement) {
    while (const auto* let = std::get_if<core::Let>(&at(id).form)) {
      id = let->bindings.front().definitions.front().value;
      const auto inner = marking_.statements_.extract(id);
      if (inner.empty()) {
        return;
      }
      statement.position = inner.mapped().position;
    }
  }

  void walkForm(ExprId id, bool isTail) {
    // Adding expressions moves them all.
    const core::Expr expr = at(id);
    const std::size_t outer = scope_.size();
    const auto walkParts = [&] { forEachPart(expr, [&](ExprId part) { walk(part, false); }); };
    std::visit(
        Overloaded{
            [&](const core::Lambda&) { walkFunction(id, ""); },
            [&](const core::Let& let) {
              std::ranges::for_each(let.bindings, [&](auto& each) { declare(each); });
              walk(let.body, isTail);
            },
            [&](const core::Switch& choice) {
              forEachPart(expr, [&](ExprId part) { walk(part, isTail && part != choice.subject); });
            },
            [&](const core::Join&) { forEachPart(expr, [&](ExprId part) { walk(part, isTail); }); },
            [&](const core::Handle& handle) {
              walk(handle.body, false);
              bind(handle.exception);
              walk(handle.handler, isTail);
            },
            [&](const core::Apply& apply) { walkCall(id, apply, isTail); },
            [&](const core::Raise&) {
              walkParts();
              siteBefore(id, {Kind::Operation, expr.position});
            },
            [&](const core::Operation& operation) {
              walkParts();
              if (code::effectOf(operation.op) == code::Effect::Raises) {
                siteAfter(id, {Kind::Operation, expr.position}, 0);
              }
            },
            [&](const core::Primitive&) {
              walkParts();
              siteAfter(id, {Kind::Operation, expr.position}, 0);
            },
            [&](const auto&) { walkParts(); }},
        expr.form);
    scope_.resize(outer);
  }

  void declare(const core::Binding& binding) {
    const auto isFunction = [&](const core::Definition& definition) {
      return std::holds_alternative<core::Lambda>(at(definition.value).form);
    };
    const bool shown = binding.parameters.empty() && !isFunction(binding.definitions.front());
    walk(binding);
    if (shown) {
      bind(binding.definitions.front().binder);
    }
  }

  void walkCall(ExprId id, const core::Apply& apply, bool isTail) {
    ExprId head = apply.function;
    while (const auto* partial = std::get_if<core::Apply>(&at(head).form)) {
      head = partial->function;
    }
    const auto* named = std::get_if<core::Variable>(&at(head).form);
    const bool isLoop = named != nullptr && marking_.loops_.contains(named->id);
    const bool ofLibrary = named != nullptr && named->id < marks_.firstOfProgram;
    // The first call to be met is the loop's own, for its next turn.
    const bool turns = isLoop && entered_.insert(named->id).second;
    Mark mark{.kind = Kind::Call,
              .position = at(id).position,
              .callee = named != nullptr && !isLoop ? at(head).position : core::Position()};
    if (ofLibrary) {
      mark.libraryCallee = named->id;
    }
    walk(apply.function, false);
    walk(apply.argument, false);
    if (isLoop && !turns) {
      siteAfter(id, std::move(mark), code::marks::entersLoop);
    } else if (isTail && !ofLibrary) {
      siteBefore(id, std::move(mark));
    } else {
      siteAfter(id, std::move(mark), isTail ? code::marks::keptTail : 0);
    }
  }

  // Writing marks

  void precede(ExprId id, Bindings bindings) {
    const core::Expr expr = at(id);
    const ExprId moved = add(expr.rep, expr.position, expr.form);
    at(id).form = core::Let{std::move(bindings), moved};
  }

  /// Has the mark follow the evaluation of an expression.
  void siteAfter(ExprId id, Mark mark, std::int64_t flags) {
    if (marking_.inLibrary(mark.position)) {
      return;
    }
    const core::Expr expr = at(id);
    const core::Binder result = temporary(expr.rep);
    Bindings bindings{{false, {}, {{result, add(expr.rep, expr.position, expr.form)}}}};
    addMark(std::move(mark), flags, bindings);
    const ExprId body = add(expr.rep, expr.position, core::Variable{result.id, {}});
    at(id).form = core::Let{std::move(bindings), body};
  }

  /// For a raise or a tail call, which does not come back: the mark follows its operands.
  void siteBefore(ExprId id, Mark mark) {
    if (marking_.inLibrary(mark.position)) {
      return;
    }
    Bindings bindings;
    const auto evaluate = [&](ExprId& operand) {
      const core::Binder value = temporary(at(operand).rep);
      bindings.push_back({false, {}, {{value, operand}}});
      operand = add(value.rep, mark.position, core::Variable{value.id, {}});
    };
    auto form = at(id).form;
    if (auto* apply = std::get_if<core::Apply>(&form)) {
      evaluate(apply->function);
      evaluate(apply->argument);
    } else {
      evaluate(std::get<core::Raise>(form).exception);
    }
    addMark(std::move(mark), code::marks::ahead, bindings);
    at(id).form = std::move(form);
    precede(id, std::move(bindings));
  }

  std::uint32_t addMark(Mark mark, std::int64_t flags, Bindings& bindings) {
    const auto call = [&](std::string_view name, std::vector<ExprId> operands) {
      const ExprId value =
          add(word, mark.position, core::Primitive{std::string(name), std::move(operands)});
      bindings.push_back({false, {}, {{temporary(word), value}}});
    };
    Marks::Scope scope{visible(), parameters_};
    std::vector<ExprId> values;
    for (const VariableId each : scope.variables) {
      values.push_back(variable(each));
    }
    for (const RepTerm parameter : scope.parameters) {
      values.push_back(add(parameter, {}, core::Constant{code::tagged(0)}));
    }
    for (std::span rest(values); !rest.empty();) {
      const std::span some = rest.first(std::min(rest.size(), code::marks::valuesAtOnce));
      call(code::marks::values, {some.begin(), some.end()});
      rest = rest.subspan(some.size());
    }
    const auto number = static_cast<std::uint32_t>(marks_.marks.size());
    call(mark.isStatement() ? code::marks::statement : code::marks::site,
         {integer(number), integer(flags)});

    if (marks_.scopes.empty() || marks_.scopes.back().variables != scope.variables ||
        marks_.scopes.back().parameters != scope.parameters) {
      marks_.scopes.push_back(std::move(scope));
    }
    mark.scope = static_cast<std::uint32_t>(marks_.scopes.size() - 1);
    mark.function = function_;
    mark.functionAt = functionAt_;
    mark.within = within_;
    marks_.marks.push_back(std::move(mark));
    return number;
  }

  /// Without those that later ones hide.
  std::vector<VariableId> visible() const {
    std::vector<VariableId> shown;
    std::unordered_set<std::string_view> names;
    for (const VariableId each : scope_ | std::views::reverse | std::views::take(mostVariables)) {
      if (names.insert(marks_.variables.at(each).name).second) {
        shown.push_back(each);
      }
    }
    return shown;
  }

  Marking& marking_;
  Marks& marks_;
  std::vector<core::Expr>& expressions_;
  std::vector<VariableId> scope_;  ///< Of the function at hand
  std::vector<RepTerm> parameters_;
  std::string function_;
  core::Position functionAt_;
  std::optional<std::uint32_t> within_;
  std::unordered_set<VariableId> entered_;  ///< The loops whose call of themselves has been met
};

}  // namespace paraml::front
