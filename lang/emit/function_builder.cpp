#include "lang/emit/function_builder.hpp"

#include "lang/emit/layout.hpp"
#include "lang/emit/parking.hpp"
#include "lang/emit/untagging.hpp"

namespace paraml::emit {

using code::Op;
using code::Operand;

Operand addRegister(code::Function& function, code::Rep rep) {
  function.registers.push_back(rep);
  return {.kind = Operand::Kind::Register, .rep = rep, .value = function.registers.size() - 1};
}

Operand FunctionBuilder::parameter(code::Rep rep) {
  ++function_.parameters;
  return newRegister(rep);
}

Operand FunctionBuilder::newRegister(code::Rep rep) {
  return addRegister(function_, rep);
}

code::BlockIndex FunctionBuilder::newBlock() {
  function_.blocks.emplace_back();
  return static_cast<code::BlockIndex>(function_.blocks.size() - 1);
}

void FunctionBuilder::enter(code::BlockIndex block) {
  order_.push_back(block);
}

void FunctionBuilder::add(code::Instruction instruction) {
  function_.blocks[order_.back()].instructions.push_back(std::move(instruction));
}

Operand FunctionBuilder::compute(code::Rep rep, code::Instruction instruction) {
  const Operand result = newRegister(rep);
  instruction.results = registersOf({result});
  add(std::move(instruction));
  return result;
}

Operand FunctionBuilder::field(code::Rep rep, const Operand& object, std::uint32_t index) {
  return compute(rep, {.op = Op::Field, .number = index, .operands = {object}});
}

void FunctionBuilder::jump(code::BlockIndex target) {
  add({.op = Op::Jump, .targets = {target}});
}

void FunctionBuilder::branch(Op test, std::vector<Operand> operands, code::BlockIndex yes,
                             code::BlockIndex no) {
  add({.op = Op::Branch, .test = test, .operands = std::move(operands), .targets = {yes, no}});
}

code::Function FunctionBuilder::finish(bool mayRecur) {
  layOut(function_, order_, mayRecur);
  untagWords(function_);
  parkLongLived(function_);
  return std::move(function_);
}

std::vector<code::Register> registersOf(const std::vector<Operand>& operands) {
  std::vector<code::Register> registers;
  registers.reserve(operands.size());
  for (const Operand& operand : operands) {
    registers.push_back(static_cast<code::Register>(operand.value));
  }
  return registers;
}

}  // namespace paraml::emit
