// The raw form of a word has its 63 bits, and above them one that may be anything. Only a shift to
// the right and an extension can see that bit, so it is cleared just for those, where it may be
// set.

#include "lang/emit/untagging.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "lang/emit/function_builder.hpp"

namespace paraml::emit {
namespace {

using code::Instruction;
using code::Op;
using code::Operand;
using code::Register;
using code::Rep;

constexpr std::uint64_t lowBits = std::numeric_limits<std::int64_t>::max();
constexpr std::uint64_t lowHalf = std::numeric_limits<std::uint32_t>::max();

struct RawForm {
  Op op;
  std::size_t words;  ///< How many of the operands, from the first, are to be raw
  int saved;          ///< In machine instructions
};

std::optional<RawForm> rawFormOf(const Instruction& instruction) {
  const auto& operands = instruction.operands;
  if (instruction.op == Op::Tag) {
    return RawForm{Op::Move, 0, 1};
  }
  if (operands.size() != 2 || operands[0].rep != Rep::Word) {
    return std::nullopt;
  }
  const int variable = std::ranges::none_of(operands, isConstant) ? 1 : 0;
  const bool keepsHalf = isConstant(operands[1]) && operands[1].value == code::tagged(lowHalf);
  // clang-format off
  switch (instruction.op) {
    case Op::AddWord:        return RawForm{Op::AddRaw, 2, 0};
    case Op::SubWord:        return RawForm{Op::SubRaw, 2, variable};
    case Op::MulWord:        return RawForm{Op::MulRaw, 2, 2 + variable};
    case Op::XorWord:        return RawForm{Op::XorRaw, 2, variable};
    case Op::And:            return RawForm{Op::And, 2, keepsHalf ? 1 : 0};
    case Op::Or:             return RawForm{Op::Or, 2, 0};
    case Op::ShiftLeftWord:  return RawForm{Op::ShiftLeftRaw, 1, 2};
    case Op::ShiftRightWord: return RawForm{Op::ShiftRightRaw, 1, 1};
    default:                 return std::nullopt;
  }
  // clang-format on
}

Operand rawConstant(std::uint64_t bits) {
  return {.kind = Operand::Kind::Immediate, .rep = Rep::Raw, .value = bits};
}

class Untagger {
 public:
  explicit Untagger(code::Function& function)
      : function_(function), values_(function.registers.size()) {}

  void run() {
    findMembers();
    joinWebs();
    weighWebs();
    if (std::ranges::any_of(values_, [](const Value& value) { return value.gain > 0; })) {
      std::ranges::for_each(function_.blocks, [&](code::Block& block) { rewrite(block); });
    }
  }

 private:
  struct Value {
    std::optional<RawForm> form;  ///< Of the one instruction that assigns it, if it is in a web
    Register web = 0;             ///< Leads to the member that stands for the web
    int gain = 0;                 ///< Of the web that it stands for
    bool neededTagged = false;
    Operand raw;
    bool topIsClear = false;
  };

  template <class Visit>
  void forEachInstruction(const Visit& visit) {
    for (const code::Block& block : function_.blocks) {
      std::ranges::for_each(block.instructions, visit);
    }
  }

  const RawForm* formOf(const Instruction& instruction) const {
    if (instruction.op > Op::Tag) {
      return nullptr;
    }
    const std::optional<RawForm>& form = values_[instruction.results[0]].form;
    return form ? &*form : nullptr;
  }

  bool isMember(const Operand& operand) const {
    return !isConstant(operand) && values_[operand.value].form;
  }

  Register webOf(std::uint64_t member) {
    auto reg = static_cast<Register>(member);
    while (values_[reg].web != reg) {
      reg = values_[reg].web = values_[values_[reg].web].web;
    }
    return reg;
  }

  bool isRewritten(const Operand& operand) {
    return isMember(operand) && values_[webOf(operand.value)].gain > 0;
  }

  void findMembers() {
    forEachInstruction([&](const Instruction& instruction) {
      const auto isAddress = [](const Operand& operand) {
        return isConstant(operand) && operand.kind != Operand::Kind::Immediate;
      };
      if (instruction.op <= Op::Tag && std::ranges::none_of(instruction.operands, isAddress)) {
        const Register result = instruction.results[0];
        values_[result] = {.form = rawFormOf(instruction), .web = result};
      }
    });
    // IntInf tests two tags at once by an And, whose operands may be pointers.
    forEachInstruction([&](const Instruction& instruction) {
      const Op test = instruction.op == Op::Branch ? instruction.test : instruction.op;
      if (test == Op::IsImmediate && !isConstant(instruction.operands[0])) {
        values_[instruction.operands[0].value].form.reset();
      }
    });
  }

