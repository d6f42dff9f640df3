// Records that are built only to be taken apart: as arguments, as results, and at labels.
//
// Each pass only changes how the record is passed, and builds it again on the other side. The
// simplifier then finds that nothing needs it.

#include <algorithm>
#include <utility>

#include "lang/opt/inlining.hpp"
#include "lang/opt/passes.hpp"

namespace paraml::opt {
namespace {

using namespace ir;

constexpr std::size_t maxLabelFields = 12;

/// A record that a recursion only hands on is cheaper whole, unless it has this few fields in use.
constexpr std::size_t maxHandedOnFields = 3;

/// How a variable of a record type is taken apart.
struct Selections {
  const Shape* shape = nullptr;
  std::set<std::uint32_t> fields;
};

/// The jumps to a label.
struct Arrivals {
  std::vector<Block*> jumps;
  std::size_t entries = 0;  ///< How many of them, from the first, come from outside its body
};

/// What the passes need to know of one top-level function.
struct Survey {
  Map<const Variable*, Selections> selections;
  /// How often a parameter is passed in its own place, to its own function or label.
  Map<const Variable*, std::uint32_t> handedOn;
  Map<const Label*, Arrivals> arrivals;
  std::vector<Label*> labels;

  explicit Survey(Function& root) {
    Map<const Block*, const Label*> bodies;
    forEachBlockWithin(root.body, [&](Block& block) {
      if (const auto found = bodies.find(&block); found != bodies.end()) {
        Arrivals& to = arrivals[found->second];
        to.entries = to.jumps.size();
      }
      for (const auto& statement : block.statements) {
        if (const auto* operation = std::get_if<Operation>(statement.get())) {
          note(*operation);
        } else if (const auto* group = std::get_if<Labels>(statement.get())) {
          for (const auto& label : group->members) {
            labels.push_back(label.get());
            bodies[&label->body] = label.get();
          }
        }
      }
      if (const auto* jump = std::get_if<Jump>(&block.exit)) {
        arrivals[jump->target].jumps.push_back(&block);
        note(jump->target->parameters, jump->arguments);
      } else if (const auto* call = std::get_if<Call>(&block.exit)) {
        if (const Function* callee = call->callee.function()) {
          note(callee->parameters, call->arguments);
        }
      }
    });
  }

  void note(const Operation& operation) {
    if (operation.shape != nullptr) {
      Selections& of = selections[operation.operands[0].variable()];
      of.shape = operation.shape;
      of.fields.insert(operation.number);
    }
  }

  void note(const std::vector<Variable*>& parameters, const std::vector<Atom>& arguments) {
    for (std::size_t index = 0; index < std::min(parameters.size(), arguments.size()); ++index) {
      if (arguments[index].variable() == parameters[index]) {
        ++handedOn[parameters[index]];
      }
    }
  }

  std::uint32_t timesHandedOn(const Variable* parameter) const {
    const auto found = handedOn.find(parameter);
    return found != handedOn.end() ? found->second : 0;
  }

  /// The uses that need the record itself.
  std::uint32_t escapes(const Variable* parameter) const {
    return parameter->census.uses - parameter->census.selections - timesHandedOn(parameter);
  }

