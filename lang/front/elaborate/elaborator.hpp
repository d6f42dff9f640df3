// The static semantics of the Definition's chapters 4 and 5, from abstract syntax to the typed
// core language. Comments cite the Definition's rules by number.
//
// An error in an expression, a pattern, a type or a value's specification is noted, and elaboration
// goes on. Any other error is thrown as a Refusal.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "lang/front/context.hpp"
#include "lang/front/elaborate/lost_updates.hpp"
#include "lang/front/elaborate/matching.hpp"
#include "lang/front/elaborate/policy.hpp"
#include "lang/front/elaborate/scope.hpp"
#include "lang/front/elaborate/typed.hpp"
#include "lang/front/limits.hpp"
#include "lang/front/syntax/distinct.hpp"
#include "lang/front/types/unifier.hpp"

namespace paraml::front {

class Elaborator {
 public:
  /// Binds in `scope`. The typed tree goes into `scratch`.
  Elaborator(Context& context, Scope& scope, const Policy& policy, Arena& scratch,
             std::vector<Problem>& problems);

  /// Has the first mention of `value` noted in `mention`.
  void watch(const Value* value, std::optional<Span>& mention) {
    watched_ = value;
    mention_ = &mention;
  }

  /// Throws if there is an error, and may then leave anything in the scope.
  typed::Declarations program(ast::Declarations declarations);

 private:
  /// The variables of the patterns of one rule or one value declaration.
  struct Binders {
    DistinctNames names{"variable"};
    std::vector<typed::Variable*> variables;
  };

  /// A value binding between its inference and its generalisation.
  struct Inferred {
    Span span;
    const typed::Pattern* pattern = nullptr;
    const typed::Expression* value = nullptr;
    std::span<typed::Variable* const> variables;
  };

  /// A signature while its specifications are elaborated.
  struct Specifying {
    Environment* environment = nullptr;
    std::uint32_t firstStamp = 0;  ///< The type names from here on are its own
  };

  // elaborator.cpp: errors, long identifiers, and what waits for the end of a context
  void report(Problem problem);
  void error(const Span& span, std::string message);
  void grade(std::optional<Severity> severity, const Span& span, std::string message);
  /// `reason` is the phrase by which the type is expected, if the type itself does not know.
  void require(Type* expected, Type* found, const Span& span, std::string_view complaint,
               const Span* reason = nullptr);
  Problem mismatch(Type* expected, Type* found, const Conflict& conflict, const Span& span,
                   std::string_view complaint, const Span* reason);
  template <class T>
  const T& lookUp(const ast::LongName& name, std::string_view noun) {
    const T* found = scope_.find<T>(name);
    if (found == nullptr) {
      throw Refusal(unbound(noun, name, Entry::probe<T>(name.symbol)));
    }
    return *found;
  }
  Problem unbound(std::string_view noun, const ast::LongName& name, const Entry& probe);
  static std::string spell(const ast::LongName& name);
  /// Turns a BeyondLimit from `work` into a Refusal.
  template <class Work>
  static void blaming(const Span& span, const Work& work) {
    try {
      work();
    } catch (const BeyondLimit& excess) {
      throw Refusal(span, excess.what());
    }
  }
  void settle();
  void check(typed::Match& match);
  void freezeUnknowns();

  // types.cpp
  Type* type(const ast::Type& written);
  Type* constructedType(const ast::Type::Constructed& written, const Span& span);
  const Quantifier* bindParameters(ast::Many<ast::Name> names);
  Type* bindTypeVariable(Symbol name, std::uint32_t level);
  Scheme typeFunction(ast::Many<ast::Name> parameters, const ast::Type& body);
  /// Sorts the fields by label.
  Type* recordType(std::vector<std::pair<Symbol, Type*>>& fields, const Span* flexibleAt = nullptr);
  /// For a phrase that has an error, whose type should cause no more.
  Type* erroneousType();
  Type* sequenceType(Type* element, bool vector);

