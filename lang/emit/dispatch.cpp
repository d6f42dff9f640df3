#include "lang/emit/dispatch.hpp"

#include <algorithm>
#include <span>

namespace paraml::emit {
namespace {

using code::BlockIndex;
using code::Op;
using code::Operand;
using code::Rep;

/// Up to this many keys are tested one by one.
constexpr std::size_t maxChain = 3;

/// A table may have this many entries for each key.
constexpr std::uint64_t maxSparseness = 8;

struct Case {
  std::int64_t key = 0;
  BlockIndex target = 0;
};

/// The keys that are possible, inclusive.
struct Range {
  std::int64_t low = 0;
  std::int64_t high = 0;

  std::uint64_t size() const { return static_cast<std::uint64_t>(high - low) + 1; }
};

class Dispatcher {
 public:
  Dispatcher(FunctionBuilder& code, BlockIndex otherwise) : code_(code), otherwise_(otherwise) {}

  /// `cases` are sorted, and within `range`.
  void onKey(const Operand& key, std::span<const Case> cases, Range range) {
    // Three possible keys take one comparison as a table, and two as a chain.
    if (cases.size() <= maxChain && (range.size() != 3 || cases.size() < 2)) {
      chain(key, cases, cases.size() == range.size());
    } else if (Range{cases.front().key, cases.back().key}.size() <= maxSparseness * cases.size()) {
      table(key, cases, range);
    } else {
      const std::size_t half = cases.size() / 2;
      const std::int64_t pivot = cases[half].key;
      const BlockIndex below = code_.newBlock();
      const BlockIndex above = code_.newBlock();
      code_.branch(Op::Less, {key, integer(pivot)}, below, above);
      code_.enter(below);
      onKey(key, cases.first(half), {range.low, pivot - 1});
      code_.enter(above);
      onKey(key, cases.subspan(half), {pivot, range.high});
    }
  }

  void onTag(const Operand& record, std::span<const Case> cases, Range range) {
    const bool needed = !cases.empty() && range.size() > 1;
    onKey(needed ? code_.compute(Rep::Word, {.op = Op::TagOf, .operands = {record}}) : record,
          cases, range);
  }

 private:
  void chain(const Operand& key, std::span<const Case> cases, bool complete) {
    for (const Case& option : cases.first(cases.size() - (complete ? 1 : 0))) {
      const BlockIndex next = code_.newBlock();
      code_.branch(Op::Equal, {key, integer(option.key)}, option.target, next);
      code_.enter(next);
    }
    code_.jump(complete ? cases.back().target : otherwise_);
  }

  void table(Operand key, std::span<const Case> cases, Range range) {
    // A table from 0 over all that is possible needs neither a subtraction nor a test.
    const Range whole{0, range.high};
    const bool direct = range.low >= 0 && whole.size() <= maxSparseness * cases.size();
    const Range covered = direct ? whole : Range{cases.front().key, cases.back().key};
    if (covered.low != 0) {
      key = code_.compute(Rep::Word, {.op = Op::SubWord, .operands = {key, integer(covered.low)}});
    }
    if (!direct) {
      const BlockIndex inside = code_.newBlock();
      code_.branch(Op::BelowEqual, {key, integer(covered.high - covered.low)}, inside, otherwise_);
      code_.enter(inside);
    }
    std::vector<BlockIndex> targets(covered.size(), otherwise_);
    for (const Case& option : cases) {
      targets[static_cast<std::size_t>(option.key - covered.low)] = option.target;
    }
    if (direct) {
      // Keys that cannot occur go the way of their neighbour, and so need no comparison.
      std::fill_n(targets.begin(), range.low, targets[static_cast<std::size_t>(range.low)]);
    }
    code_.add({.op = Op::Switch, .operands = {key}, .targets = std::move(targets)});
  }

  FunctionBuilder& code_;
  BlockIndex otherwise_;
};

}  // namespace

void dispatch(FunctionBuilder& code, const ir::Switch& choice, const Operand& subject,
              const std::vector<BlockIndex>& arms) {
  std::vector<Case> cases;
  for (std::size_t index = 0; index < arms.size(); ++index) {
    if (const auto key = choice.arms[index].key) {
      cases.push_back({*key, arms[index]});
    }
  }
  std::ranges::sort(cases, {}, &Case::key);
  Dispatcher dispatcher(code, arms.back());
  const std::int64_t constants = choice.constants;
  const Range boxed{constants, constants + choice.boxed - 1};
  if (choice.constants == 0 && choice.boxed == 0) {
    constexpr std::int64_t limit = std::int64_t{1} << 62;
    dispatcher.onKey(subject, cases, {-limit, limit - 1});
  } else if (choice.boxed == 0) {
    dispatcher.onKey(subject, cases, {0, constants - 1});
  } else if (choice.constants == 0) {
    dispatcher.onTag(subject, cases, boxed);
  } else {
    const auto firstBoxed = std::ranges::lower_bound(cases, constants, {}, &Case::key);
    const BlockIndex immediate = code.newBlock();
    const BlockIndex record = code.newBlock();
    code.branch(Op::IsImmediate, {subject}, immediate, record);
    code.enter(immediate);
    dispatcher.onKey(subject, {cases.begin(), firstBoxed}, {0, constants - 1});
    code.enter(record);
    dispatcher.onTag(subject, {firstBoxed, cases.end()}, boxed);
  }
}

}  // namespace paraml::emit