  const Selections* selectionsOf(const Variable* variable) const {
    const auto found = selections.find(variable);
    return found != selections.end() ? &found->second : nullptr;
  }
};

Shape shapeOf(const Operation& record) {
  Shape shape;
  for (const Atom& field : record.operands) {
    shape.push_back(field.rep());
  }
  return shape;
}

/// Splits the functions that `split` gives a worker for. Left whole are those that will be
/// inlined anyway, and those that nobody is known to call.
template <class Split>
bool splitFunctions(Function& root, const Split& split) {
  Map<const Variable*, bool> exported;
  forEachBlock(root.body, [&](Block& block, unsigned) {
    if (const auto* jump = std::get_if<Jump>(&block.exit);
        jump && jump->target == root.exit.get()) {
      for (const Atom& argument : jump->arguments) {
        exported[argument.variable()] = true;
      }
    }
  });
  bool changed = false;
  forEachGroup(root.body, [&](Functions& group) {
    const std::size_t count = group.members.size();
    for (std::size_t index = 0; index < count; ++index) {
      Function& function = *group.members[index];
      const bool called = function.self->census.calls > 0 || exported.contains(function.self);
      if (function.wrapper || !called || (!function.recursive && function.size <= smallSize)) {
        continue;
      }
      if (std::unique_ptr<Function> worker = split(function)) {
        function.wrapper = true;
        group.members.push_back(std::move(worker));
        changed = true;
      }
    }
  });
  return changed;
}

// Arguments

/// For each parameter, the fields to pass in its place, if any.
std::vector<const Selections*> planArguments(const Function& function, const Survey& survey) {
  std::vector<const Selections*> plan;
  std::vector<Rep> passed = repsOf(function.parameters);
  for (const Variable* parameter : function.parameters) {
    const Selections* selections = survey.selectionsOf(parameter);
    plan.push_back(nullptr);
    if (selections == nullptr || survey.escapes(parameter) > 0 ||
        (survey.timesHandedOn(parameter) > 0 && selections->fields.size() > maxHandedOnFields)) {
      continue;
    }
    std::vector<Rep> wider = passed;
    wider.erase(std::ranges::find(wider, parameter->rep));
    for (const std::uint32_t field : selections->fields) {
      wider.push_back((*selections->shape)[field]);
    }
    if (fitsRegisters(wider)) {
      passed = std::move(wider);
      plan.back() = selections;
    }
  }
  return plan;
}

std::unique_ptr<Function> splitArguments(Function& function, const Survey& survey, Store& store) {
  const std::vector<const Selections*> plan = planArguments(function, survey);
  if (std::ranges::count(plan, nullptr) == std::ssize(plan)) {
    return nullptr;
  }
  auto worker = store.takeBody(function);
  const std::vector<Variable*> originals = std::exchange(worker->parameters, {});
  function.parameters = store.copiesOf(originals);
  Call call{worker->self, {}, function.exit.get()};
  for (std::size_t index = 0; index < plan.size(); ++index) {
    if (plan[index] == nullptr) {
      worker->parameters.push_back(originals[index]);
      call.arguments.emplace_back(function.parameters[index]);
      continue;
    }
    const Shape* shape = plan[index]->shape;
    Operation rebuilt{.result = originals[index], .op = Op::Record};
    for (const Rep rep : *shape) {
      rebuilt.operands.push_back(Atom::immediate(rep, code::tagged(0)));
    }
    for (const std::uint32_t field : plan[index]->fields) {
      const Rep rep = (*shape)[field];
      rebuilt.operands[field] = worker->parameters.emplace_back(store.variable(rep));
      call.arguments.emplace_back(
          function.body.select(store.variable(rep), function.parameters[index], field, shape));
    }
    worker->body.prepend(std::move(rebuilt));
  }
  function.body.exit = std::move(call);
  return worker;
}

// Results

/// The blocks that return from `function`, if each gives a new tuple, and its only tail calls are
/// to itself.
std::optional<std::vector<Block*>> tupleReturns(Function& function, Shape& shape) {
  std::vector<Block*> returns;
  Map<const Operation*, bool> local;
  bool uniform = true;
  forEachBlock(function.body, [&](Block& block, unsigned) {
    for (const auto& statement : block.statements) {
      local[std::get_if<Operation>(statement.get())] = true;
    }
    const Label* exit = function.exit.get();
    if (const auto* jump = std::get_if<Jump>(&block.exit); jump && jump->target == exit) {
      const Operation* record = jump->arguments[0].madeBy(Op::Record);
      uniform = uniform && record != nullptr && local.contains(record) && record->number == 0 &&
                record->result->census.uses == 1 && (shape.empty() || shape == shapeOf(*record));
      shape = uniform ? shapeOf(*record) : shape;
      returns.push_back(&block);
    } else if (const auto* call = std::get_if<Call>(&block.exit);
               call && call->continuation == exit) {
      uniform = uniform && call->callee.function() == &function;
    } else if (const auto* handle = std::get_if<Handle>(&block.exit)) {
      uniform = uniform && handle->handler != exit;
    }
  });
  return uniform ? std::optional(std::move(returns)) : std::nullopt;
}

/// The wrapper's call is no tail call, but the worker makes none except to itself, so a chain of
/// tail calls gains one frame at most.
std::unique_ptr<Function> splitResults(Function& function, Store& store) {
  Shape shape;
  const auto returns =
      function.exit->parameters.size() == 1 ? tupleReturns(function, shape) : std::nullopt;
  if (!returns || shape.size() < 2 || !fitsRegisters(shape)) {
    return nullptr;
  }
  const Variable* self = function.self;
  for (Block* block : *returns) {
    std::vector<Atom>& results = std::get<Jump>(block->exit).arguments;
    results = results[0].madeBy(Op::Record)->operands;
  }
  auto worker = store.takeBody(function);
  forEachBlock(worker->body, [&](Block& block, unsigned) {
    auto* call = std::get_if<Call>(&block.exit);
    if (call != nullptr && call->continuation == worker->exit.get() &&
        call->callee.variable() == self) {
      call->callee = worker->self;
    }
  });
  worker->exit->parameters.clear();
  for (const Rep rep : shape) {
    worker->exit->parameters.push_back(store.variable(rep));
  }
  function.parameters = store.copiesOf(worker->parameters);
  Label& rebuild = *function.body.addLabels().members.emplace_back(std::make_unique<Label>());
  rebuild.parameters = store.copiesOf(worker->exit->parameters);
  Variable* tuple = rebuild.body.add({.result = store.variable(Rep::Word),
                                      .op = Op::Record,
                                      .operands = atomsOf(rebuild.parameters)});
  rebuild.body.exit = Jump{function.exit.get(), {tuple}};
  function.body.exit = Call{worker->self, atomsOf(function.parameters), &rebuild};
  return worker;
}

// Labels

/// What a label takes in place of one of its parameters. With an empty shape, nothing.
struct Replacement {
  Label* label = nullptr;
  std::size_t index = 0;
  Shape shape;
  std::uint32_t tag = 0;
  const Shape* recordType = nullptr;
};

std::optional<Replacement> planParameter(Label& label, std::size_t index, const Survey& survey) {
  const Variable* parameter = label.parameters[index];
  if (parameter->census.uses == survey.timesHandedOn(parameter)) {
    return Replacement{&label, index};
  }
  const Arrivals& arrivals = survey.arrivals.at(&label);
  const Operation* model = nullptr;
  bool allBuilt = true;
  bool builtEachTurn = arrivals.entries < arrivals.jumps.size();
  for (std::size_t jump = 0; jump < arrivals.jumps.size(); ++jump) {
    const Atom& argument = std::get<Jump>(arrivals.jumps[jump]->exit).arguments[index];
    const Operation* record = argument.madeBy(Op::Record);
    if (record != nullptr && model != nullptr &&
        (record->number != model->number || shapeOf(*record) != shapeOf(*model))) {
      return std::nullopt;
    }
    model = record != nullptr ? record : model;
    const bool built =
        argument.variable() == parameter ||
        (record != nullptr && record->result->census.epoch == parameter->census.epoch &&
         record->result->census.uses == 1);
    allBuilt = allBuilt && built;
    builtEachTurn = builtEachTurn && (built || jump < arrivals.entries);
  }
  if (model == nullptr || model->operands.size() > maxLabelFields) {
    return std::nullopt;
  }
  const Selections* selections = survey.selectionsOf(parameter);
  const Shape* recordType = selections != nullptr ? selections->shape : nullptr;
  const std::uint32_t escapes = survey.escapes(parameter);
  const bool cheapToRebuild = escapes <= 1 || survey.timesHandedOn(parameter) == 0;
  const bool pays = recordType != nullptr
                        ? escapes == 0 || ((allBuilt || builtEachTurn) && cheapToRebuild)
                        : allBuilt && (escapes == 0 || (model->number == 0 && cheapToRebuild));
  if (!pays || (recordType != nullptr && *recordType != shapeOf(*model))) {
    return std::nullopt;
  }
  return Replacement{&label, index, shapeOf(*model), model->number, recordType};
}

void replace(const Replacement& replacement, const Survey& survey, Store& store) {
  Label& label = *replacement.label;
  const auto offset = static_cast<std::ptrdiff_t>(replacement.index);
  Variable* parameter = label.parameters[replacement.index];
  for (Block* block : survey.arrivals.at(&label).jumps) {
    std::vector<Atom>& arguments = std::get<Jump>(block->exit).arguments;
    const Atom record = arguments[replacement.index];
    arguments.erase(arguments.begin() + offset);
    for (std::uint32_t field = 0; field < replacement.shape.size(); ++field) {
      arguments.emplace_back(block->select(store.variable(replacement.shape[field]), record, field,
                                           replacement.recordType));
    }
  }
  label.parameters.erase(label.parameters.begin() + offset);
  Operation rebuilt{.result = parameter, .op = Op::Record, .number = replacement.tag};
  for (const Rep rep : replacement.shape) {
    rebuilt.operands.emplace_back(label.parameters.emplace_back(store.variable(rep)));
  }
  if (!rebuilt.operands.empty()) {
    label.body.prepend(std::move(rebuilt));
  }
}

}  // namespace

bool flattenArguments(Function& function, Store& store) {
  std::optional<Survey> survey;
  return splitFunctions(function, [&](Function& member) {
    if (!survey) {
      survey.emplace(function);
    }
    return splitArguments(member, *survey, store);
  });
}

bool flattenResults(Function& function, Store& store) {
  return splitFunctions(function, [&](Function& member) { return splitResults(member, store); });
}

bool flattenLabels(Function& function, Store& store) {
  const Survey survey(function);
  std::vector<Replacement> replacements;
  for (Label* label : survey.labels) {
    if (survey.arrivals.at(label).jumps.size() != label->uses) {
      continue;
    }
    // From the last, so that a replacement leaves the places of those after it in the list alone.
    for (std::size_t index = label->parameters.size(); index-- > 0;) {
      if (auto replacement = planParameter(*label, index, survey)) {
        replacements.push_back(std::move(*replacement));
      }
    }
  }
  for (const Replacement& replacement : replacements) {
    replace(replacement, survey, store);
  }
  return !replacements.empty();
}

}  // namespace paraml::opt
