#include "lang/emit/function.hpp"

#include <algorithm>
#include <utility>

#include "lang/emit/dispatch.hpp"
#include "lang/emit/loop_inputs.hpp"

namespace paraml::emit {
namespace {

using code::BlockIndex;
using code::Op;
using code::Operand;

/// The refs that can live in a register: those that are only read and written, by the function
/// that makes them. A handler sees registers as they were when it was pushed, so none may be
/// written under a handler that it was made outside.
ir::Map<const ir::Variable*, bool> findLocalRefs(ir::Function& function) {
  struct Candidate {
    unsigned handlers = 0;
    std::uint32_t otherUses = 0;
  };
  ir::Map<const ir::Variable*, Candidate> candidates;
  ir::Map<const ir::Variable*, bool> local;
  ir::forEachBlock(function.body, [&](ir::Block& block, unsigned handlers) {
    for (const auto& statement : block.statements) {
      const auto* operation = std::get_if<ir::Operation>(statement.get());
      const Op op = operation != nullptr ? operation->op : Op::Move;
      if (op == Op::NewRef) {
        candidates[operation->result] = {handlers, operation->result->census.uses};
      } else if (op == Op::GetRef || op == Op::SetRef) {
        const auto found = candidates.find(operation->operands[0].variable());
        if (found != candidates.end() && (op == Op::GetRef || found->second.handlers == handlers) &&
            --found->second.otherUses == 0) {
          local[found->first] = true;
        }
      }
    }
  });
  return local;
}

/// Where a label is in the bytecode.
struct Destination {
  BlockIndex block = 0;
  std::vector<Operand> parameters;
  unsigned handlers = 0;
  bool loop = false;
  bool written = false;
};

class FunctionWriter {
 public:
  FunctionWriter(ir::Function& function, Linkage& linkage)
      : function_(function),
        linkage_(linkage),
        frame_(linkage),
        code_(frame_.code()),
        localRefs_(findLocalRefs(function)),
        mayRecur_(function.recursive) {}

  code::Function write(const std::vector<ir::Variable*>& captured) {
    const Routine routine = linkage_.routines.at(function_.self);
    if (routine.takesClosure) {
      const Operand closure = code_.parameter(code::Rep::Word);
      frame_.setClosure(closure, captured);
      if (routine.leader != nullptr) {
        frame_.bind(routine.leader, closure);
      }
    }
    for (const ir::Variable* parameter : function_.parameters) {
      frame_.bind(parameter, code_.parameter(parameter->rep));
    }
    write(function_.body);
    return code_.finish(mayRecur_);
  }

 private:
  void write(const ir::Block& block) {
    const ir::Operation* test = fusedTest(block);
    const std::size_t mark = frame_.mark();
    std::vector<std::pair<const ir::Labels*, std::size_t>> bound;
    for (const auto& statement : block.statements) {
      if (const auto* operation = std::get_if<ir::Operation>(statement.get())) {
        if (operation != test) {
          write(*operation);
        }
      } else if (const auto* group = std::get_if<ir::Functions>(statement.get())) {
        frame_.define(*group);
      } else {
        const auto& labels = std::get<ir::Labels>(*statement);
        declare(labels);
        bound.emplace_back(&labels, frame_.mark());
      }
    }
    if (test != nullptr) {
      write(std::get<ir::Switch>(block.exit), test);
    } else {
      std::visit([&](const auto& exit) { write(exit); }, block.exit);
    }
    for (auto it = bound.rbegin(); it != bound.rend(); ++it) {
      frame_.forget(it->second);
      for (const auto& label : it->first->members) {
        if (!std::exchange(destinations_.at(label.get()).written, true)) {
          code_.enter(destinations_.at(label.get()).block);
          write(*label);
        }
      }
    }
    frame_.forget(mark);
  }

  void write(const ir::Label& label) {
    const bool outer = std::exchange(inLabel_, true);
    write(label.body);
    inLabel_ = outer;
  }

  /// The test that only the switch at the end of `block` uses.
  static const ir::Operation* fusedTest(const ir::Block& block) {
    const auto* choice = std::get_if<ir::Switch>(&block.exit);
    const ir::Variable* subject = choice != nullptr ? choice->subject.variable() : nullptr;
    const ir::Operation* test = subject != nullptr ? subject->definition : nullptr;
    if (test == nullptr || !code::isTest(test->op) || subject->census.uses != 1) {
      return nullptr;
    }
    const auto isTest = [&](const auto& each) {
      return std::get_if<ir::Operation>(each.get()) == test;
    };
    return std::ranges::any_of(block.statements, isTest) ? test : nullptr;
  }

  void write(const ir::Operation& operation) {
    const bool accesses = operation.op == Op::GetRef || operation.op == Op::SetRef;
    const ir::Variable* ref = accesses ? operation.operands[0].variable() : operation.result;
    if (!localRefs_.contains(ref)) {
      frame_.compute(operation);
      return;
    }
    // The ref's variable stands for the register that holds its contents.
    const Operand value = frame_.read(operation.operands.back());
    if (operation.op == Op::SetRef) {
      code_.add({.op = Op::Move,
                 .results = registersOf({frame_.read(operation.operands[0])}),
                 .operands = {value}});
      if (operation.result->census.uses > 0) {
        frame_.bind(operation.result, integer(0));
      }
    } else {
      frame_.bind(operation.result,
                  code_.compute(value.rep, {.op = Op::Move, .operands = {value}}));
    }
  }

