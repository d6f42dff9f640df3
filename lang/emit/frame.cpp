#include "lang/emit/frame.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "lang/emit/function.hpp"

namespace paraml::emit {

using code::Op;
using code::Operand;
using code::Rep;

ir::Variable* Linkage::holderOf(ir::Variable* variable) const {
  if (variable->function != nullptr) {
    return routines.at(variable).leader;
  }
  return constants.contains(variable) ? nullptr : variable;
}

void Linkage::forgetIncidentals() {
  for (const ir::Variable* function : std::exchange(wrapped, {})) {
    constants.erase(function);
    routines.at(function).adapter.reset();
  }
  units.forgetLiterals();
}

void Frame::setClosure(const Operand& closure, const std::vector<ir::Variable*>& captured) {
  closure_ = closure;
  for (const ir::Variable* variable : captured) {
    fields_.emplace(variable, fields_.size() + 1);
  }
}

void Frame::bind(const ir::Variable* variable, const Operand& value) {
  (isConstant(value) ? linkage_.constants : places_).insert_or_assign(variable, value);
}

Operand Frame::held(const ir::Variable* holder) {
  if (const auto found = places_.find(holder); found != places_.end()) {
    return found->second;
  }
  return code_.field(holder->rep, closure_, fields_.at(holder));
}

Operand Frame::read(const ir::Atom& atom) {
  ir::Variable* variable = atom.variable();
  if (variable == nullptr) {
    return atom.bytes() != nullptr
               ? linkage_.units.literal(*atom.bytes())
               : Operand{.kind = Operand::Kind::Immediate, .rep = atom.rep(), .value = atom.bits()};
  }
  if (variable->function != nullptr) {
    return closureOf(variable);
  }
  const auto constant =
      places_.contains(variable) ? linkage_.constants.end() : linkage_.constants.find(variable);
  return constant != linkage_.constants.end() ? constant->second : held(variable);
}

std::vector<Operand> Frame::read(const std::vector<ir::Atom>& atoms) {
  std::vector<Operand> operands;
  operands.reserve(atoms.size());
  for (const ir::Atom& atom : atoms) {
    operands.push_back(read(atom));
  }
  return operands;
}

void Frame::preload(ir::Variable* variable) {
  const ir::Variable* holder = linkage_.holderOf(variable);
  if (fields_.contains(holder) && !places_.contains(holder)) {
    const Operand value = held(holder);
    places_.emplace(holder, value);
    preloaded_.push_back(holder);
  }
}

void Frame::forget(std::size_t mark) {
  for (; preloaded_.size() > mark; preloaded_.pop_back()) {
    places_.erase(preloaded_.back());
  }
}

void Frame::compute(const ir::Operation& operation) {
  const ir::Variable* result = operation.result;
  std::vector<Operand> operands = read(operation.operands);
  if (operation.op == Op::Record && !operation.hasHole &&
      std::ranges::all_of(operands, isConstant)) {
    bind(result, linkage_.units.record(operation.number, std::move(operands)));
    return;
  }
  const bool primitive = operation.op == Op::Primitive;
  code::Instruction instruction{
      .op = operation.op,
      .number = primitive ? linkage_.units.primitive(*operation.primitive) : operation.number,
      .position = linkage_.units.position(operation.position),
      .operands = std::move(operands)};
  if (!code::isStore(operation.op)) {
    bind(result, code_.compute(result->rep, std::move(instruction)));
    return;
  }
  code_.add(std::move(instruction));
  if (result->census.uses > 0) {
    bind(result, integer(0));
  }
}

Operand Frame::closureOf(ir::Variable* variable) {
  const Routine routine = linkage_.routines.at(variable);
  if (routine.leader == variable) {
    return held(variable);
  }
  if (routine.leader != nullptr) {
    const Operand adapter = adapterOf(*variable->function);
    return code_.compute(Rep::Word,
                         {.op = Op::Closure, .operands = {adapter, held(routine.leader)}});
  }
  if (!linkage_.constants.contains(variable)) {
    const Operand entry = routine.takesClosure ? routine.code : adapterOf(*variable->function);
    bind(variable, linkage_.units.closure({entry}));
    linkage_.wrapped.push_back(variable);
  }
  return linkage_.constants.at(variable);
}

Operand Frame::adapterOf(const ir::Function& function) {
  Routine& routine = linkage_.routines.at(function.self);
  if (routine.adapter) {
    return *routine.adapter;
  }
  FunctionBuilder code;
  const Operand closure = code.parameter(Rep::Word);
  const Operand argument = code.parameter(function.parameters.at(0)->rep);
  std::vector<Operand> operands{routine.code, argument};
  if (routine.takesClosure) {
    operands.insert(operands.begin() + 1, code.field(Rep::Word, closure, 1));
  }
  code.add({.op = Op::TailCall, .operands = std::move(operands)});
  code::Function adapter = code.finish(false);
  describe(adapter, function, linkage_.units);
  if (routine.takesClosure) {
    adapter.captured.emplace_back();
  }
  const Operand declared = linkage_.units.declare();
  linkage_.units.define(declared, std::move(adapter));
  routine.adapter = declared;
  return declared;
}

void Frame::define(const ir::Functions& group) {
  std::vector<ir::Variable*> captured;
  ir::Map<const ir::Variable*, bool> seen{{nullptr, true}};
  for (ir::Variable* variable : linkage_.freeVariables.of(group)) {
    ir::Variable* holder = linkage_.holderOf(variable);
    if (seen.emplace(holder, true).second) {
      captured.push_back(holder);
    }
  }
  if (captured.size() >= code::maxFields) {
    throw std::length_error("a function refers to more than 65,534 variables from outside it");
  }
  std::ranges::stable_partition(captured,
                                [](const ir::Variable* v) { return v->rep == Rep::Word; });

  // A member that is used as a value gains most from having the group's closure as its own.
  const auto gain = [](const auto& member) {
    const ir::Census& census = member->self->census;
    return member->isUnary() ? 1 + (census.uses > census.calls ? 1 : 0) : 0;
  };
  ir::Variable* leader =
      captured.empty() ? nullptr : (*std::ranges::max_element(group.members, {}, gain))->self;
  for (const auto& member : group.members) {
    const bool takesClosure = leader != nullptr || (member->isUnary() && !member->recursive);
    linkage_.routines[member->self] = Routine{linkage_.units.declare(), leader, takesClosure};
  }
  for (const auto& member : group.members) {
    code::Function written = writeFunction(*member, captured, linkage_);
    if (member->self == leader) {
      for (const ir::Variable* variable : captured) {
        written.captured.push_back(variable->name != nullptr ? *variable->name : "");
      }
    }
    linkage_.units.define(linkage_.routines.at(member->self).code, std::move(written));
  }
  if (leader != nullptr) {
    std::vector<Operand> fields{linkage_.routines.at(leader).code};
    for (const ir::Variable* variable : captured) {
      fields.push_back(held(variable));
    }
    bind(leader, code_.compute(Rep::Word, {.op = Op::Closure, .operands = std::move(fields)}));
  }
}

code::Instruction Frame::call(const ir::Call& call, std::span<ir::Variable* const> results) {
  code::Instruction instruction{.op = Op::CallClosure,
                                .position = linkage_.units.position(call.position)};
  const ir::Function* callee = call.callee.function();
  if (callee != nullptr && callee->accepts(call.arguments, results)) {
    const Routine routine = linkage_.routines.at(callee->self);
    instruction.op = Op::Call;
    instruction.operands.push_back(routine.code);
    if (routine.takesClosure) {
      instruction.operands.push_back(routine.leader != nullptr ? held(routine.leader) : integer(0));
    }
  } else {
    instruction.operands.push_back(read(call.callee));
  }
  for (const ir::Atom& argument : call.arguments) {
    instruction.operands.push_back(read(argument));
  }
  return instruction;
}

}  // namespace paraml::emit
