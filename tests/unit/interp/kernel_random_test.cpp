// Random kernels, on every target, against a reading of them one point at a time.
#include <catch2/catch.hpp>
#include <cstdlib>

#include "tests/unit/interp/kernel_model.hpp"

namespace paraml::interp::kernel::test {
namespace {

class RandomKernel {
 public:
  explicit RandomKernel(std::uint64_t seed) : random_(seed) {
    const std::size_t rank = 1 + below(3);
    for (std::size_t axis = 1; axis < rank; ++axis) {
      extents_.push_back(1 + below(below(4) == 0 ? 14 : 3));
    }
    extents_.push_back(1 + below(below(3) == 0 ? 4 : rank == 1 ? 700 : 80));
    // Few kinds make for narrow lanes.
    widest_ = std::array{1, 1, 4, 8, 8}[below(5)];
    for (const Kind kind : kinds) {
      add({.op = Op::Constant,
           .kind = kind,
           .bits = widest_ == 1 ? 1 : randomValue(kind, random_)});
      addLoad(widthOf(kind) <= widest_ ? kind : Kind::Bool);
    }
    addValues(below(below(8) == 0 ? 150 : 25));
    if (below(3) == 0) {
      addLoop();
      addValues(below(6));
    }
    for (std::size_t count = 1 + below(below(8) == 0 ? 40 : 4); count > 0; --count) {
      addStore();
    }
    kernel_ = builder_.finish().kernel;
  }

  Outcome runOn(Target target) { return run(target, kernel_, extents_, arrays_, below(2) == 0); }

  Outcome model() {
    outcome_.arrays = arrays_;
    std::int64_t points = 1;
    for (const std::int64_t extent : extents_) {
      points *= extent;
    }
    for (point_ = 0; point_ < points; ++point_) {
      evaluate(0, carried_.empty() ? nodes_.size() : loopStart_, 0);
      if (!carried_.empty()) {
        evaluateLoop();
      }
    }
    return outcome_;
  }

 private:
  struct Node {
    Op op;
    Kind kind = Kind::Bool;
    std::vector<std::size_t> operands{};
    std::size_t item = 0;  ///< A view or a site
    Bits bits = 0;
    ValueId id = 0;
  };

  std::size_t below(std::size_t limit) { return random_() % limit; }

  Kind someKind() {
    const Kind kind = kinds[below(kinds.size())];
    const bool isAllowed = widthOf(kind) <= widest_ || (widest_ == 1 && isInteger(kind));
    return isAllowed ? kind : someKind();
  }

  std::size_t pick(Kind kind) {
    const std::vector<std::size_t>& pool = pools_[static_cast<int>(kind)];
    return pool[pool.size() - 1 - below(below(2) == 0 ? pool.size() : (pool.size() + 3) / 4)];
  }

  std::vector<ValueId> idsOf(const std::vector<std::size_t>& nodes) const {
    std::vector<ValueId> ids;
    for (const std::size_t node : nodes) {
      ids.push_back(nodes_[node].id);
    }
    return ids;
  }

  std::size_t add(Node node) {
    const std::vector<ValueId> ids = idsOf(node.operands);
    // clang-format off
    switch (node.op) {
      case Op::Constant: node.id = builder_.constant(node.kind, node.bits); break;
      case Op::Load:     node.id = builder_.load(node.kind, node.item); break;
      case Op::Ramp:     node.id = builder_.ramp(node.item); break;
      case Op::Gather:   node.id = builder_.gather(node.kind, node.item, ids[0]); break;
      case Op::Store:    builder_.store(node.item, ids[0]); break;
      case Op::Check:    builder_.check(node.item, ids[0]); break;
      case Op::Flag:     builder_.flag(ids[0]); break;
      case Op::Carried:
      case Op::Result:   break;
      default:           node.id = builder_.apply(node.op, ids); break;
    }
    // clang-format on
    if (node.op < Op::Store || node.op >= Op::Carried) {
      node.kind = builder_.kind(node.id);
      pools_[static_cast<int>(node.kind)].push_back(nodes_.size());
    }
    nodes_.push_back(node);
    return nodes_.size() - 1;
  }