  void declare(const ir::Labels& labels) {
    // What is needed after a call is loaded now, or the closure would keep all its other fields
    // alive meanwhile. A recursive function needs its closure anyway.
    if (!function_.recursive && !inLabel_ && frame_.hasClosureFields()) {
      for (ir::Variable* variable : linkage_.freeVariables.of(labels)) {
        frame_.preload(variable);
      }
    } else if (labels.loop && function_.recursive && frame_.hasClosureFields()) {
      for (ir::Variable* variable : inputsOfTightLoop(labels)) {
        frame_.preload(variable);
      }
    }
    for (const auto& label : labels.members) {
      Destination destination{
          .block = code_.newBlock(), .handlers = handlers_, .loop = labels.loop};
      for (const ir::Variable* parameter : label->parameters) {
        frame_.bind(parameter,
                    destination.parameters.emplace_back(code_.newRegister(parameter->rep)));
      }
      destinations_[label.get()] = std::move(destination);
    }
  }

  void goTo(const ir::Label* label, std::vector<Operand> arguments) {
    const Destination* destination =
        label == function_.exit.get() ? nullptr : &destinations_.at(label);
    for (unsigned count = destination != nullptr ? destination->handlers : 0; count < handlers_;
         ++count) {
      code_.add({.op = Op::PopHandler});
    }
    if (destination == nullptr) {
      code_.add({.op = Op::Return, .operands = std::move(arguments)});
    } else {
      code_.add({.op = Op::Jump,
                 .results = registersOf(destination->parameters),
                 .operands = std::move(arguments),
                 .targets = {destination->block}});
    }
  }

  void write(const ir::Jump& jump) { goTo(jump.target, frame_.read(jump.arguments)); }

  void write(const ir::Call& call) {
    const ir::Label* next = call.continuation;
    code::Instruction instruction = frame_.call(call, next->parameters);
    const bool known = instruction.op == Op::Call;
    mayRecur_ = mayRecur_ || !known;
    const bool returns = next == function_.exit.get();
    if (returns && handlers_ == 0) {
      instruction.op = known ? Op::TailCall : Op::TailCallClosure;
      code_.add(std::move(instruction));
      return;
    }
    if (!returns && next->uses == 1 && !destinations_.at(next).loop &&
        destinations_.at(next).handlers == handlers_) {
      instruction.results = registersOf(destinations_.at(next).parameters);
      code_.add(std::move(instruction));
      destinations_.at(next).written = true;
      write(*next);
      return;
    }
    std::vector<Operand> results;
    results.reserve(next->parameters.size());
    for (const ir::Variable* parameter : next->parameters) {
      results.push_back(code_.newRegister(parameter->rep));
    }
    instruction.results = registersOf(results);
    code_.add(std::move(instruction));
    goTo(next, std::move(results));
  }

  void write(const ir::Switch& choice, const ir::Operation* test = nullptr) {
    std::vector<BlockIndex> arms(choice.arms.size());
    std::ranges::generate(arms, [&] { return code_.newBlock(); });
    if (test != nullptr) {
      code_.branch(test->op, frame_.read(test->operands), arms[choice.armFor(1)],
                   arms[choice.armFor(0)]);
    } else {
      dispatch(code_, choice, frame_.read(choice.subject), arms);
    }
    for (std::size_t index = 0; index < arms.size(); ++index) {
      code_.enter(arms[index]);
      write(*choice.arms[index].body);
    }
  }

  void write(const ir::Raise& raise) {
    code_.add({.op = raise.again ? Op::Reraise : Op::Raise,
               .position = linkage_.units.position(raise.position),
               .operands = {frame_.read(raise.exception)}});
  }

  void write(const ir::Handle& handle) {
    const BlockIndex landing = code_.newBlock();
    const Operand exception =
        code_.compute(code::Rep::Word, {.op = Op::PushHandler, .targets = {landing}});
    ++handlers_;
    write(*handle.body);
    --handlers_;
    code_.enter(landing);
    goTo(handle.handler, {exception});
  }

  ir::Function& function_;
  Linkage& linkage_;
  Frame frame_;
  FunctionBuilder& code_;
  const ir::Map<const ir::Variable*, bool> localRefs_;
  ir::Map<const ir::Label*, Destination> destinations_;
  unsigned handlers_ = 0;
  bool inLabel_ = false;  ///< So all that is needed from the closure has been loaded
  /// Every cycle of calls passes through a recursive group or a call of a closure.
  bool mayRecur_;
};

}  // namespace

code::Function writeFunction(ir::Function& function, const std::vector<ir::Variable*>& captured,
                             Linkage& linkage) {
  code::Function written = FunctionWriter(function, linkage).write(captured);
  describe(written, function, linkage.units);
  return written;
}

void describe(code::Function& written, const ir::Function& function, UnitBuilder& units) {
  written.name = function.name != nullptr && !function.name->empty() ? *function.name : "fn";
  written.position = units.position(function.position);
}

}  // namespace paraml::emit
