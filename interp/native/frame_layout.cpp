// Gives slots to spilled values, sharing a slot among values that are never live together, and
// then finds the pointers that each safe point must show to the collector.
#include <algorithm>
#include <span>

#include "interp/native/demands.hpp"
#include "interp/native/plan.hpp"

namespace paraml::interp::native {

using code::BlockIndex;
using code::Instruction;
using code::Op;
using code::Register;

namespace {

constexpr std::uint32_t noSlot = ~std::uint32_t{0};

/// The value is live just before each of the points from `first` to `last`.
struct LiveRange {
  Register value;
  Point first;
  Point last;
};

class FrameLayout {
 public:
  explicit FrameLayout(Plan& plan)
      : plan_(plan),
        spilled_(plan.function.registers.size()),
        slots_(plan.function.registers.size(), noSlot) {}

  void run() {
    placeHandlers();
    forEachSlot([&](const Place& place) { spilled_[place.value] = true; });
    shareSlots(findRanges());
    forEachSlot([&](Place& place) { place.value = slotOf(static_cast<Register>(place.value)); });
    for (const BlockIndex block : plan_.layout.order()) {
      findPointers(block);
    }
  }

 private:
  template <typename Visit>
  void forEachSlot(Visit visit) {
    const auto consider = [&](Place& place) {
      if (place.isSlot()) {
        visit(place);
      }
    };
    std::ranges::for_each(plan_.places, consider);
    for (Move& move : plan_.moves) {
      consider(move.to);
      consider(move.from);
    }
  }

  void placeHandlers() {
    std::vector<std::uint32_t>& records = plan_.handlerRecord;
    records.assign(plan_.function.blocks.size(), noSlot);
    std::vector<BlockIndex> unplaced;
    for (const BlockIndex block : plan_.layout.order()) {
      BlockIndex outer = plan_.liveness.pushOf(block) != nullptr ? block : noHandler;
      while (outer != noHandler && records[outer] == noSlot) {
        unplaced.push_back(outer);
        outer = plan_.liveness.handlerAtStart(outer);
      }
      for (; !unplaced.empty(); unplaced.pop_back()) {
        records[unplaced.back()] = outer == noHandler ? 0 : records[outer] + handlerWords;
        outer = unplaced.back();
        plan_.frameWords = std::max(plan_.frameWords, records[outer] + handlerWords);
      }
    }
  }

  std::vector<LiveRange> findRanges() {
    std::vector<LiveRange> ranges;
    std::vector<Point> lasts(slots_.size(), never);
    const auto open = [&](Register value, Point last) {
      if (spilled_[value] && lasts[value] == never) {
        lasts[value] = last;
      }
    };
    const auto close = [&](Register value, Point first) {
      if (lasts[value] != never) {
        ranges.push_back({value, first, std::exchange(lasts[value], never)});
      }
    };

    for (const BlockIndex block : plan_.layout.order()) {
      const auto& instructions = plan_.function.blocks[block].instructions;
      const Point start = plan_.usage.start(block);
      plan_.liveness.walkBack(block, [&](std::size_t index, const RegisterSet& live) {
        const Instruction& instruction = instructions[index];
        const Point point = start + static_cast<Point>(index);
        if (index + 1 == instructions.size()) {
          std::ranges::for_each(live, [&](Register value) { open(value, point); });
        } else if (instructions[index + 1].op == Op::PopHandler) {
          std::ranges::for_each(live, [&](Register value) { open(value, point + 1); });
        }
        if (instruction.op != Op::PushHandler) {
          std::ranges::for_each(instruction.results, [&](auto value) { close(value, point + 1); });
        }
        for (const code::Operand& operand : instruction.operands) {
          if (isRegister(operand)) {
            open(static_cast<Register>(operand.value), point);
          }
        }
      });
      for (const Register value : plan_.liveness.liveIn(block)) {
        open(value, start);
        close(value, start);
      }
    }
    return ranges;
  }

  // The first 64 slots are shared, by first fit. That bounds the work for each point.
  void shareSlots(std::vector<LiveRange> ranges) {
    constexpr std::uint64_t full = ~std::uint64_t{0};
    std::ranges::sort(ranges, {}, &LiveRange::value);
    std::vector<std::uint64_t> taken(ranges.empty() ? 0 : plan_.usage.points());
    const std::uint32_t firstSlot = plan_.frameWords;

    for (auto begin = ranges.begin(); begin != ranges.end();) {
      const auto end = std::find_if(
          begin, ranges.end(), [&](const LiveRange& range) { return range.value != begin->value; });
      const std::span own(std::exchange(begin, end), end);
      std::uint64_t conflicts = 0;
      for (const LiveRange& range : own) {
        for (Point point = range.first; point <= range.last && conflicts != full; ++point) {
          conflicts |= taken[point];
        }
      }
      if (conflicts == full) {
        continue;
      }
      const auto slot = static_cast<std::uint32_t>(std::countr_one(conflicts));
      for (const LiveRange& range : own) {
        for (Point point = range.first; point <= range.last; ++point) {
          taken[point] |= std::uint64_t{1} << slot;
        }
      }
      slots_[own.front().value] = firstSlot + slot;
      plan_.frameWords = std::max(plan_.frameWords, firstSlot + slot + 1);
    }
  }

  std::uint32_t slotOf(Register value) {
    if (slots_[value] == noSlot) {
      slots_[value] = plan_.frameWords++;
    }
    return slots_[value];
  }

  void findPointers(BlockIndex block) {
    const auto& instructions = plan_.function.blocks[block].instructions;
    const auto steps =
        std::span(plan_.steps).subspan(plan_.usage.start(block), instructions.size());
    if (std::ranges::all_of(steps,
                            [](const Step& step) { return step.safePoint == noSafePoint; })) {
      return;
    }
    plan_.liveness.walkBack(block, [&](std::size_t index, const RegisterSet& live) {
      if (steps[index].safePoint != noSafePoint) {
        describe(plan_.safePoints[steps[index].safePoint], instructions[index], live);
      }
    });
  }

  void describe(SafePoint& safePoint, const Instruction& instruction, const RegisterSet& live) {
    const bool afterOperands = isCall(instruction.op);
    const auto show = [&](Register value) {
      if (!plan_.usage.mayPoint(value)) {
        return;
      }
      RegisterMask held = 0;
      for (MachineRegister reg = 0; !afterOperands && reg < firstRealRegister; ++reg) {
        held |= safePoint.holders[reg] == value ? maskOf(reg) : 0;
      }
      safePoint.pointers.registers |= held;
      if ((held & safePoint.dirty) == 0) {
        safePoint.pointers.addSlot(slots_[value]);
      }
    };

    for (const Register value : live) {
      if (std::ranges::find(instruction.results, value) == instruction.results.end()) {
        show(value);
      } else if (instruction.op == Op::Primitive && plan_.usage.mayPoint(value)) {
        safePoint.pointers.registers |= maskOf(argumentRegisters[0]);
      }
    }
    if (code::isNewSequence(instruction.op)) {
      safePoint.pointers.registers |= maskOf(scratchRegister);
      return;
    }
    for (const code::Operand& operand : instruction.operands) {
      if (!afterOperands && isRegister(operand)) {
        show(static_cast<Register>(operand.value));
      }
    }
  }

  Plan& plan_;
  std::vector<bool> spilled_;
  std::vector<std::uint32_t> slots_;
};

}  // namespace

void layOutFrame(Plan& plan) {
  FrameLayout(plan).run();
}

}  // namespace paraml::interp::native
