#include "lang/emit/unit_builder.hpp"

#include <span>
#include <utility>

namespace paraml::emit {

using code::Operand;

namespace {

/// The first position in `blocks` that was inlined least, and so is of a loop itself and not of a
/// helper; 0 if they have none.
code::PositionIndex outermostIn(std::span<const code::Block> blocks,
                                std::span<const code::Position> positions) {
  code::PositionIndex outermost = 0;
  std::size_t least = SIZE_MAX;
  for (const code::Block& block : blocks) {
    for (const code::Instruction& instruction : block.instructions) {
      std::size_t depth = 0;
      for (auto at = instruction.position; at != 0; at = positions[at - 1].inlinedAt) {
        ++depth;
      }
      if (depth != 0 && depth < least && instruction.op != code::Op::Fuel) {
        outermost = instruction.position;
        least = depth;
      }
      if (least == 1) {
        return outermost;
      }
    }
  }
  return outermost;
}

/// Gives each Fuel instruction the position that a profile or a trace will blame: one in the loop
/// that it ends, or else that of the call which follows it.
void placeFuel(code::Function& function, std::span<const code::Position> positions) {
  for (code::BlockIndex block = 0; block < function.blocks.size(); ++block) {
    std::vector<code::Instruction>& instructions = function.blocks[block].instructions;
    for (std::size_t index = 0; index < instructions.size(); ++index) {
      if (instructions[index].op != code::Op::Fuel) {
        continue;
      }
      const code::Instruction& next = instructions[index + 1];
      code::PositionIndex position = next.position;
      if (next.op == code::Op::Jump && next.targets[0] <= block) {
        const auto loop = std::span(function.blocks).first(block + 1).subspan(next.targets[0]);
        position = outermostIn(loop, positions);
      }
      instructions[index].position = position != 0 ? position : function.position;
    }
  }
}

}  // namespace

Operand UnitBuilder::declare() {
  unit_.functions.emplace_back();
  return {.kind = Operand::Kind::Function, .unit = number(), .value = unit_.functions.size() - 1};
}

void UnitBuilder::define(const Operand& declared, code::Function function) {
  placeFuel(function, unit_.positions);
  unit_.functions[declared.value] = std::move(function);
}

Operand UnitBuilder::add(code::Static object) {
  unit_.statics.push_back(std::move(object));
  return {.kind = Operand::Kind::Static, .unit = number(), .value = unit_.statics.size() - 1};
}

Operand UnitBuilder::record(std::uint32_t tag, std::vector<Operand> fields) {
  return add({.kind = code::Static::Kind::Record, .tag = tag, .fields = std::move(fields)});
}

Operand UnitBuilder::closure(std::vector<Operand> fields) {
  return add({.kind = code::Static::Kind::Closure, .fields = std::move(fields)});
}

Operand UnitBuilder::literal(const std::string& bytes) {
  const auto [entry, added] = literals_.try_emplace(&bytes);
  if (added) {
    entry->second = add({.kind = code::Static::Kind::Bytes, .bytes = bytes});
  }
  return entry->second;
}

std::uint32_t UnitBuilder::primitive(const std::string& name) {
  const auto [entry, added] = primitives_.try_emplace(name, unit_.primitives.size());
  if (added) {
    unit_.primitives.push_back(name);
  }
  return entry->second;
}

code::PositionIndex UnitBuilder::position(const ir::Position* position) {
  if (position == nullptr) {
    return 0;
  }
  if (const auto found = positions_.find(position); found != positions_.end()) {
    return found->second;
  }
  const code::PositionIndex inlinedAt = this->position(position->inlinedAt);
  const core::Position& place = position->place;
  const auto [file, added] = files_.try_emplace(place.file, unit_.files.size());
  if (added) {
    core::SourceFile source = program_.file(place.file);
    unit_.files.push_back({std::move(source.name), source.library});
  }
  std::uint32_t& function = functionNames_[position->function];
  if (function == 0 && position->function != nullptr) {
    unit_.functionNames.push_back(*position->function);
    function = unit_.functionNames.size();
  }
  unit_.positions.push_back({file->second, place.line, place.column, inlinedAt, function});
  return positions_[position] = static_cast<code::PositionIndex>(unit_.positions.size());
}

code::Unit UnitBuilder::finish() {
  code::Unit unit = std::exchange(unit_, {});
  ir::Map<std::uint32_t, std::uint32_t> imports{{number(), 0}};
  const auto relocate = [&](std::vector<Operand>& operands) {
    for (Operand& operand : operands) {
      if (operand.kind != Operand::Kind::Static && operand.kind != Operand::Kind::Function) {
        continue;
      }
      const auto [entry, added] = imports.try_emplace(operand.unit, imports.size());
      if (added) {
        unit.imports.push_back(finished_[operand.unit]);
      }
      operand.unit = entry->second;
    }
  };
  for (code::Function& function : unit.functions) {
    for (code::Block& block : function.blocks) {
      for (code::Instruction& instruction : block.instructions) {
        relocate(instruction.operands);
      }
    }
  }
  for (code::Static& object : unit.statics) {
    relocate(object.fields);
  }
  unit.id = code::hashOf(unit);
  finished_.push_back(unit.id);
  primitives_.clear();
  positions_.clear();
  files_.clear();
  functionNames_.clear();
  return unit;
}

}  // namespace paraml::emit