  // patterns.cpp
  const typed::Pattern* pattern(const ast::Pattern& written, Binders& binders);
  const typed::Pattern* pattern(const ast::Pattern::Wildcard&, const Span&, Binders&);
  const typed::Pattern* pattern(const ast::Literal&, const Span&, Binders&);
  const typed::Pattern* pattern(const ast::Pattern::Named&, const Span&, Binders&);
  const typed::Pattern* pattern(const ast::Pattern::Record&, const Span&, Binders&);
  const typed::Pattern* pattern(const ast::Pattern::Sequence&, const Span&, Binders&);
  const typed::Pattern* pattern(const ast::Pattern::Typed&, const Span&, Binders&);
  const typed::Pattern* pattern(const ast::Pattern::Layered&, const Span&, Binders&);
  const typed::Pattern* listPattern(std::span<const typed::Pattern* const> elements, Type* list);
  typed::Variable* newVariable(const ast::Name& name, Type* type, Binders& binders);
  void bindVariable(const typed::Variable& variable, const Quantifier* quantifier);
  const typed::Literal* literal(const ast::Literal& written, const Span& span);
  const typed::Match* match(typed::Match::Use use, const Span& span, ast::Many<ast::Rule> rules,
                            std::span<Type* const> arguments, Type* result);
  const typed::Match* newMatch(typed::Match::Use use, const Span& span,
                               typed::Many<typed::Rule> rules);

  // expressions.cpp
  using Expression = typed::Expression;
  const Expression* expression(const ast::Expression& written);
  const Expression* expression(const ast::Literal&, const Span&);
  const Expression* expression(const ast::Expression::Identifier&, const Span&);
  const Expression* expression(const ast::Expression::Record&, const Span&);
  const Expression* expression(const ast::Expression::Selector&, const Span&);
  const Expression* expression(const ast::Expression::Sequence&, const Span&);
  const Expression* expression(const ast::Expression::Block&, const Span&);
  const Expression* expression(const ast::Expression::Let&, const Span&);
  const Expression* expression(const ast::Expression::Apply&, const Span&);
  const Expression* expression(const ast::Expression::Typed&, const Span&);
  const Expression* expression(const ast::Expression::Logical&, const Span&);
  const Expression* expression(const ast::Expression::Handle&, const Span&);
  const Expression* expression(const ast::Expression::Raise&, const Span&);
  const Expression* expression(const ast::Expression::If&, const Span&);
  const Expression* expression(const ast::Expression::While&, const Span&);
  const Expression* expression(const ast::Expression::Case&, const Span&);
  const Expression* expression(const ast::Expression::Function&, const Span&);
  const Expression* expression(const ast::Expression::Primitive&, const Span&);
  const Expression* expressionOf(Builtin wanted, const ast::Expression& written,
                                 std::string_view complaint);
  void passArgument(const ast::Expression::Apply& apply, Type* parameter, Type* argument);
  const Expression* function(const ast::Expression::Function& written, const Span& span,
                             Type* expected);
  const Expression* use(const Value& value, const Span& span);
  template <class Form>
  const Expression* node(Type* type, const Span& span, Form form) {
    return scratch_.make(Expression{type, span.start, form});
  }

  // values.cpp
  void declare(const ast::Declaration::Values& values, const Span& span);
  void declare(const ast::Declaration::Overload& overload, const Span& span);
  void scopeTypeVariables(const ast::Declaration::Values& values);
  Inferred inferPlain(const ast::ValueBinding& binding, Binders& binders);
  std::vector<Inferred> inferRecursive(ast::Many<ast::ValueBinding> bindings, Binders& binders);
  Type* recursivePattern(const ast::Pattern& written, Binders& binders);
  const Expression* recursiveValue(const ast::Expression& written, Type* expected);
  const Quantifier* generalise(std::span<const Inferred> plain, std::span<const Inferred> group);
  bool mentions(Type* type, const Quantifier* quantifier);
  void definePlain(const Inferred& binding, const Quantifier* quantifier);
  void failOnConstructors(const Inferred& binding);
  void defineGroup(std::span<const Inferred> group, const Quantifier* quantifier);

