// Puts what a Builder's effects need in the order of a program.
#include <ranges>

#include "interp/kernel/builder.hpp"

namespace paraml::interp::kernel {

class Builder::Writer {
 public:
  explicit Writer(const Builder& builder)
      : builder_(builder), isLive_(builder.nodes_.size()), places_(builder.nodes_.size()) {}

  Finished run() {
    markLive();
    writeSection(Section::Ahead);
    if (!builder_.carried_.empty() && isLive_[builder_.carried_[0]]) {
      writeLoop();
    }
    writeSection(Section::After);
    const auto isStore = [&](ValueId effect) { return builder_.opOf(effect) == Op::Store; };
    for (const ValueId store : builder_.effects_ | std::views::filter(isStore)) {
      place(builder_.operand(store, 0));
    }
    for (const ValueId store : builder_.effects_ | std::views::filter(isStore)) {
      place(store);
    }
    const bool canFault = std::ranges::count(instructions_, Op::Check, &Instruction::op) != 0;
    return {encode(instructions_, constants_), canFault};
  }

 private:
  const Node& node(ValueId value) const { return builder_.nodes_[value]; }
  ValueId nextOf(ValueId carried) const { return builder_.next_[carried - builder_.carried_[0]]; }

  void markLive() {
    std::vector<ValueId> pending = builder_.effects_;
    while (!pending.empty()) {
      const ValueId value = pending.back();
      pending.pop_back();
      if (isLive_[value]) {
        continue;
      }
      isLive_[value] = true;
      std::ranges::copy(node(value).instruction.used(), std::back_inserter(pending));
      // A check after the loop takes its turn from the loop.
      const Section section = node(value).section;
      if (section == Section::Turn ||
          (section == Section::After && builder_.opOf(value) == Op::Check)) {
        pending.push_back(builder_.carried_[0]);
      }
      if (builder_.opOf(value) == Op::Carried) {
        pending.push_back(nextOf(value));
      }
    }
  }

  std::uint32_t addConstant(std::uint64_t bits) {
    constants_.push_back(bits);
    return constants_.size() - 1;
  }

  /// Only operands that have none of their own can still lack a place.
  ValueId place(ValueId value) {
    if (!places_[value]) {
      Instruction instruction = node(value).instruction;
      for (unsigned index = 0; index < operandCount(instruction.op); ++index) {
        instruction.operands[index] = place(instruction.operands[index]);
      }
      if (instruction.op == Op::Constant || instruction.op == Op::Check) {
        instruction.item = addConstant(node(value).literal);
      }
      instruction.bits = isInteger(instruction.kind) ? node(value).range.bits() : 0;
      places_[value] = instructions_.size();
      instructions_.push_back(instruction);
    }
    return *places_[value];
  }

  /// Loads and constants wait for their first use, so that they hold no register meanwhile.
  void writeSection(Section section) {
    for (ValueId value = 0; value < isLive_.size(); ++value) {
      const Op op = builder_.opOf(value);
      if (isLive_[value] && node(value).section == section && operandCount(op) != 0 &&
          op != Op::Store) {
        place(value);
      }
    }
  }

  void writeLoop() {
    const auto placeIfAhead = [&](ValueId value) {
      if (node(value).section == Section::Ahead) {
        place(value);
      }
    };
    for (ValueId value = 0; value < isLive_.size(); ++value) {
      if (isLive_[value] && node(value).section == Section::Turn) {
        std::ranges::for_each(node(value).instruction.used(), placeIfAhead);
      }
    }
    auto carried = builder_.carried_ | std::views::filter([&](ValueId id) { return isLive_[id]; });
    for (const ValueId value : carried) {
      placeIfAhead(nextOf(value));
    }
    for (const ValueId value : carried) {
      place(value);
    }
    instructions_.push_back({.op = Op::Loop, .item = addConstant(builder_.turns_)});
    writeSection(Section::Turn);
    for (const ValueId value : carried) {
      instructions_.push_back({.op = Op::Next,
                               .kind = builder_.kind(value),
                               .operands = {place(value), place(nextOf(value))}});
    }
    instructions_.push_back({.op = Op::End});
  }

  const Builder& builder_;
  std::vector<bool> isLive_;
  std::vector<std::optional<ValueId>> places_;
  std::vector<Instruction> instructions_;
  std::vector<std::uint64_t> constants_;
};

Builder::Finished Builder::finish() const {
  require(section_ != Section::Turn, "a kernel is finished within its loop");
  return Writer(*this).run();
}

}  // namespace paraml::interp::kernel
