#include "lang/ir/ir.hpp"

#include <algorithm>
#include <utility>

#include "lang/code/unit.hpp"
#include "lang/support/overloaded.hpp"

namespace paraml::ir {
namespace {

template <class Form>
Form& addStatement(Block& block, Form form) {
  block.statements.push_back(std::make_unique<Statement>(std::move(form)));
  return std::get<Form>(*block.statements.back());
}

void visitBlocks(Block& block, unsigned handlers,
                 const std::function<void(Block&, unsigned)>& visit) {
  visit(block, handlers);
  if (auto* choice = std::get_if<Switch>(&block.exit)) {
    for (Arm& arm : choice->arms) {
      visitBlocks(*arm.body, handlers, visit);
    }
  } else if (auto* handle = std::get_if<Handle>(&block.exit)) {
    visitBlocks(*handle->body, handlers + 1, visit);
  }
  for (auto& statement : block.statements) {
    if (auto* labels = std::get_if<Labels>(statement.get())) {
      for (auto& label : labels->members) {
        visitBlocks(label->body, handlers, visit);
      }
    }
  }
}

}  // namespace

Memory readBy(const Operation& operation) {
  if (operation.op == Op::Load) {
    return operation.result->rep == Rep::Word ? valueMemory : bitMemory;
  }
  if (operation.op == Op::LoadByte) {
    return bitMemory;
  }
  return operation.op == Op::GetRef ? refMemory : 0;
}

Memory writtenBy(const Operation& operation) {
  switch (operation.op) {
    case Op::SetRef:
      return refMemory;
    case Op::Store:
      return operation.operands[2].rep() == Rep::Word ? valueMemory : bitMemory;
    case Op::StoreByte:
      return bitMemory;
    case Op::Primitive:
      return allMemory;
    default:
      return 0;
  }
}

Variable* Block::add(Operation operation) {
  const Operation& added = addStatement(*this, std::move(operation));
  added.result->definition = &added;
  return added.result;
}

Variable* Block::select(Variable* result, const Atom& record, std::uint32_t index,
                        const Shape* shape) {
  return add(
      {.result = result, .op = Op::Field, .operands = {record}, .number = index, .shape = shape});
}

Functions& Block::addFunctions() {
  return addStatement(*this, Functions{});
}

Labels& Block::addLabels() {
  return addStatement(*this, Labels{});
}

void Block::prepend(Operation operation) {
  add(std::move(operation));
  std::rotate(statements.begin(), statements.end() - 1, statements.end());
}

std::size_t Switch::armFor(std::int64_t key) const {
  const auto arm = std::ranges::find(arms, std::optional(key), &Arm::key);
  return std::min(static_cast<std::size_t>(arm - arms.begin()), arms.size() - 1);
}

bool Function::accepts(std::span<const Atom> arguments, std::span<Variable* const> results) const {
  const auto repOf = [](const Variable* variable) { return variable->rep; };
  return std::ranges::equal(parameters, arguments, {}, repOf, &Atom::rep) &&
         std::ranges::equal(exit->parameters, results, {}, repOf, repOf);
}

Variable* Store::variable(Rep rep, const std::string* name) {
  const auto serial = static_cast<std::uint32_t>(variables_.size());
  return &variables_.emplace_back(Variable{.serial = serial, .rep = rep, .name = name});
}

std::vector<Variable*> Store::copiesOf(std::span<Variable* const> originals) {
  std::vector<Variable*> copies;
  copies.reserve(originals.size());
  for (const Variable* original : originals) {
    copies.push_back(copyOf(original));
  }
  return copies;
}

std::unique_ptr<Function> Store::function(Variable* self, std::span<Variable* const> results) {
  auto made = std::make_unique<Function>();
  made->self = self;
  made->exit = std::make_unique<Label>();
  made->exit->parameters.assign(results.begin(), results.end());
  self->function = made.get();
  return made;
}

std::unique_ptr<Function> Store::takeBody(Function& function) {
  auto taken = this->function(copyOf(function.self), function.exit->parameters);
  taken->name = function.name;
  taken->position = function.position;
  std::swap(taken->parameters, function.parameters);
  std::swap(taken->exit, function.exit);
  std::swap(taken->body, function.body);
  return taken;
}

const Position* Store::position(const Position& position) {
  return position.place.line == 0 ? position.inlinedAt : &positions_.emplace_back(position);
}

std::vector<Rep> repsOf(std::span<Variable* const> variables) {
  std::vector<Rep> reps;
  reps.reserve(variables.size());
  for (const Variable* variable : variables) {
    reps.push_back(variable->rep);
  }
  return reps;
}

bool fitsRegisters(std::span<const Rep> reps) {
  const auto reals = static_cast<std::size_t>(std::ranges::count_if(reps, code::isReal));
  return reals <= code::maxArguments && reps.size() - reals < code::maxArguments;
}

Label** labelIn(Exit& exit) {
  return std::visit(Overloaded{
                        [](Jump& jump) { return &jump.target; },
                        [](Call& call) { return &call.continuation; },
                        [](Handle& handle) { return &handle.handler; },
                        [](auto&) -> Label** { return nullptr; },
                    },
                    exit);
}

Label* loopEnteredBy(const Block& block) {
  const auto* entry = std::get_if<Jump>(&block.exit);
  const auto* loop =
      block.statements.empty() ? nullptr : std::get_if<Labels>(block.statements.back().get());
  const bool enters = entry != nullptr && loop != nullptr && loop->loop &&
                      loop->members.size() == 1 && loop->members[0].get() == entry->target;
  return enters ? entry->target : nullptr;
}

void forEachAtom(const Exit& exit, const std::function<void(const Atom&)>& visit) {
  std::visit(Overloaded{
                 [&](const Jump& jump) { std::ranges::for_each(jump.arguments, std::cref(visit)); },
                 [&](const Call& call) {
                   visit(call.callee);
                   std::ranges::for_each(call.arguments, std::cref(visit));
                 },
                 [&](const Switch& choice) { visit(choice.subject); },
                 [&](const Raise& raise) { visit(raise.exception); },
                 [](const Handle&) {},
             },
             exit);
}

void forEachBlock(Block& block, const std::function<void(Block&, unsigned)>& visit) {
  visitBlocks(block, 0, visit);
}

void forEachBlockWithin(Block& block, const std::function<void(Block&)>& visit) {
  forEachBlock(block, [&](Block& inner, unsigned) {
    visit(inner);
    for (auto& statement : inner.statements) {
      if (auto* group = std::get_if<Functions>(statement.get())) {
        for (auto& member : group->members) {
          forEachBlockWithin(member->body, visit);
        }
      }
    }
  });
}

void forEachGroup(Block& block, const std::function<void(Functions&)>& visit) {
  forEachBlock(block, [&](Block& inner, unsigned) {
    for (auto& statement : inner.statements) {
      if (auto* group = std::get_if<Functions>(statement.get())) {
        for (auto& member : group->members) {
          forEachGroup(member->body, visit);
        }
        visit(*group);
      }
    }
  });
}

}  // namespace paraml::ir
