#pragma once

#include <vector>

#include "lang/code/unit.hpp"

namespace paraml::emit {

inline code::Operand integer(std::int64_t n) {
  return {.kind = code::Operand::Kind::Immediate, .value = code::tagged(n)};
}

inline bool isConstant(const code::Operand& operand) {
  return operand.kind != code::Operand::Kind::Register;
}

code::Operand addRegister(code::Function& function, code::Rep rep);

/// Writes the bytecode of one function. Blocks may be made in any order, but must be entered in
/// one where only loops jump backwards.
class FunctionBuilder {
 public:
  FunctionBuilder() { enter(newBlock()); }

  /// Parameters come before all other registers.
  code::Operand parameter(code::Rep rep);
  code::Operand newRegister(code::Rep rep);

  code::BlockIndex newBlock();
  void enter(code::BlockIndex block);

  void add(code::Instruction instruction);
  /// Adds an instruction, with a new register for its one result.
  code::Operand compute(code::Rep rep, code::Instruction instruction);
  code::Operand field(code::Rep rep, const code::Operand& object, std::uint32_t index);
  void jump(code::BlockIndex target);
  void branch(code::Op test, std::vector<code::Operand> operands, code::BlockIndex yes,
              code::BlockIndex no);

  /// Lays out the blocks, and makes the loops spend fuel. So do the calls, if `mayRecur`.
  code::Function finish(bool mayRecur);

 private:
  code::Function function_;
  std::vector<code::BlockIndex> order_;
};

std::vector<code::Register> registersOf(const std::vector<code::Operand>& operands);

}  // namespace paraml::emit
