// Core: what the front end hands to the optimiser.
//
// Modules, patterns, overloading and datatypes are gone, and types are reduced to
// representations (lang/code/rep.hpp), over which bindings may still be polymorphic. Operands are
// evaluated from left to right. Expressions form trees, held flat in their declaration.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "lang/code/op.hpp"
#include "lang/code/rep.hpp"

namespace paraml::core {

/// Each is bound in one place in a whole run, the library included.
enum class VariableId : std::uint32_t {};
enum class LabelId : std::uint32_t {};
enum class FileId : std::uint32_t {};

/// An index of `Declaration::expressions`.
enum class ExprId : std::uint32_t {};

/// Lines and columns count from 1; line 0 is no position.
struct Position {
  FileId file{};
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

/// A representation, a variable that stands for one, or a Comparison. A variable that no enclosing
/// binding has as a parameter stands for Word.
enum class RepTerm : std::uint32_t {};

constexpr std::uint32_t firstRepVariable = 1U << 12U;

constexpr RepTerm repTerm(code::Rep rep) {
  return RepTerm{static_cast<std::uint32_t>(rep)};
}

/// Only a variable of an equality type can stand for a Comparison.
constexpr RepTerm repVariable(std::uint32_t number, bool equality) {
  return RepTerm{firstRepVariable + (2 * number) + (equality ? 1 : 0)};
}

constexpr bool isVariable(RepTerm term) {
  return static_cast<std::uint32_t>(term) >= firstRepVariable;
}

/// Word, with what its type says about `=`, so that polymorphic code has an instance for that.
struct Comparison {
  static constexpr std::uint32_t maxFields = 8;

  std::uint32_t fields = 0;  ///< Of a record of Words; with none, the value compares by its bits
  std::uint32_t byBits = 0;  ///< A bit for each field that does so

  constexpr RepTerm term() const { return RepTerm{((fields + 1) << maxFields) | byBits}; }

  /// Of a term that is no variable.
  static constexpr std::optional<Comparison> of(RepTerm term) {
    const auto bits = static_cast<std::uint32_t>(term);
    const Comparison comparison{(bits >> maxFields) - 1, bits % (1U << maxFields)};
    return bits >> maxFields != 0 ? std::optional(comparison) : std::nullopt;
  }
};

/// Of a term that is no variable.
constexpr code::Rep repOf(RepTerm term) {
  return Comparison::of(term) ? code::Rep::Word : static_cast<code::Rep>(term);
}

/// What the variable `parameter` stands for, when it is given `argument`.
constexpr RepTerm narrowed(RepTerm parameter, RepTerm argument) {
  return static_cast<std::uint32_t>(parameter) % 2 == 1 ? argument : repTerm(repOf(argument));
}

struct Binder {
  VariableId id{};
  RepTerm rep{};
  std::string name;  ///< As the program has it; "" for a temporary
};

struct Definition {
  Binder binder;
  ExprId value{};
};

/// One definition, or a recursive group whose values are all Lambdas. With `parameters`, the
/// values have no effect, and are evaluated once for each instance that is used.
struct Binding {
  bool recursive = false;
  std::vector<RepTerm> parameters;
  std::vector<Definition> definitions;
};

/// The bits of an immediate, already tagged if the expression's representation is Word.
struct Constant {
  std::uint64_t bits = 0;
};

/// A byte vector: a string, or a large integer.
struct Bytes {
  std::string bytes;
};

/// `arguments` match the parameters of the variable's binding. Within its own recursive group
/// they are left empty, and mean the instance at hand.
struct Variable {
  VariableId id{};
  std::vector<RepTerm> arguments;
};

struct Lambda {
  Binder parameter;
  ExprId body{};
};

struct Apply {
  ExprId function{};
  ExprId argument{};
};

/// Each binding sees those before it. `a; b` binds a temporary.
struct Let {
  std::vector<Binding> bindings;
  ExprId body{};
};

/// At least one field, in label order.
struct Record {
  std::uint32_t tag = 0;
  std::vector<ExprId> fields;
};

/// `index` and `layout` are in label order. `layout` covers every field of the record, or at
/// least, for an exception, those up to `index`.
struct Select {
  ExprId record{};
  std::uint32_t index = 0;
  std::vector<RepTerm> layout;
  bool plain = true;  ///< The record is of a record type, and no constructor or exception
};

/// An operation up to Move. EqualDeep may have operands of any representation.
struct Operation {
  code::Op op{};
  std::vector<ExprId> operands;
};

/// A call of the C++ primitive of this name.
struct Primitive {
  std::string name;
  std::vector<ExprId> operands;
};

struct Case {
  std::int64_t key = 0;
  ExprId body{};
};

/// Chooses by constructor number, among `constants` constant and `boxed` other constructors (so
/// `if` has 2 and 0). With both 0, chooses by the untagged value of an integer, word or character.
/// Keys are distinct, and `otherwise` is absent only if they cover every constructor.
struct Switch {
  ExprId subject{};
  std::uint32_t constants = 0;
  std::uint32_t boxed = 0;
  std::vector<Case> cases;
  std::optional<ExprId> otherwise;
};

/// Evaluates `body`, which may end in a Jump to `label`, and so go on with `target`.
struct Join {
  LabelId label{};
  std::vector<Binder> parameters;
  ExprId target{};
  ExprId body{};
};

/// In tail position in the body of its Join.
struct Jump {
  LabelId label{};
  std::vector<ExprId> arguments;
};

struct Raise {
  ExprId exception{};
  bool again = false;  ///< Passes on what a handler has caught, and keeps its origin
};

struct Handle {
  ExprId body{};
  Binder exception;
  ExprId handler{};
};

struct Expr {
  RepTerm rep{};  ///< Of its value; for a Raise or a Jump, that which its context expects
  Position position;
  std::variant<Constant, Bytes, Variable, Lambda, Apply, Let, Record, Select, Operation, Primitive,
               Switch, Join, Jump, Raise, Handle>
      form;
};

/// A binding outside every expression: at top level, or in a structure.
struct Declaration {
  /// Evaluated only if it is used, at some time before that use. Such are all functions and
  /// polymorphic bindings, and everything in the library. The rest run in order.
  bool onDemand = false;
  Binding binding;
  std::vector<Expr> expressions;

  const Expr& operator[](ExprId id) const { return expressions[static_cast<std::size_t>(id)]; }
};

struct SourceFile {
  std::string name;
  bool library = false;
};

/// All that has been declared so far.
class Program {
 public:
  virtual ~Program() = default;

  /// The declaration that binds a variable of the library or of any input so far. It stays at
  /// this address.
  virtual const Declaration& declarationOf(VariableId variable) = 0;

  virtual SourceFile file(FileId file) const = 0;
};

}  // namespace paraml::core
