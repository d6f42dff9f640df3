#include "interp/kernel/evaluator.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <numeric>

namespace paraml::interp::kernel {
namespace {

constexpr std::int64_t plainBlock = 256;
/// All points of a block take as many turns as its slowest.
constexpr std::int64_t loopBlock = 64;

}  // namespace

Evaluator::Evaluator(const Program& program)
    : program_(program), blockPoints_(program.loop ? loopBlock : plainBlock) {
  for (const Instruction& instruction : program.instructions) {
    const auto kindOfLast = [&] { return program.instructions[instruction.used().back()].kind; };
    functions_.push_back(isOperator(instruction.op) ? blockFunction(instruction.op, kindOfLast())
                                                    : nullptr);
  }
  assignSlots();
}

void Evaluator::assignSlots() {
  const auto& instructions = program_.instructions;
  const auto count = static_cast<ValueId>(instructions.size());
  std::vector<ValueId> lastUses(count);
  std::iota(lastUses.begin(), lastUses.end(), 0);
  for (ValueId value = 0; value < count; ++value) {
    const bool isInLoop = program_.loop && value > *program_.loop && value < program_.end;
    for (const ValueId operand : instructions[value].used()) {
      lastUses[operand] = isInLoop && operand < *program_.loop ? count : value;
    }
  }
  std::vector<std::uint32_t> free;
  for (ValueId value = 0; value < count; ++value) {
    // A constant is filled in once for many blocks.
    if (free.empty() || instructions[value].op == Op::Constant) {
      free.push_back(slotCount_++);
    }
    slots_.push_back(free.back());
    free.pop_back();
    const auto release = [&](ValueId id) {
      const Op op = instructions[id].op;
      if (lastUses[id] == value && op != Op::Constant && op != Op::Carried && op != Op::Next) {
        free.push_back(slots_[id]);
        lastUses[id] = count;
      }
    };
    std::ranges::for_each(instructions[value].used(), release);
    release(value);
  }
}

void Evaluator::prepare(const Encoded& kernel, std::int64_t points, std::byte* scratch) {
  kernel_ = kernel;
  scratch_ = scratch;
  for (ValueId value = 0; value < slots_.size(); ++value) {
    const Instruction& instruction = program_.instructions[value];
    if (instruction.op == Op::Constant) {
      withElement(std::countr_zero(widthOf(instruction.kind)), [&]<class T>(T /*zero*/) {
        std::fill_n(reinterpret_cast<T*>(slot(value)), std::min(points, blockPoints_),
                    static_cast<T>(kernel.constant(instruction.item)));
      });
    }
  }
}

void Evaluator::run(const Tile& tile, std::int64_t firstPoint, Tally& tally) {
  tile_ = tile;
  firstPoint_ = firstPoint;
  tally_ = &tally;
  runRange(0, program_.loop.value_or(slots_.size()), 0);
  if (program_.loop) {
    runLoop();
  }
}

void Evaluator::runLoop() {
  const ValueId loop = *program_.loop;
  const std::int64_t turns =
      std::max<std::int64_t>(kernel_.constant(program_.instructions[loop].item), 0);
  const auto* goesOn = reinterpret_cast<const std::uint8_t*>(slot(program_.firstCarried));
  for (std::int64_t turn = 0; turn < turns; ++turn) {
    const auto going = tile_.points() - std::count(goesOn, goesOn + tile_.points(), 0);
    if (going == 0) {
      break;
    }
    tally_->turns += going;
    runRange(loop + 1, program_.end, turn + 1);
    for (ValueId next = program_.end - 1; program_.instructions[next].op == Op::Next; --next) {
      const Instruction& instruction = program_.instructions[next];
      std::memcpy(slot(instruction.operands[0]), slot(next),
                  tile_.points() * widthOf(instruction.kind));
    }
  }
  runRange(program_.end + 1, slots_.size(), static_cast<std::uint64_t>(turns) + 1);
}

void Evaluator::runRange(ValueId first, ValueId end, std::int64_t turn) {
  for (ValueId value = first; value < end; ++value) {
    if (const BlockFunction function = functions_[value]) {
      const std::span<const ValueId> used = program_.instructions[value].used();
      function(slot(value), slot(used.front()), slot(used[used.size() / 2]), slot(used.back()),
               tile_.points());
    } else {
      execute(value, turn);
    }
  }
}

void Evaluator::execute(ValueId value, std::int64_t turn) {
  const Instruction& instruction = program_.instructions[value];
  const std::uint32_t item = instruction.item;
  const std::int64_t count = tile_.points();
  const auto firstTrue = [&] {
    const std::byte* truths = slot(instruction.operands[0]);
    const void* found = std::memchr(truths, 1, count);
    return found == nullptr ? count : static_cast<const std::byte*>(found) - truths;
  };
  switch (instruction.op) {
    case Op::Load:
    case Op::Ramp:
      pack(program_.accesses[item], tile_.cursors[item], tile_, slot(value));
      break;
    case Op::Gather:
      gather(instruction, slot(value));
      break;
    case Op::Store:
      unpack(program_.accesses[item], tile_.cursors[item], tile_, count,
             slot(instruction.operands[0]));
      break;
    case Op::Check:
      if (const std::int64_t index = firstTrue(); index < count) {
        const Fault fault{turn, kernel_.constant(item), firstPoint_ + index};
        tally_->fault = std::min(tally_->fault.value_or(fault), fault);
      }
      break;
    case Op::Flag:
      tally_->flagged = tally_->flagged || firstTrue() < count;
      break;
    case Op::Carried:
    case Op::Next:
    case Op::Result:
      std::memcpy(slot(value), slot(instruction.used().back()), count * widthOf(instruction.kind));
      break;
    default:
      break;
  }
}

void Evaluator::gather(const Instruction& instruction, std::byte* result) const {
  const Cursor buffer = tile_.cursors[instruction.item];
  const auto* positions = reinterpret_cast<const std::uint64_t*>(slot(instruction.operands[0]));
  const auto length = static_cast<std::uint64_t>(buffer.step);
  const std::int64_t count = tile_.points();
  withElement(program_.accesses[instruction.item].width, [=]<class T>(T zero) {
    for (std::int64_t index = 0; index < count; ++index) {
      const std::uint64_t position = positions[index];
      reinterpret_cast<T*>(result)[index] =
          position < length ? reinterpret_cast<const T*>(buffer.at)[position] : zero;
    }
  });
}

}  // namespace paraml::interp::kernel
