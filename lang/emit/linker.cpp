#include "lang/emit/linker.hpp"

#include <algorithm>

namespace paraml::emit {
namespace {

using code::Op;
using code::Operand;
using code::Rep;

constexpr std::size_t stepsPerGroup = 200;

}  // namespace

lang::CompiledInput Linker::link(std::span<opt::Step* const> steps,
                                 const std::map<core::VariableId, ir::Atom>& shown, bool keepAll) {
  // For each step, the index of the last that uses it.
  ir::Map<const opt::Step*, std::size_t> lastUses;
  std::vector<std::vector<ir::Variable*>> uses;
  for (const opt::Step* step : steps) {
    for (const ir::Variable* variable : uses.emplace_back(topLevel_.usesOf(*step))) {
      lastUses[&topLevel_.stepOf(variable)] = uses.size() - 1;
    }
  }

  lang::CompiledInput compiled;
  std::vector<Operand> groups;
  for (std::size_t first = 0; first < steps.size(); first += stepsPerGroup) {
    const std::size_t end = std::min(first + stepsPerGroup, steps.size());
    const auto outlives = [&](const ir::Variable* variable) {
      return keepAll || lastUses[&topLevel_.stepOf(variable)] >= end;
    };
    Frame frame(linkage_);
    for (std::size_t index = first; index < end; ++index) {
      for (ir::Variable* used : uses[index]) {
        const ir::Variable* loaded = load(frame, used);
        if (loaded != nullptr && !outlives(loaded)) {
          setSlot(frame, slots_.at(loaded), integer(0));
        }
      }
      writeStep(frame, *steps[index]);
      for (ir::Variable* defined : steps[index]->defines) {
        if (frame.holds(defined) && outlives(defined)) {
          slots_[defined] = slotCount_;
          setSlot(frame, slotCount_++, frame.read(defined));
        }
      }
    }
    groups.push_back(finishFunction(frame));
    compiled.units.push_back(linkage_.units.finish());
  }

  Frame frame(linkage_);
  frame.code().parameter(Rep::Word);
  frame.code().parameter(Rep::Word);
  for (const Operand& group : groups) {
    frame.code().compute(Rep::Word, {.op = Op::Call, .operands = {group}});
  }
  for (const auto& [variable, value] : shown) {
    if (value.variable() != nullptr) {
      load(frame, value.variable());
    }
    compiled.slots[variable] = slotCount_;
    setSlot(frame, slotCount_++, frame.read(value));
  }
  compiled.entry =
      static_cast<std::uint32_t>(linkage_.units.closure({finishFunction(frame)}).value);
  compiled.units.push_back(linkage_.units.finish());
  return compiled;
}

bool Linker::canBeStatic(const opt::Step& step) {
  const auto* operation = std::get_if<ir::Operation>(step.statement.get());
  const bool isLiteral = operation != nullptr && operation->op == Op::Record && !operation->hasHole;
  return (isLiteral || std::get_if<ir::Functions>(step.statement.get()) != nullptr) &&
         std::ranges::all_of(topLevel_.usesOf(step), [&](auto* used) { return isStatic(used); });
}

Linker::Statics Linker::linkStatics(std::span<opt::Step* const> steps) {
  Statics statics;
  Frame frame(linkage_);
  for (const opt::Step* step : steps) {
    if (!canBeStatic(*step)) {
      continue;
    }
    writeStep(frame, *step);
    for (const ir::Variable* variable : step->defines) {
      statics_.emplace(variable, true);
      statics.places[variable] = variable->function != nullptr
                                     ? linkage_.routines.at(variable)
                                     : Routine{linkage_.constants.at(variable)};
    }
  }
  statics.unit = linkage_.units.finish();
  linkage_.forgetIncidentals();
  return statics;
}

void Linker::place(const ir::Variable* variable, std::uint32_t unit, std::uint64_t index,
                   bool takesClosure) {
  if (variable->function != nullptr) {
    const Operand code{.kind = Operand::Kind::Function, .unit = unit, .value = index};
    linkage_.routines[variable] = {.code = code, .takesClosure = takesClosure};
  } else {
    linkage_.constants[variable] = {.kind = Operand::Kind::Static, .unit = unit, .value = index};
  }
}

void Linker::writeStep(Frame& frame, const opt::Step& step) {
  if (const auto* operation = std::get_if<ir::Operation>(step.statement.get())) {
    frame.compute(*operation);
  } else if (const auto* group = std::get_if<ir::Functions>(step.statement.get())) {
    frame.define(*group);
  } else {
    code::Instruction call = frame.call(step.call, step.defines);
    std::vector<Operand> results;
    for (const ir::Variable* result : step.defines) {
      frame.bind(result, results.emplace_back(frame.code().newRegister(result->rep)));
    }
    call.results = registersOf(results);
    frame.code().add(std::move(call));
  }
}

/// Takes from the table what is needed to use `variable`, and gives that, unless it is at hand.
const ir::Variable* Linker::load(Frame& frame, ir::Variable* variable) {
  const ir::Variable* holder = linkage_.holderOf(variable);
  if (holder == nullptr || frame.holds(holder)) {
    return nullptr;
  }
  frame.bind(holder,
             frame.code().compute(holder->rep, {.op = Op::Primitive,
                                                .number = linkage_.units.primitive("binding_get"),
                                                .operands = {integer(slots_.at(holder))}}));
  return holder;
}

void Linker::setSlot(Frame& frame, std::uint32_t slot, const Operand& value) {
  const char* name = value.rep == Rep::Word ? "binding_set" : "binding_set_raw";
  frame.code().compute(Rep::Word, {.op = Op::Primitive,
                                   .number = linkage_.units.primitive(name),
                                   .operands = {integer(slot), value}});
}

Operand Linker::finishFunction(Frame& frame) {
  frame.code().add({.op = Op::Return, .operands = {integer(0)}});
  code::Function function = frame.code().finish(false);
  function.name = "top level";
  const Operand declared = linkage_.units.declare();
  linkage_.units.define(declared, std::move(function));
  return declared;
}

}  // namespace paraml::emit
