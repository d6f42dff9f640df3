#include "lang/emit/loop_inputs.hpp"

#include <algorithm>

namespace paraml::emit {
namespace {

using namespace ir;

/// A loop's body holds all that follows it too, so the walk is cut short.
constexpr unsigned maxBlocks = 200;

class Turns {
 public:
  explicit Turns(const Labels& loop) {
    for (const auto& head : loop.members) {
      repeating_[head.get()] = true;
    }
    for (const auto& head : loop.members) {
      repeats(head->body);
    }
  }

  std::vector<Variable*> inputs() const { return isTight_ ? inputs_ : std::vector<Variable*>(); }

 private:
  /// Whether `block` can lead to another turn.
  bool repeats(const Block& block) {
    if (++blocks_ > maxBlocks) {
      return false;
    }
    bool isPlain = !std::holds_alternative<Call>(block.exit);
    for (const auto& statement : block.statements) {
      isPlain = visit(*statement) && isPlain;
    }
    if (!repeats(block.exit)) {
      return false;
    }
    isTight_ = isTight_ && isPlain;
    const auto note = [&](const Atom& atom) {
      if (atom.variable() != nullptr && atom.function() == nullptr) {
        inputs_.push_back(atom.variable());
      }
    };
    for (const auto& statement : block.statements) {
      if (const auto* operation = std::get_if<Operation>(statement.get())) {
        std::ranges::for_each(operation->operands, note);
      }
    }
    forEachAtom(block.exit, note);
    return true;
  }

  /// Whether a tight loop may hold the statement.
  bool visit(const Statement& statement) {
    if (const auto* labels = std::get_if<Labels>(&statement)) {
      for (auto label = labels->members.rbegin(); label != labels->members.rend(); ++label) {
        const bool leadsRound = repeats((*label)->body);
        repeating_[label->get()] = leadsRound;
      }
      return !labels->loop;
    }
    const auto* operation = std::get_if<Operation>(&statement);
    return operation == nullptr || operation->op != Op::Primitive;
  }

  bool repeats(const Exit& exit) {
    if (const auto* choice = std::get_if<Switch>(&exit)) {
      const auto armRepeats = [&](const Arm& arm) { return repeats(*arm.body); };
      return std::ranges::count_if(choice->arms, armRepeats) > 0;
    }
    if (const auto* handle = std::get_if<Handle>(&exit)) {
      return repeats(*handle->body);
    }
    if (const auto* call = std::get_if<Call>(&exit)) {
      return repeating_[call->continuation];
    }
    const auto* jump = std::get_if<Jump>(&exit);
    return jump != nullptr && repeating_[jump->target];
  }

  Map<const Label*, bool> repeating_;
  std::vector<Variable*> inputs_;
  unsigned blocks_ = 0;
  bool isTight_ = true;
};

}  // namespace

std::vector<Variable*> inputsOfTightLoop(const Labels& loop) {
  return Turns(loop).inputs();
}

}  // namespace paraml::emit
