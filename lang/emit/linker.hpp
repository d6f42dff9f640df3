// Top-level steps to units.
//
// Steps are compiled in groups of bounded size, a unit for each, and one function that runs it.
// What a later group needs passes through the host's binding table.
#pragma once

#include <map>
#include <span>

#include "lang/compiler.hpp"
#include "lang/emit/frame.hpp"
#include "lang/opt/top_level.hpp"

namespace paraml::emit {

class Linker {
 public:
  Linker(const core::Program& program, opt::TopLevel& topLevel)
      : topLevel_(topLevel), linkage_{UnitBuilder(program), topLevel.freeVariables()} {}

  /// The code that runs `steps`, and then leaves the values of `shown` in the table, which
  /// needs `keepAll`.
  lang::CompiledInput link(std::span<opt::Step* const> steps,
                           const std::map<core::VariableId, ir::Atom>& shown, bool keepAll);

  /// For the library, when paraML is built: a unit with those of the steps that are closed
  /// functions or literal records. It imports only for what they mention.
  struct Statics {
    code::Unit unit;
    ir::Map<const ir::Variable*, Routine> places;
  };
  Statics linkStatics(std::span<opt::Step* const> steps);
  bool isStatic(const ir::Variable* variable) const { return statics_.contains(variable); }

  /// For a run: numbers such a unit, and says that a variable is its function or static `index`.
  std::uint32_t adopt(const code::UnitId& unit) { return linkage_.units.adopt(unit); }
  void place(const ir::Variable* variable, std::uint32_t unit, std::uint64_t index,
             bool takesClosure);

 private:
  bool canBeStatic(const opt::Step& step);
  void writeStep(Frame& frame, const opt::Step& step);
  const ir::Variable* load(Frame& frame, ir::Variable* variable);
  void setSlot(Frame& frame, std::uint32_t slot, const code::Operand& value);
  code::Operand finishFunction(Frame& frame);

  opt::TopLevel& topLevel_;
  Linkage linkage_;
  ir::Map<const ir::Variable*, std::uint32_t> slots_;
  ir::Map<const ir::Variable*, bool> statics_;
  std::uint32_t slotCount_ = 0;
};

}  // namespace paraml::emit
