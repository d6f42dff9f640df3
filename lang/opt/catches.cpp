// A raise whose handler is in the same function becomes a jump to a copy of that handler, which
// can then be simplified for the one exception. A handler that nothing is left to reach goes.
//
// The jump notes no origin. So the handler may only look into the exception or pass it on, and
// where the copy passes it on, it raises it from the original place.

#include <algorithm>
#include <utility>

#include "lang/opt/passes.hpp"

namespace paraml::opt {
namespace {

using namespace ir;

/// In statements and blocks.
constexpr std::size_t maxCopiedSize = 24;

bool passesOn(const Block& block, const Variable* exception) {
  const auto* raise = std::get_if<Raise>(&block.exit);
  return raise != nullptr && raise->again && raise->exception.variable() == exception;
}

/// The handler of the Handle that ends `block`, if the same block binds it.
Label* ownHandler(const Block& block) {
  Label* handler = std::get<Handle>(block.exit).handler;
  const bool isOwn = std::ranges::any_of(block.statements, [&](const auto& statement) {
    const auto* labels = std::get_if<Labels>(statement.get());
    return labels != nullptr && !labels->loop &&
           std::ranges::count(labels->members, handler, &std::unique_ptr<Label>::get) > 0;
  });
  return isOwn ? handler : nullptr;
}

/// Each label that `handler` names, standing for itself, if it can be copied.
std::optional<Renaming> labelsIfCopiable(Label& handler) {
  const Variable* exception = handler.parameters[0];
  std::uint32_t harmlessUses = exception->census.selections;
  std::size_t size = 0;
  Renaming labels;
  forEachBlock(handler.body, [&](Block& block, unsigned) {
    ++size;
    for (const auto& statement : block.statements) {
      size += std::holds_alternative<Functions>(*statement) ? maxCopiedSize : 1;
    }
    harmlessUses += passesOn(block, exception) ? 1 : 0;
    if (Label** label = labelIn(block.exit)) {
      labels.emplace_back(*label, *label);
    }
  });
  const bool suits = size <= maxCopiedSize && harmlessUses == exception->census.uses;
  return suits ? std::optional(std::move(labels)) : std::nullopt;
}

/// How the body of a Handle can come to its handler.
struct Ways {
  std::vector<Block*> known;  ///< By raising an exception that it builds, with a constant stamp
  bool others = false;

  explicit Ways(Block& body) {
    forEachBlock(body, [&](Block& block, unsigned handlers) {
      if (handlers > 0) {
        return;
      }
      const auto* raise = std::get_if<Raise>(&block.exit);
      const Operation* built = raise != nullptr ? raise->exception.madeBy(Op::Record) : nullptr;
      if (built != nullptr && !raise->again && built->operands[0].isImmediate()) {
        known.push_back(&block);
      } else {
        others = others || raise != nullptr || std::holds_alternative<Call>(block.exit) ||
                 std::holds_alternative<Handle>(block.exit);
      }
      others = others || std::ranges::any_of(block.statements, mayRaise);
    });
  }

  /// An engine that runs out of memory may raise wherever it can stop, as in a loop.
  static bool mayRaise(const std::unique_ptr<Statement>& statement) {
    if (const auto* labels = std::get_if<Labels>(statement.get())) {
      return labels->loop;
    }
    const auto* operation = std::get_if<Operation>(statement.get());
    const Op op = operation != nullptr ? operation->op : Op::Move;
    return op == Op::Primitive || code::isNewSequence(op) ||
           code::effectOf(op) == code::Effect::Raises;
  }
};

/// The copy takes the exception's variable fields, and builds it again.
std::unique_ptr<Label> jumpToCopy(Block& raiser, const Label& handler, const Renaming& labels,
                                  Store& store) {
  const Raise raise = std::get<Raise>(raiser.exit);
  auto copy = std::make_unique<Label>();
  copyBody(handler, *copy, labels, store);
  Operation rebuilt = *raise.exception.madeBy(Op::Record);
  rebuilt.result = std::exchange(copy->parameters, {})[0];
  forEachBlock(copy->body, [&](Block& block, unsigned) {
    if (passesOn(block, rebuilt.result)) {
      block.exit = Raise{rebuilt.result, false, raise.position};
    }
  });

  Jump jump{copy.get(), {}};
  for (Atom& field : rebuilt.operands) {
    if (field.variable() != nullptr) {
      jump.arguments.push_back(field);
      field = copy->parameters.emplace_back(store.variable(field.rep()));
    }
  }
  copy->body.prepend(std::move(rebuilt));
  raiser.exit = std::move(jump);
  return copy;
}

bool catchIn(Block& block, Store& store) {
  auto& handle = std::get<Handle>(block.exit);
  Ways ways(*handle.body);
  Label* handler = ways.known.empty() || store.inlining.isLow() ? nullptr : ownHandler(block);
  const auto labels = handler != nullptr ? labelsIfCopiable(*handler) : std::nullopt;
  if (labels) {
    for (Block* raiser : std::exchange(ways.known, {})) {
      block.addLabels().members.push_back(jumpToCopy(*raiser, *handler, *labels, store));
      store.inlining.spent += maxCopiedSize;
    }
  }
  if (ways.others || !ways.known.empty()) {
    return labels.has_value();
  }
  const std::unique_ptr<Block> body = std::move(handle.body);
  std::ranges::move(body->statements, std::back_inserter(block.statements));
  block.exit = std::move(body->exit);
  return true;
}

}  // namespace

bool catchLocally(Function& function, Store& store) {
  std::vector<Block*> handles;
  forEachBlockWithin(function.body, [&](Block& block) {
    if (std::holds_alternative<Handle>(block.exit)) {
      handles.push_back(&block);
    }
  });
  // Inner ones first, since changing one may move the block that it holds.
  bool changed = false;
  for (auto block = handles.rbegin(); block != handles.rend(); ++block) {
    changed = catchIn(**block, store) || changed;
  }
  return changed;
}

}  // namespace paraml::opt
