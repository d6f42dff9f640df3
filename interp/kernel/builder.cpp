#include "interp/kernel/builder.hpp"

#include <bit>

#include "interp/kernel/operators.hpp"

namespace paraml::interp::kernel {

std::size_t Builder::KeyHash::operator()(const Key& key) const {
  constexpr std::uint64_t mixer = 0x9E3779B97F4A7C15;
  const Instruction& instruction = key.instruction;
  std::uint64_t hash = (key.literal ^ instruction.item) * mixer;
  hash += static_cast<unsigned>(instruction.op) * 8 + static_cast<unsigned>(instruction.kind);
  for (const ValueId operand : instruction.operands) {
    hash = std::rotl(hash * mixer, 23) + operand;
  }
  return hash;
}

void Builder::require(bool condition, const char* complaint) {
  if (!condition) {
    throw std::logic_error(complaint);
  }
}

void Builder::requireVisible(Operands operands) const {
  for (const ValueId value : operands) {
    require(value < nodes_.size(), "a value of another builder");
    require(nodes_[value].section != Section::Turn || section_ == Section::Turn,
            "a value of the loop's turn is used after the loop");
  }
}

ValueId Builder::add(const Key& key, Range range, Section section) {
  nodes_.push_back({key, range, section});
  return nodes_.size() - 1;
}

ValueId Builder::share(const Key& key, Range range) {
  const auto [entry, isNew] = shared_.try_emplace(key, nodes_.size());
  if (isNew) {
    const bool varies = std::ranges::any_of(key.instruction.used(), [&](ValueId value) {
      return nodes_[value].section == Section::Turn;
    });
    add(key, range, section_ == Section::Turn && !varies ? Section::Ahead : section_);
  }
  return entry->second;
}

ValueId Builder::constant(Kind kind, std::uint64_t bits) {
  auto n = static_cast<std::int64_t>(bits);
  if (kind == Kind::Bool) {
    bits = n = bits != 0 ? 1 : 0;
  } else if (widthOf(kind) == 4) {
    bits = static_cast<std::uint32_t>(bits);
    n = static_cast<std::int32_t>(bits);
  }
  return share({{.op = Op::Constant, .kind = kind}, bits}, {n, n});
}

ValueId Builder::real(Kind kind, double x) {
  return kind == Kind::Real ? constant(kind, std::bit_cast<std::uint64_t>(x))
                            : constant(kind, std::bit_cast<std::uint32_t>(static_cast<float>(x)));
}

ValueId Builder::load(Kind kind, std::uint32_t view) {
  return share({{.op = Op::Load, .kind = kind, .item = view}}, Range::of(kind));
}

ValueId Builder::ramp(std::uint32_t view) {
  return share({{.op = Op::Ramp, .kind = Kind::Int, .item = view}}, ramps);
}

ValueId Builder::gather(Kind kind, std::uint32_t view, ValueId index) {
  require(isInteger(this->kind(index)), "a gather's index is not an integer");
  const ValueId position = of(Op::Add, convert(Kind::Int, index), ramp(view));
  return share({{.op = Op::Gather, .kind = kind, .item = view, .operands = {position}}},
               Range::of(kind));
}

ValueId Builder::apply(Op op, Operands operands) {
  requireVisible(operands);
  std::array<Kind, 3> kinds{};
  require(operands.size() <= kinds.size(), "too many operands");
  std::ranges::transform(operands, kinds.begin(), [&](ValueId value) { return kind(value); });
  const bool ordersBools = (op == Op::Min || op == Op::Max) && kinds[0] == Kind::Bool;
  if (ordersBools) {
    op = op == Op::Min ? Op::And : Op::Or;
  }
  const std::optional<Kind> result = resultOf(op, {kinds.data(), operands.size()});
  require(result.has_value(), "an operator has operands of the wrong kinds");
  if (const std::optional<ValueId> rewritten = rewrite(op, operands)) {
    return *rewritten;
  }
  return make(op, *result, operands);
}

ValueId Builder::make(Op op, Kind kind, Operands operands) {
  if (std::ranges::all_of(operands, [&](ValueId value) { return isConstant(value); })) {
    return fold(op, kind, operands);
  }
  Range bounds = Range::of(kind);
  const ValueId x = operands[op == Op::Select ? 1 : 0];
  if (!isReal(this->kind(x)) && !isReal(kind)) {
    const Range exact = exactRange(op, this->kind(x), range(x), range(operands.back()));
    bounds = exact.isWithin(bounds) ? exact : bounds;
  } else if (kind == Kind::Int) {
    bounds = mlInts;
  }
  if (bounds.low == bounds.high) {
    return integer(kind, bounds.low);
  }
  Instruction instruction{.op = op, .kind = kind};
  std::ranges::copy(operands, instruction.operands.begin());
  return share({instruction}, bounds);
}

ValueId Builder::fold(Op op, Kind kind, Operands operands) {
  static_assert(std::endian::native == std::endian::little);
  std::array<std::uint64_t, 3> bits{};
  std::ranges::transform(operands, bits.begin(), [&](ValueId id) { return nodes_[id].literal; });
  std::uint64_t result = 0;
  blockFunction(op, this->kind(operands.back()))(&result, bits.data(), &bits[1], &bits[2], 1);
  return constant(kind, result);
}

void Builder::check(std::int64_t site, ValueId bad) {
  requireVisible({&bad, 1});
  require(kind(bad) == Kind::Bool, "a check is not of a Bool");
  if (!is(bad, 0)) {
    const Key key{{.op = Op::Check, .operands = {bad}}, static_cast<std::uint64_t>(site)};
    effects_.push_back(add(key, {}, section_));
  }
}

void Builder::store(std::uint32_t view, ValueId value) {
  requireVisible({&value, 1});
  require(section_ != Section::Turn, "a store in the loop's turn");
  const Key key{{.op = Op::Store, .kind = kind(value), .item = view, .operands = {value}}};
  effects_.push_back(add(key, {}, section_));
}

void Builder::flag(ValueId value) {
  requireVisible({&value, 1});
  require(kind(value) == Kind::Bool, "a flag is not a Bool");
  if (section_ == Section::Turn) {
    // How many turns a point sits through after it has stopped depends on the processor.
    value = of(Op::And, value, carried_[0]);
  }
  if (!is(value, 0)) {
    effects_.push_back(add({{.op = Op::Flag, .operands = {value}}}, {}, section_));
  }
}

std::vector<ValueId> Builder::beginLoop(std::int64_t turns, Operands start) {
  requireVisible(start);
  require(section_ == Section::Ahead, "a second loop");
  require(!start.empty() && kind(start[0]) == Kind::Bool, "a loop's first value is not a Bool");
  section_ = Section::Turn;
  turns_ = turns;
  for (const ValueId value : start) {
    const Key key{{.op = Op::Carried, .kind = kind(value), .operands = {value}}};
    carried_.push_back(add(key, Range::of(kind(value)), section_));
  }
  return carried_;
}

std::vector<ValueId> Builder::endLoop(Operands next) {
  requireVisible(next);
  const auto kindOf = [&](ValueId value) { return kind(value); };
  require(section_ == Section::Turn && std::ranges::equal(next, carried_, {}, kindOf, kindOf),
          "a turn gives other kinds than the loop starts with");
  section_ = Section::After;
  next_.assign(next.begin(), next.end());
  std::vector<ValueId> results;
  for (const ValueId value : carried_) {
    const Key key{{.op = Op::Result, .kind = kind(value), .operands = {value}}};
    results.push_back(add(key, range(value), section_));
  }
  return results;
}

}  // namespace paraml::interp::kernel
