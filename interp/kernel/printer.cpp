#include "interp/kernel/printer.hpp"

#include <bit>
#include <sstream>

namespace paraml::interp::kernel {
namespace {

// clang-format off
constexpr std::array opNames{
    "Add", "Subtract", "Multiply", "Negate", "Abs", "Min", "Max", "Quot", "Rem", "Div", "Mod",
    "And", "Or", "Xor", "Not", "ShiftLeft", "ShiftRight", "ShiftRightZeros",
    "Equal", "NotEqual", "Less", "LessEqual", "Select",
    "Divide", "Sqrt", "Exp", "Ln", "Sin", "Cos", "Tan", "Atan", "Tanh", "Atan2", "Pow",
    "Floor", "Ceil", "Trunc", "Round", "ToBool", "ToInt32", "ToInt", "ToReal32", "ToReal",
    "MultiplyHigh", "Constant", "Load", "Ramp", "Gather", "Store", "Check", "Flag",
    "Carried", "Loop", "Next", "End", "Result"};
// clang-format on
static_assert(opNames.size() == static_cast<std::size_t>(Op::Result) + 1);

constexpr std::array kindNames{"Bool", "Int32", "Int", "Real32", "Real"};

void writeConstant(std::ostream& out, Kind kind, std::int64_t bits) {
  if (kind == Kind::Real) {
    out << std::bit_cast<double>(bits);
  } else if (kind == Kind::Real32) {
    out << std::bit_cast<float>(static_cast<std::int32_t>(bits));
  } else {
    out << (kind == Kind::Int32 ? static_cast<std::int32_t>(bits) : bits);
  }
}

}  // namespace

std::string describe(const Program& program, const Encoded& kernel) {
  std::ostringstream out;
  for (ValueId value = 0; value < program.instructions.size(); ++value) {
    const Instruction& instruction = program.instructions[value];
    const Op op = instruction.op;
    out << "  v" << value << ": " << kindNames[static_cast<int>(instruction.kind)];
    if (instruction.bits != 0) {
      out << '/' << instruction.bits;
    }
    out << " = " << opNames[static_cast<int>(op)];
    if (usesView(op)) {
      out << " view " << program.accesses[instruction.item].view;
    } else if (op == Op::Constant || op == Op::Check || op == Op::Loop) {
      writeConstant(out << ' ', instruction.kind, kernel.constant(instruction.item));
    }
    for (const ValueId operand : instruction.used()) {
      out << " v" << operand;
    }
    out << '\n';
  }
  return out.str();
}

}  // namespace paraml::interp::kernel