  // declarations.cpp
  void declareAll(ast::Declarations declarations);
  void declare(const ast::Types& types, const Span& span);
  void declare(const ast::Datatypes& datatypes, const Span& span);
  void declare(const ast::Replication& replication, const Span& span);
  void declare(const ast::Declaration::Abstype& abstype, const Span& span);
  void declare(const ast::Exceptions& exceptions, const Span& span);
  void declare(const ast::Declaration::Local& local, const Span& span);
  void declare(const ast::Declaration::Open& open, const Span& span);
  void declare(const ast::Declaration::Boundary& boundary, const Span& span);
  TypeName* newTypeName(Symbol name, std::size_t arity, Equality equality);
  std::vector<TypeName*> declareDatatypes(const ast::Datatypes& datatypes);
  std::span<const NamedValue> constructors(const ast::DatatypeBinding& binding, TypeName* name);
  void maximiseEquality(std::span<TypeName* const> names);
  void bindConstructors(std::span<const NamedValue> constructors);
  const Value* newException(const ast::ExceptionBinding& binding);

  // structures.cpp
  void declare(const ast::Declaration::Structures& structures, const Span& span);
  void declare(const ast::Declaration::Signatures& signatures, const Span& span);
  void declare(const ast::Declaration::Functors& functors, const Span& span);
  const Environment* structure(const ast::Structure& written);
  const Environment* structure(const ast::Structure::Basic&, const Span&);
  const Environment* structure(const ast::Structure::Named&, const Span&);
  const Environment* structure(const ast::Structure::Constrained&, const Span&);
  const Environment* structure(const ast::Structure::Apply&, const Span&);
  const Environment* structure(const ast::Structure::Let&, const Span&);
  Generated matchSignature(const Environment& structure, const Signature& signature, bool opaque,
                           const std::string& prefix, const Span& span);
  const Functor* functor(const ast::FunctorBinding& binding);
  const Environment* functorBody(const Functor& functor, const Environment* argument,
                                 Scope::Outside outside);

  // signatures.cpp
  const Signature* signature(const ast::Signature& written);
  const Environment* flexibleSignature(const ast::Signature& written);
  const Environment* refine(const ast::Signature::Where& where);
  void specify(const ast::Specification& specification, const Specifying& signature);
  void specify(const ast::Specification::Values& values);
  void specify(const ast::Types& types);
  void specify(const ast::Specification::Structures& structures);
  void share(const ast::Specification::Sharing& sharing, const Specifying& signature);
  void shareStructures(const Environment& left, const Environment& right, const Span& span,
                       std::uint32_t firstStamp);
  void shareTypes(const Scheme& left, const Scheme& right, Symbol name, const Span& span,
                  std::uint32_t firstStamp);

  Context& context_;
  TypeStore& types_;
  const Builtins& builtins_;
  Arena& scratch_;
  std::vector<Problem>& problems_;
  std::size_t errors_ = 0;
  Scope& scope_;
  Policy policy_;
  const Value* watched_ = nullptr;
  std::optional<Span>* mention_ = nullptr;
  Unifier unifier_;
  LostUpdates lostUpdates_;
  std::unordered_set<std::string> reported_;
  std::unordered_map<std::string, std::string> questions_;  ///< By what is unbound

  std::vector<const typed::Declaration*> output_;  ///< Of the innermost `let`, or of the input
  std::vector<typed::Literal*> unsettledLiterals_;
  std::vector<typed::Match*> unsettledMatches_;
  /// The outermost variables that could not be generalised, whose types may still be unknown.
  std::vector<std::pair<const typed::Variable*, Span>> restricted_;
  std::vector<TypeName*> specifiedNames_;  ///< Of the signatures being elaborated

  std::string path_;  ///< The enclosing structures, as in "A.B."
  std::size_t enclosingFunctions_ = 0;
  std::size_t enclosingHandlers_ = 0;
  std::size_t functorApplications_ = 0;  ///< Within the outermost
  bool specifying_ = false;
  bool checkingFunctor_ = false;  ///< What is declared now will never run
  bool applyingFunctor_ = false;  ///< What is declared now has had its warnings
};

}  // namespace paraml::front