  void joinWebs() {
    forEachInstruction([&](const Instruction& instruction) {
      const RawForm* form = formOf(instruction);
      for (std::size_t index = 0; index < instruction.operands.size(); ++index) {
        const Operand& operand = instruction.operands[index];
        if (!isMember(operand)) {
          continue;
        }
        if (form != nullptr && index < form->words) {
          values_[webOf(instruction.results[0])].web = webOf(operand.value);
        } else if (instruction.op != Op::UntagUnsigned) {
          values_[operand.value].neededTagged = true;
        }
      }
    });
  }

  void weighWebs() {
    for (const code::Block& block : function_.blocks) {
      std::map<std::uint64_t, bool> untagged;
      for (const Instruction& instruction : block.instructions) {
        if (const RawForm* form = formOf(instruction)) {
          const Register result = instruction.results[0];
          int& gain = values_[webOf(result)].gain;
          gain += form->saved - (values_[result].neededTagged ? 1 : 0);
          for (const Operand& operand : std::span(instruction.operands).first(form->words)) {
            const bool isEdge = !isConstant(operand) && !isMember(operand);
            gain -= isEdge && untagged.emplace(operand.value, true).second ? 1 : 0;
          }
        } else if (instruction.op == Op::UntagUnsigned && isMember(instruction.operands[0])) {
          ++values_[webOf(instruction.operands[0].value)].gain;
        }
      }
    }
  }

  void rewrite(code::Block& block) {
    untagged_.clear();
    for (Instruction& instruction : std::exchange(block.instructions, {})) {
      const RawForm* form = formOf(instruction);
      if (form != nullptr && values_[webOf(instruction.results[0])].gain > 0) {
        rewrite(instruction, *form, block);
        continue;
      }
      if (instruction.op == Op::UntagUnsigned && isRewritten(instruction.operands[0])) {
        instruction.op = Op::Move;
        instruction.operands[0] = cleared(instruction.operands[0], block);
      }
      std::ranges::for_each(instruction.results, [&](Register reg) { untagged_.erase(reg); });
      block.instructions.push_back(std::move(instruction));
    }
  }

  void rewrite(const Instruction& instruction, const RawForm& form, code::Block& block) {
    std::vector<Operand> operands = instruction.operands;
    const auto words = std::span(operands).first(form.words);
    const auto isClear = [&](const Operand& operand) { return topIsClear(operand); };
    Value& result = values_[instruction.results[0]];
    result.topIsClear =
        form.op == Op::ShiftRightRaw ||
        (form.op == Op::And && std::ranges::any_of(words, isClear)) ||
        ((form.op == Op::Or || form.op == Op::XorRaw) && std::ranges::all_of(words, isClear));
    for (Operand& operand : words) {
      operand = form.op == Op::ShiftRightRaw ? cleared(operand, block) : rawOf(operand, block);
    }
    result.raw = compute(form.op, std::move(operands), block);
    if (result.neededTagged) {
      block.instructions.push_back(
          {.op = Op::Tag, .results = instruction.results, .operands = {result.raw}});
    }
  }

  bool topIsClear(const Operand& word) const {
    return !isMember(word) || values_[word.value].topIsClear;
  }

  Operand rawOf(const Operand& word, code::Block& block) {
    if (isConstant(word)) {
      return rawConstant(word.value >> 1U);
    }
    if (isMember(word)) {
      return values_[word.value].raw;
    }
    const auto [entry, isNew] = untagged_.try_emplace(word.value);
    if (isNew) {
      entry->second = compute(Op::UntagUnsigned, {word}, block);
    }
    return entry->second;
  }

  Operand cleared(const Operand& word, code::Block& block) {
    const Operand raw = rawOf(word, block);
    return topIsClear(word) ? raw : compute(Op::And, {raw, rawConstant(lowBits)}, block);
  }

  Operand compute(Op op, std::vector<Operand> operands, code::Block& block) {
    const Operand result = addRegister(function_, Rep::Raw);
    block.instructions.push_back(
        {.op = op, .results = registersOf({result}), .operands = std::move(operands)});
    return result;
  }

  code::Function& function_;
  std::vector<Value> values_;                  ///< By the registers that there were at first
  std::map<std::uint64_t, Operand> untagged_;  ///< In the block at hand, of those in no web
};

}  // namespace

void untagWords(code::Function& function) {
  Untagger(function).run();
}

}  // namespace paraml::emit
