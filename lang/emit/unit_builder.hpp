#pragma once

#include <string>
#include <vector>

#include "lang/code/unit.hpp"
#include "lang/core/core.hpp"
#include "lang/ir/ir.hpp"

namespace paraml::emit {

/// Builds the units of a run, one after another.
///
/// In the operands that it gives and takes, `unit` is a unit's number in the run, so that they
/// stay good from one unit to the next. They are turned into imports as a unit is finished.
class UnitBuilder {
 public:
  explicit UnitBuilder(const core::Program& program) : program_(program) {}

  /// A place for a function that `define` will fill.
  code::Operand declare();
  void define(const code::Operand& declared, code::Function function);

  code::Operand record(std::uint32_t tag, std::vector<code::Operand> fields);
  code::Operand closure(std::vector<code::Operand> fields);
  /// Literals are told apart by their address.
  code::Operand literal(const std::string& bytes);

  std::uint32_t primitive(const std::string& name);
  code::PositionIndex position(const ir::Position* position);

  /// Ends the current unit, and starts the next.
  code::Unit finish();

  /// Between units: gives a number to one that was built elsewhere.
  std::uint32_t adopt(const code::UnitId& unit) {
    finished_.push_back(unit);
    return number() - 1;
  }
  void forgetLiterals() { literals_.clear(); }

 private:
  code::Operand add(code::Static object);
  std::uint32_t number() const { return static_cast<std::uint32_t>(finished_.size()); }

  const core::Program& program_;
  std::vector<code::UnitId> finished_;
  ir::Map<const std::string*, code::Operand> literals_;
  code::Unit unit_;
  ir::Map<std::string, std::uint32_t> primitives_;
  ir::Map<const ir::Position*, code::PositionIndex> positions_;
  ir::Map<core::FileId, std::uint32_t> files_;
  ir::Map<const std::string*, std::uint32_t> functionNames_;
};

}  // namespace paraml::emit
