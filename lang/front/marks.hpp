// What the debugger knows of the marks in the program's code (lang/code/marks.hpp).
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "lang/front/types/type.hpp"

namespace paraml::front {

struct Mark {
  enum class Kind : std::uint8_t {
    Declaration,
    Step,  ///< A part of a sequence, or the body of a `let`
    Body,  ///< Of a function
    Then,
    Else,
    Case,
    Handler,
    Condition,  ///< Of a `while`
    Turn,       ///< Its body
    Call,       ///< This and the next are sites, and the others statements
    Operation,
  };

  Kind kind = Kind::Step;
  core::Position position;
  std::string function;  ///< The innermost round it; empty at top level
  core::Position functionAt;
  std::optional<std::uint32_t> within;  ///< The innermost branch or loop round it there
  std::uint32_t scope = 0;              ///< An index of `Marks::scopes`
  core::Position callee;                ///< Of a Call of a named function, where the name stands
  std::optional<core::VariableId> libraryCallee;

  bool isStatement() const { return kind < Kind::Call; }
};

struct Marks {
  struct Variable {
    std::string name;
    Type* type = nullptr;
    bool isGlobal = false;
  };

  /// A mark's values are those of the variables, and then a constant of the representation that
  /// each parameter has in the instance at hand.
  struct Scope {
    std::vector<core::VariableId> variables;  ///< The latest first
    std::vector<core::RepTerm> parameters;
  };

  std::vector<Mark> marks;
  std::vector<Scope> scopes;
  std::unordered_map<core::VariableId, Variable> variables;
  /// `debug_global (index, value)` gives the value of each, once it has one.
  std::vector<core::VariableId> globals;

  /// The parameters of the program's polymorphic bindings, and all the types that each is given.
  std::unordered_map<core::VariableId, std::vector<core::RepTerm>> parametersOf;
  std::map<core::RepTerm, std::vector<Type*>> arguments;

  core::VariableId firstOfProgram{};  ///< Those before it are the library's
};

}  // namespace paraml::front
