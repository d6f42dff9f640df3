#include "lang/emit/parking.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "lang/emit/function_builder.hpp"

namespace paraml::emit {
namespace {

using code::BlockIndex;
using code::Instruction;
using code::Op;
using code::Operand;
using code::Register;
using code::Rep;

/// Instructions are numbered in the order of their blocks.
using Point = std::size_t;
constexpr Point never = std::numeric_limits<Point>::max();

/// Up to this many values may be live on average.
constexpr std::size_t maxLive = 200;
/// In instructions.
constexpr std::size_t longLife = 2 * maxLive;

struct Life {
  Point first = never;
  Point last = 0;

  std::size_t length() const { return last > first ? last - first : 0; }
};

/// For each block, the stretch of overlapping loops that it lies in, if any.
std::vector<Life> loopsRound(const std::vector<code::Block>& blocks) {
  std::vector<Point> starts{0};
  for (const code::Block& block : blocks) {
    starts.push_back(starts.back() + block.instructions.size());
  }
  std::vector<Life> loops(blocks.size());
  for (std::size_t end = blocks.size(); end-- > 0;) {
    std::size_t head = end + 1;
    for (std::size_t block = end + 1; block-- > std::min(head, end);) {
      for (const BlockIndex target : blocks[block].instructions.back().targets) {
        head = target <= block ? std::min<std::size_t>(head, target) : head;
      }
    }
    for (std::size_t block = head; block <= end; ++block) {
      loops[block] = {starts[head], starts[end + 1]};
    }
    end = std::min(head, end);
  }
  return loops;
}

class Parker {
 public:
  explicit Parker(code::Function& function)
      : function_(function),
        lives_(function.registers.size()),
        loops_(loopsRound(function.blocks)) {}

  void run() {
    const Point points = measureLives();
    std::size_t total = 0;
    for (const Life& life : lives_) {
      total += life.length();
    }
    if (total > maxLive * points) {
      choosePlaces();
      rewrite();
    }
  }

 private:
  struct Array {
    Operand object;
    std::int64_t length = 0;
  };

  Point measureLives() {
    Point point = 0;
    for (BlockIndex block = 0; block < loops_.size(); ++block) {
      for (const Instruction& instruction : function_.blocks[block].instructions) {
        for (const Operand& operand : instruction.operands) {
          if (!isConstant(operand)) {
            Life& life = lives_[operand.value];
            const bool isKept = life.first < loops_[block].first;
            life.last = std::max({life.last, point, isKept ? loops_[block].last : 0});
          }
        }
        for (const Register result : instruction.results) {
          lives_[result].first = std::min(lives_[result].first, point);
        }
        ++point;
      }
    }
    return point;
  }

  void choosePlaces() {
    for (Register reg = function_.parameters; reg < lives_.size(); ++reg) {
      if (lives_[reg].length() > longLife) {
        const auto [entry, isNew] = arrays_.try_emplace(function_.registers[reg]);
        if (isNew) {
          entry->second.object = addRegister(function_, Rep::Word);
        }
        indices_[reg] = integer(entry->second.length++);
      }
    }
  }

  void rewrite() {
    // What a jump assigns is stored by its target, and so is a handler's exception.
    std::vector<std::vector<Register>> received(function_.blocks.size());
    for (const code::Block& block : function_.blocks) {
      for (const Instruction& instruction : block.instructions) {
        if (!instruction.targets.empty() && !instruction.results.empty()) {
          received[instruction.targets[0]] = instruction.results;
        }
      }
    }
    Point point = 0;
    for (BlockIndex block = 0; block < received.size(); ++block) {
      out_ = &function_.blocks[block].instructions;
      std::vector<Instruction> instructions = std::exchange(*out_, {});
      if (block == 0) {
        makeArrays();
      }
      store(received[block]);
      for (Instruction& instruction : instructions) {
        load(instruction.operands, loops_[block].first == never ? point : never);
        out_->push_back(instruction);
        if (instruction.targets.empty()) {
          store(instruction.results);
        }
        ++point;
      }
    }
  }

  void makeArrays() {
    for (const auto& [rep, array] : arrays_) {
      Operand filler = integer(0);
      filler.rep = rep;
      out_->push_back({.op = Op::NewArray,
                       .results = registersOf({array.object}),
                       .operands = {integer(array.length), filler}});
    }
  }

  void store(const std::vector<Register>& assigned) {
    for (const Register reg : assigned) {
      const Operand value{
          .kind = Operand::Kind::Register, .rep = function_.registers[reg], .value = reg};
      store(reg, value);
    }
  }

  void store(Register reg, const Operand& value) {
    if (const auto index = indices_.find(reg); index != indices_.end()) {
      out_->push_back(
          {.op = Op::Store, .operands = {arrays_.at(value.rep).object, index->second, value}});
    }
  }

  /// The array lets go of the objects whose lives end at `point`.
  void load(std::vector<Operand>& operands, Point point) {
    std::vector<Register> ended;
    for (Operand& operand : operands) {
      const auto reg = static_cast<Register>(operand.value);
      if (isConstant(operand) || !indices_.contains(reg)) {
        continue;
      }
      operand = addRegister(function_, operand.rep);
      out_->push_back({.op = Op::Load,
                       .results = registersOf({operand}),
                       .operands = {arrays_.at(operand.rep).object, indices_.at(reg)}});
      if (operand.rep == Rep::Word && lives_[reg].last == point) {
        ended.push_back(reg);
      }
    }
    for (const Register reg : ended) {
      store(reg, integer(0));
    }
  }

  code::Function& function_;
  std::vector<Life> lives_;  ///< By the registers that there were at first
  std::vector<Life> loops_;
  std::map<Rep, Array> arrays_;
  std::map<Register, Operand> indices_;  ///< Of the parked, each in the array of its representation
  std::vector<Instruction>* out_ = nullptr;
};

}  // namespace

void parkLongLived(code::Function& function) {
  if (function.registers.size() > maxLive) {
    Parker(function).run();
  }
}

}  // namespace paraml::emit
