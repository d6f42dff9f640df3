// The typed core language to Core: types become representations, constructors become records, and
// decision graphs become switches.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "lang/front/context.hpp"
#include "lang/front/elaborate/decisions.hpp"
#include "lang/front/elaborate/typed.hpp"
#include "lang/front/lower/marking.hpp"

namespace paraml::front {

class Lowering {
 public:
  /// With `marks`, the code is for the debugger.
  Lowering(Context& context, bool library, Marks* marks);

  std::vector<core::Declaration> lower(typed::Declarations declarations);

 private:
  using Bindings = std::vector<core::Binding>;
  using Expression = typed::Expression;
  using ExprId = core::ExprId;
  using RepTerm = core::RepTerm;

  static constexpr RepTerm word = core::repTerm(code::Rep::Word);

  struct Matching {
    const typed::Match& match;
    RepTerm rep{};                           ///< Of its result
    std::optional<core::VariableId> caught;  ///< The exception, in a handler
    Mark::Kind rules = Mark::Kind::Case;     ///< What its rules are to the debugger
  };

  // lowering.cpp: building blocks, and declarations
  template <class Form>
  ExprId add(RepTerm rep, Form form) {
    expressions_.push_back({rep, position_, std::move(form)});
    return static_cast<ExprId>(expressions_.size() - 1);
  }
  const core::Expr& at(ExprId id) const { return expressions_[static_cast<std::size_t>(id)]; }
  ExprId integer(std::int64_t value);
  ExprId variable(core::VariableId id, RepTerm rep) { return add(rep, core::Variable{id, {}}); }
  ExprId operation(code::Op op, RepTerm rep, std::vector<ExprId> operands);
  ExprId conditional(ExprId condition, ExprId consequent, ExprId alternative);
  ExprId let(Bindings bindings, ExprId body);
  core::VariableId name(ExprId value, Bindings& bindings);
  ExprId named(ExprId value, Bindings& bindings);
  std::vector<RepTerm> layoutOf(Type* record);
  std::vector<ExprId> selectAll(core::VariableId record, Type* type, bool plain);
  core::Binder binderOf(const typed::Variable& variable);
  static std::vector<RepTerm> parametersOf(const Quantifier* quantifier);
  /// `local` is null outside every expression, here and below.
  void declare(const typed::Declaration& declaration, Bindings* local);
  void define(const typed::Declaration::Definitions& group, const Quantifier* quantifier,
              Bindings* local);
  void destructure(const typed::Declaration::Destructuring& binding, const Quantifier* quantifier,
                   Bindings* local);
  void emit(core::Binding binding, Bindings* local);
  /// Lowers an expression at whose start the debugger can stop.
  ExprId statement(const Expression& expression, Mark::Kind kind);
  /// The same for the value of the declaration at hand, unless evaluating it does nothing.
  ExprId declared(const Expression& value, const Quantifier* quantifier);

  // expressions.cpp
  ExprId lower(const Expression& expression);
  ExprId lower(const typed::Literal* literal, const Expression& whole);
  ExprId lower(const Expression::Use& use, const Expression& whole);
  ExprId lower(const Expression::Record& record, const Expression& whole);
  ExprId lower(const Expression::Selector& selector, const Expression& whole);
  ExprId lower(const Expression::List& list, const Expression& whole);
  ExprId lower(const Expression::Vector& vector, const Expression& whole);
  ExprId lower(const Expression::Block& block, const Expression& whole);
  ExprId lower(const Expression::Let& let, const Expression& whole);
  ExprId lower(const Expression::Apply& apply, const Expression& whole);
  ExprId lower(const Expression::Raise& raise, const Expression& whole);
  ExprId lower(const Expression::If& written, const Expression& whole);
  ExprId lower(const Expression::While& loop, const Expression& whole);
  ExprId constant(const typed::Literal& literal);
  std::vector<RepTerm> repArguments(const Value& value, std::span<Type* const> arguments);
  ExprId asFunction(const Expression& operation);
  std::vector<ExprId> fieldsOf(const Expression& record, Bindings& bindings);
  ExprId construct(const Constructor& constructor, const Expression& argument);
  ExprId stampOf(const Exception& exception);
  ExprId exceptionValue(const Exception& exception, std::optional<ExprId> argument);
  ExprId callPrimitive(const Value::Primitive& primitive, const Expression& argument, RepTerm rep);
  ExprId compare(const Value::Comparison& comparison, const Expression& argument);

  // equality.cpp
  ExprId equality(Type* type, ExprId left, ExprId right);
  ExprId equality(Type* type, ExprId left, ExprId right, std::size_t& budget);
  ExprId stringEquality(ExprId left, ExprId right);
  RepTerm comparisonOf(Type* type);

  // matches.cpp
  ExprId lower(const Expression::Handle& handle, const Expression& whole);
  ExprId lower(const Expression::Case& written, const Expression& whole);
  ExprId lower(const Expression::Function& function, const Expression& whole);
  core::Binder receive(const typed::Match& match, std::size_t column);
  ExprId lowerMatch(const Matching& matching);
  ExprId reach(const Decision& decision, const Matching& matching);
  ExprId generate(const Decision& decision, const Matching& matching);
  ExprId fail(const Matching& matching);
  ExprId choose(const Decision& choice, const Matching& matching, Bindings& bindings);
  void bindVariable(const DecisionGraph::Binding& binding, Bindings& bindings);
  core::VariableId load(Occurrence& occurrence, Bindings& bindings);
  ExprId access(Occurrence& occurrence, Bindings& bindings);
  ExprId accessArgument(Occurrence& occurrence, Bindings& bindings);
  void remember(Occurrence& occurrence, core::VariableId variable);
  void forgetSince(std::size_t mark);

  Context& context_;
  TypeStore& types_;
  bool library_;
  std::optional<Marking> marking_;
  std::vector<core::Declaration> declarations_;
  std::vector<core::Expr> expressions_;  ///< Of the declaration at hand
  core::Position position_;              ///< That new expressions get
  std::vector<Occurrence*> loaded_;      ///< Those that have a variable here, in order
  /// The variables that name all that a handler has caught. Raising one keeps its origin.
  std::unordered_set<core::VariableId> caught_;
  /// The functions being defined, each with where to note that its group does call itself.
  std::unordered_map<core::VariableId, bool*> defining_;
};

}  // namespace paraml::front
