#include "interp/portable/notes.hpp"

#include <algorithm>
#include <utility>

#include "lang/code/marks.hpp"

namespace paraml::interp::portable {
namespace {

using code::Instruction;
using code::Op;
using code::Operand;

std::string_view primitiveOf(const Instruction& instruction, const code::Unit& unit) {
  return instruction.op == Op::Primitive ? unit.primitives[instruction.number] : std::string_view();
}

bool endsMark(const Instruction& instruction, const code::Unit& unit) {
  const std::string_view name = primitiveOf(instruction, unit);
  return (name == code::marks::statement || name == code::marks::site) &&
         instruction.operands.size() == 2;
}

bool isRegister(const Operand& operand) {
  return operand.kind == Operand::Kind::Register;
}

/// Whether the program can be seen to stand at it.
bool hasSite(Op op) {
  return op == Op::Call || op == Op::CallClosure || op == Op::Primitive ||
         code::effectOf(op) == code::Effect::Raises;
}

}  // namespace

std::optional<NotedFunction> NotedFunction::of(const Descriptor& descriptor) {
  for (const code::Block& block : descriptor.function->blocks) {
    for (const Instruction& instruction : block.instructions) {
      if (endsMark(instruction, descriptor.unit->unit)) {
        return NotedFunction(descriptor);
      }
    }
  }
  return std::nullopt;
}

NotedFunction::NotedFunction(const Descriptor& descriptor)
    : unit_(descriptor.unit), function_(*descriptor.function) {
  for (code::Block& block : function_.blocks) {
    gather(block);
  }
  foldFields();
}

void NotedFunction::gather(code::Block& block) {
  std::vector<Operand> values;
  std::optional<Instruction> last;
  for (Instruction& instruction : std::exchange(block.instructions, {})) {
    const std::string_view name = primitiveOf(instruction, unit_->unit);
    if (name == code::marks::values) {
      values.insert(values.end(), instruction.operands.begin(), instruction.operands.end());
      continue;
    }
    if (endsMark(instruction, unit_->unit)) {
      Mark& mark = marks_.emplace_back();
      mark.number = static_cast<std::uint32_t>(code::untagged(instruction.operands[0].value));
      mark.flags = code::untagged(instruction.operands[1].value);
      mark.isStatement = name == code::marks::statement;
      mark.fields.resize(values.size());
      std::ranges::transform(values, std::back_inserter(mark.reps), &Operand::rep);
      instruction.number = static_cast<std::uint32_t>(marks_.size() - 1);
      instruction.results.clear();
      instruction.operands = std::exchange(values, {});
      if ((mark.flags & code::marks::ahead) != 0) {
        last = std::move(instruction);
        continue;
      }
    }
    if (last && code::effectOf(instruction.op) == code::Effect::Exits) {
      block.instructions.push_back(*last);
    }
    block.instructions.push_back(std::move(instruction));
  }
}

/// A field that only marks need is not loaded, nor is one of the closure kept for their sake.
void NotedFunction::foldFields() {
  struct Register {
    std::optional<Instruction> definition;
    std::uint32_t assignments = 0;
    bool used = false;
  };
  std::vector<Register> registers(function_.registers.size());
  for (const code::Block& block : function_.blocks) {
    for (const Instruction& instruction : block.instructions) {
      for (const code::Register result : instruction.results) {
        if (++registers[result].assignments == 1 && instruction.op == Op::Field) {
          registers[result].definition = instruction;
        } else {
          registers[result].definition.reset();
        }
      }
      for (const Operand& operand : instruction.operands) {
        if (isRegister(operand) && !isMark(instruction)) {
          registers[operand.value].used = true;
        }
      }
    }
  }
  const auto loadOf = [&](std::uint64_t reg) -> const Instruction* {
    const std::optional<Instruction>& load = registers[reg].definition;
    return load && isRegister(load->operands[0]) ? &*load : nullptr;
  };
  for (code::Block& block : function_.blocks) {
    std::erase_if(block.instructions, [&](const Instruction& each) {
      return each.op == Op::Field && loadOf(each.results[0]) != nullptr &&
             !registers[each.results[0]].used;
    });
    for (Instruction& mark : block.instructions) {
      for (std::size_t index = 0; isMark(mark) && index < mark.operands.size(); ++index) {
        Operand& operand = mark.operands[index];
        const Instruction* load = isRegister(operand) ? loadOf(operand.value) : nullptr;
        if (load != nullptr && (!registers[operand.value].used || load->operands[0].value == 0)) {
          marks_[mark.number].fields[index] = load->number;
          operand = load->operands[0];
        }
      }
    }
  }
}

const Instruction* NotedFunction::markFor(const code::Block& block, std::size_t index) const {
  const std::vector<Instruction>& all = block.instructions;
  const Op op = all[index].op;
  const auto isAhead = [&](const Instruction& mark) {
    return (marks_[mark.number].flags & code::marks::ahead) != 0;
  };
  if (isMark(all[index])) {
    return isStatement(all[index]) ? &all[index] : nullptr;
  }
  if (op == Op::Raise) {
    return index > 0 && isMark(all[index - 1]) && isAhead(all[index - 1]) ? &all[index - 1]
                                                                          : nullptr;
  }
  if (op != Op::Fuel && !hasSite(op)) {
    return nullptr;
  }
  // Fuel stands just before a call, and is described with it.
  const auto next = std::find_if(
      all.begin() + static_cast<std::ptrdiff_t>(index) + 1, all.end(),
      [&](const Instruction& each) { return op == Op::Fuel ? isMark(each) : hasSite(each.op); });
  const bool describes = next != all.end() && isMark(*next) &&
                         (op == Op::Fuel || !(isStatement(*next) || isAhead(*next)));
  return describes ? &*next : nullptr;
}

std::optional<Note> NotedFunction::noteAt(const code::Block& block, std::size_t index,
                                          const RegisterSet& liveAfter, const Slots& slots) const {
  const Instruction& instruction = block.instructions[index];
  const Instruction* found = markFor(block, index);
  if (found == nullptr) {
    return std::nullopt;
  }
  const Mark& mark = marks_[found->number];
  const bool givesValue = instruction.results.size() == 1 &&
                          function_.registers[instruction.results[0]] == code::Rep::Word;
  Note note{mark.number, instruction.op == Op::Fuel ? 0 : mark.flags, givesValue, {}};
  for (std::size_t each = 0; each < found->operands.size(); ++each) {
    using enum Note::Place::Kind;
    const Operand& operand = found->operands[each];
    const auto reg = static_cast<code::Register>(operand.value);
    Note::Place& place = note.places.emplace_back(Note::Place{.rep = mark.reps[each]});
    if (!isRegister(operand)) {
      place.kind = Constant;
      place.bits = unit_->constant(operand);
    } else if (found <= &instruction ||
               (liveAfter.contains(reg) && std::ranges::count(instruction.results, reg) == 0)) {
      place.kind = mark.fields[each] ? Field : Slot;
      place.slot = slots.ofRegister[reg];
      place.bits = mark.fields[each].value_or(0);
    }
  }
  return note;
}

}  // namespace paraml::interp::portable