  std::size_t addView(Kind kind, bool isStored) {
    Array array{kind, {}, 0, std::vector<std::int64_t>(extents_.size())};
    const bool isOdd = below(4) == 0;
    std::int64_t span = isOdd ? 1 + below(3) : 1;
    std::int64_t last = 0;
    for (std::size_t axis = extents_.size(); axis-- > 0;) {
      const std::int64_t reach = span * (extents_[axis] - 1);
      if (isStored || !isOdd || below(2) == 0) {
        const bool descends = isOdd && below(3) == 0;
        array.strides[axis] = descends ? -span : span;
        array.offset += descends ? reach : 0;
        last += reach;
      }
      span = span * extents_[axis] + (below(3) == 0 ? below(3) : 0);
    }
    for (; last >= 0; --last) {
      array.elements.push_back(randomValue(kind, random_));
    }
    arrays_.push_back(array);
    if (isStored) {
      writable_.push_back(arrays_.size() - 1);
    }
    return arrays_.size() - 1;
  }

  void addLoad(Kind kind) { add({Op::Load, kind, {}, addView(kind, below(2) == 0)}); }

  void addOperator(Kind kind) {
    const auto op = static_cast<Op>(below(static_cast<std::size_t>(Op::MultiplyHigh)));
    Node node{op};
    for (const Kind operand : operandKinds(op, kind)) {
      node.operands.push_back(pick(operand));
    }
    const bool isWide = op == Op::ToReal || (op == Op::ToInt && widest_ == 4) ||
                        (op == Op::ToReal32 && widest_ == 1);
    if (node.operands.empty() || (isWide && widest_ < 8) || (isElementary(op) && below(8) != 0)) {
      addOperator(kind);
    } else {
      add(node);
    }
  }

  void addValues(std::size_t count) {
    for (; count > 0; --count) {
      const Kind kind = someKind();
      const std::size_t choice = below(40);
      if (choice < 4) {
        const Bits bits = widest_ == 1 && isInteger(kind) ? bitsOf(kind, below(12) - 4)
                                                          : randomValue(kind, random_);
        add({.op = Op::Constant, .kind = kind, .bits = bits});
      } else if (choice < 7) {
        addLoad(widthOf(kind) <= widest_ ? kind : Kind::Bool);
      } else if (choice < 9 && widest_ == 8) {
        const std::size_t index = pick(below(2) == 0 ? Kind::Int : Kind::Int32);
        add(choice == 7 ? Node{Op::Ramp, kind, {}, addView(Kind::Bool, false)}
                        : Node{Op::Gather, kind, {index}, addView(kind, false)});
      } else if (choice < 11) {
        addEffect(choice == 9 ? Op::Check : Op::Flag);
      } else if (choice < 15 && isInteger(kind)) {
        add({conversionTo(kind), kind, {pick(Kind::Bool)}});
      } else {
        addOperator(kind);
      }
    }
  }

  void addEffect(Op op) {
    std::size_t rare = goesOn_.value_or(pick(Kind::Bool));
    for (std::size_t count = below(8); count > 0; --count) {
      rare = add({Op::And, Kind::Bool, {rare, pick(Kind::Bool)}});
    }
    add({op, Kind::Bool, {rare}, below(3)});
  }

  void addLoop() {
    std::vector<std::size_t> start{pick(Kind::Bool)};
    for (std::size_t count = below(5); count > 0; --count) {
      start.push_back(pick(someKind()));
    }
    turns_ = below(6);
    const std::vector<ValueId> ids = builder_.beginLoop(turns_, idsOf(start));
    const auto pools = pools_;
    for (std::size_t index = 0; index < start.size(); ++index) {
      carried_.push_back(add({.op = Op::Carried, .operands = {start[index]}, .id = ids[index]}));
    }
    loopStart_ = nodes_.size();
    goesOn_ = carried_[0];
    addValues(below(20));
    for (const std::size_t value : carried_) {
      next_.push_back(add({Op::Select, {}, {carried_[0], pick(nodes_[value].kind), value}}));
    }
    loopEnd_ = nodes_.size();
    goesOn_.reset();
    pools_ = pools;
    const std::vector<ValueId> results = builder_.endLoop(idsOf(next_));
    for (std::size_t index = 0; index < start.size(); ++index) {
      add({.op = Op::Result, .operands = {carried_[index]}, .id = results[index]});
    }
  }

  void addStore() {
    Kind kind = someKind();
    std::size_t value = pick(kind);
    if (widthOf(kind) > widest_) {
      value = add({Op::Less, kind, {value, pick(kind)}});
      kind = Kind::Bool;
    }
    const std::size_t inPlace = writable_.empty() ? 0 : writable_[below(writable_.size())];
    const bool fits = !writable_.empty() && arrays_[inPlace].kind == kind;
    add({Op::Store, kind, {value}, fits ? inPlace : addView(kind, true)});
  }

