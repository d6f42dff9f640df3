// Closure conversion: where each variable is, seen from the function being written.
//
// A variable is a constant if it is literal data or a closed function. Otherwise it is in a
// register, or in a field of the function's closure. Closures are flat. A group of functions has
// one closure, its leader's; the others take it as their own, and get a small one that points to
// it only where they are used as values. A function takes the closure as its first argument,
// unless it is closed and not meant to be called through one.
#pragma once

#include <optional>
#include <vector>

#include "lang/emit/function_builder.hpp"
#include "lang/emit/unit_builder.hpp"
#include "lang/ir/free_variables.hpp"
#include "lang/ir/ir.hpp"

namespace paraml::emit {

/// How to call a function that has been written.
struct Routine {
  code::Operand code;
  /// The variable that stands for the group's closure; null if the group is closed.
  ir::Variable* leader = nullptr;
  bool takesClosure = false;
  /// The function that calls this one on behalf of a closure, once one is needed.
  std::optional<code::Operand> adapter;
};

/// What lasts from one function, and one input, to the next.
struct Linkage {
  UnitBuilder units;
  ir::FreeVariables& freeVariables;
  ir::Map<const ir::Variable*, code::Operand> constants;
  ir::Map<const ir::Variable*, Routine> routines;
  /// The functions that have been given a constant closure or an adapter.
  std::vector<const ir::Variable*> wrapped;

  /// Has later units make their own closures, adapters and literals, and not import them.
  void forgetIncidentals();

  /// The variable whose value must be at hand to use `variable`; null if none need be.
  ir::Variable* holderOf(ir::Variable* variable) const;
};

class Frame {
 public:
  explicit Frame(Linkage& linkage) : linkage_(linkage) {}

  FunctionBuilder& code() { return code_; }

  /// From now on, `captured` are found in the fields of `closure`.
  void setClosure(const code::Operand& closure, const std::vector<ir::Variable*>& captured);
  void bind(const ir::Variable* variable, const code::Operand& value);
  bool holds(const ir::Variable* variable) const { return places_.contains(variable); }

  code::Operand read(const ir::Atom& atom);
  std::vector<code::Operand> read(const std::vector<ir::Atom>& atoms);

  /// Keeps in a register what is needed of `variable`, if that is in the closure, until `forget`
  /// is given a mark from before.
  void preload(ir::Variable* variable);
  std::size_t mark() const { return preloaded_.size(); }
  void forget(std::size_t mark);
  bool hasClosureFields() const { return fields_.size() > preloaded_.size(); }

  void compute(const ir::Operation& operation);

  /// Writes the functions, and makes their closure.
  void define(const ir::Functions& group);

  /// A Call or CallClosure, with no results yet.
  code::Instruction call(const ir::Call& call, std::span<ir::Variable* const> results);

 private:
  code::Operand held(const ir::Variable* holder);
  code::Operand closureOf(ir::Variable* variable);
  code::Operand adapterOf(const ir::Function& function);

  Linkage& linkage_;
  FunctionBuilder code_;
  code::Operand closure_;
  ir::Map<const ir::Variable*, code::Operand> places_;
  ir::Map<const ir::Variable*, std::uint32_t> fields_;
  std::vector<const ir::Variable*> preloaded_;
};

}  // namespace paraml::emit
