// Puts the debugger's marks into Core. Lowering says what its expressions stand for as it goes, and
// then hands over each declaration.
#pragma once

#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "lang/front/context.hpp"
#include "lang/front/elaborate/typed.hpp"
#include "lang/front/marks.hpp"

namespace paraml::front {

class Marking {
 public:
  Marking(Context& context, Marks& marks) : context_(context), marks_(marks) {}

  void noteVariable(const typed::Variable& variable);
  void noteUse(const Value& value, std::span<Type* const> arguments);
  void noteStatement(core::ExprId id, Mark::Kind kind, const core::Position& position);
  /// The function that a `while` has become.
  void noteLoop(core::VariableId function) { loops_.insert(function); }

  /// Gives the declaration with its marks, among others that serve it.
  std::vector<core::Declaration> mark(core::Declaration declaration);

 private:
  class Walk;

  struct Statement {
    Mark::Kind kind;
    core::Position position;
  };

  bool inLibrary(const core::Position& position) const;
  void settleUses();

  Context& context_;
  Marks& marks_;
  std::unordered_map<core::ExprId, Statement> statements_;  ///< Of the declaration at hand
  std::unordered_set<core::VariableId> loops_;
  /// With a type for each parameter of the binding; null where that is not known.
  std::vector<std::pair<core::VariableId, std::vector<Type*>>> uses_;
};

}  // namespace paraml::front