  std::int64_t positionIn(const Array& array) const {
    std::int64_t position = array.offset;
    std::int64_t rest = point_;
    for (std::size_t axis = extents_.size(); axis-- > 0; rest /= extents_[axis]) {
      position += rest % extents_[axis] * array.strides[axis];
    }
    return position;
  }

  Bits valueOf(const Node& node, std::int64_t turn) {
    std::array<Bits, 3> operands{};
    std::ranges::transform(node.operands, operands.begin(),
                           [&](std::size_t operand) { return nodes_[operand].bits; });
    const Kind kind = node.operands.empty() ? node.kind : nodes_[node.operands.back()].kind;
    if (isOperator(node.op)) {
      return expected(node.op, kind, {operands.data(), node.operands.size()});
    }
    const Bits position = usesView(node.op) ? positionIn(arrays_[node.item]) : 0;
    const Fault fault{turn, static_cast<std::int64_t>(node.item), point_};
    switch (node.op) {
      case Op::Constant:
        return node.bits;
      case Op::Ramp:
        return position;
      case Op::Load:
      case Op::Gather: {
        const std::vector<Bits>& elements = arrays_[node.item].elements;
        const Bits at =
            position + (node.op == Op::Load ? 0 : expected(Op::ToInt, kind, {operands.data(), 1}));
        return at < elements.size() ? elements[at] : 0;
      }
      case Op::Store:
        return outcome_.arrays[node.item].elements[position] = operands[0];
      case Op::Check:
        if (operands[0] != 0) {
          outcome_.fault = std::min(outcome_.fault.value_or(fault), fault);
        }
        return 0;
      case Op::Flag:
        outcome_.flagged = outcome_.flagged || operands[0] != 0;
        return 0;
      default:
        return operands[0];
    }
  }

  void evaluate(std::size_t first, std::size_t end, std::int64_t turn) {
    for (; first < end; ++first) {
      nodes_[first].bits = valueOf(nodes_[first], turn);
    }
  }

  void evaluateLoop() {
    for (std::int64_t turn = 1; turn <= turns_ && nodes_[carried_[0]].bits != 0; ++turn) {
      evaluate(loopStart_, loopEnd_, turn);
      for (std::size_t index = 0; index < carried_.size(); ++index) {
        nodes_[carried_[index]].bits = nodes_[next_[index]].bits;
      }
    }
    evaluate(loopEnd_, nodes_.size(), turns_ + 1);
  }

  Random random_;
  unsigned widest_ = 8;
  Builder builder_;
  std::string kernel_;
  std::vector<std::int64_t> extents_;
  std::vector<Array> arrays_;
  std::vector<std::size_t> writable_;
  std::vector<Node> nodes_;
  std::array<std::vector<std::size_t>, kinds.size()> pools_;

  std::vector<std::size_t> carried_;
  std::vector<std::size_t> next_;
  std::optional<std::size_t> goesOn_;
  std::size_t loopStart_ = 0;
  std::size_t loopEnd_ = 0;
  std::int64_t turns_ = 0;

  std::int64_t point_ = 0;
  Outcome outcome_;
};

TEST_CASE("random kernels mean the same on every target", "[kernel]") {
  const char* wanted = std::getenv("KERNEL_SEEDS");
  const std::uint64_t seeds = wanted == nullptr ? 1000 : std::stoull(wanted);
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    RandomKernel kernel(seed);
    const Outcome portable = kernel.runOn(Target::Portable);
    const Outcome model = kernel.model();
    REQUIRE(!portable.isRefused);
    REQUIRE((portable.fault == model.fault));
    REQUIRE(portable.flagged == model.flagged);
    for (std::size_t view = 0; view < model.arrays.size(); ++view) {
      const auto same = [&](Bits x, Bits y) { return agree(model.arrays[view].kind, x, y); };
      REQUIRE(
          std::ranges::equal(portable.arrays[view].elements, model.arrays[view].elements, same));
    }
    for (const Target target : availableTargets()) {
      CAPTURE(target);
      REQUIRE((kernel.runOn(target) == portable));
    }
  }
}

}  // namespace
}  // namespace paraml::interp::kernel::test
