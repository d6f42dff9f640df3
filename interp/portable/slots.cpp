#include "interp/portable/slots.hpp"

#include <algorithm>
#include <map>

namespace paraml::interp::portable {

namespace {

using code::Register;

/// Counting instructions in the order of layout, the nth reads at 2n and writes at 2n + 1.
using Time = std::uint32_t;

struct Range {
  Time begin;
  Time end;
};

struct Lifetime {
  std::vector<Range> ranges;       ///< Latest first
  std::vector<Register> partners;  ///< Moved to it or from it
};

/// Builds the ranges of one block, from its end.
class BlockScan {
 public:
  explicit BlockScan(std::vector<Lifetime>& lifetimes)
      : lifetimes_(lifetimes), open_(lifetimes.size()) {}

  void liveUntil(Register reg, Time end) {
    if (open_.contains(reg)) {
      return;
    }
    open_.insert(reg);
    // Ranges that touch are one, or a life through many blocks would be slow to place.
    std::vector<Range>& ranges = lifetimes_[reg].ranges;
    if (ranges.empty() || ranges.back().begin != end) {
      ranges.push_back({0, end});
    }
  }

  void written(Register reg, Time time) {
    liveUntil(reg, time + 1);
    lifetimes_[reg].ranges.back().begin = time;
    open_.erase(reg);
  }

  void reachStart(Time start) {
    for (const Register reg : open_) {
      lifetimes_[reg].ranges.back().begin = start;
    }
    open_.clear();
  }

 private:
  std::vector<Lifetime>& lifetimes_;
  RegisterSet open_;
};

void notePartners(const code::Instruction& move, std::vector<Lifetime>& lifetimes) {
  for (std::size_t index = 0; index < move.results.size(); ++index) {
    if (move.operands[index].kind == code::Operand::Kind::Register) {
      const auto source = static_cast<Register>(move.operands[index].value);
      lifetimes[source].partners.push_back(move.results[index]);
      lifetimes[move.results[index]].partners.push_back(source);
    }
  }
}

std::vector<Lifetime> findLifetimes(const code::Function& function, Liveness& liveness) {
  std::vector<Lifetime> lifetimes(function.registers.size());
  BlockScan scan(lifetimes);
  Time start = 0;
  for (const code::Block& block : function.blocks) {
    start += static_cast<Time>(2 * block.instructions.size());
  }
  for (auto block = static_cast<code::BlockIndex>(function.blocks.size()); block-- > 0;) {
    const std::vector<code::Instruction>& instructions = function.blocks[block].instructions;
    start -= static_cast<Time>(2 * instructions.size());
    if (!liveness.isReachable(block)) {
      continue;
    }
    liveness.walkBack(block, [&](std::size_t index, const RegisterSet& liveAfter) {
      const code::Instruction& instruction = instructions[index];
      const Time read = start + static_cast<Time>(2 * index);
      // Only at these points do registers come alive without being operands.
      if (index + 1 == instructions.size() || instructions[index + 1].op == code::Op::PopHandler) {
        for (const Register reg : liveAfter) {
          scan.liveUntil(reg, read + 2);
        }
      }
      // A PushHandler's result is written on the way into the handler's block.
      if (instruction.op != code::Op::PushHandler) {
        for (const Register reg : instruction.results) {
          scan.written(reg, read + 1);
        }
      }
      for (const code::Operand& operand : instruction.operands) {
        if (operand.kind == code::Operand::Kind::Register) {
          scan.liveUntil(static_cast<Register>(operand.value), read + 1);
        }
      }
      if (instruction.op == code::Op::Jump || instruction.op == code::Op::Move) {
        notePartners(instruction, lifetimes);
      }
    });
    for (const Register reg : liveness.liveIn(block)) {
      scan.liveUntil(reg, start + 1);
    }
    if (const code::Instruction* push = liveness.pushOf(block)) {
      scan.liveUntil(push->results[0], start + 1);
    }
    scan.reachStart(start);
  }
  return lifetimes;
}

/// The times at which one slot is taken.
class Occupancy {
 public:
  bool admits(const Lifetime& lifetime) const {
    return std::ranges::all_of(lifetime.ranges, [&](const Range& range) {
      const auto next = beginByEnd_.upper_bound(range.begin);
      return next == beginByEnd_.end() || next->second >= range.end;
    });
  }

  void add(const Lifetime& lifetime) {
    for (const Range& range : lifetime.ranges) {
      beginByEnd_.emplace(range.end, range.begin);
    }
  }

 private:
  std::map<Time, Time> beginByEnd_;
};

/// A huge frame is searched only this far from either end, to keep the work linear.
constexpr std::size_t searchedSlots = 64;

/// Gives `slots.size()` if no slot will do.
std::size_t findRoom(const Lifetime& lifetime, const std::vector<Occupancy>& slots,
                     const std::vector<Slot>& ofRegister) {
  for (const Register partner : lifetime.partners) {
    if (ofRegister[partner] != 0) {
      const auto index = static_cast<std::size_t>(slotAt(0) - ofRegister[partner]);
      if (slots[index].admits(lifetime)) {
        return index;
      }
    }
  }
  std::size_t index = 0;
  while (index < slots.size() && !slots[index].admits(lifetime)) {
    ++index;
    if (index == searchedSlots && slots.size() > 2 * searchedSlots) {
      index = slots.size() - searchedSlots;
    }
  }
  return index;
}

}  // namespace

Slots assignSlots(const code::Function& function, Liveness& liveness) {
  const std::vector<Lifetime> lifetimes = findLifetimes(function, liveness);
  std::vector<Register> order;
  for (Register reg = function.parameters; reg < lifetimes.size(); ++reg) {
    if (!lifetimes[reg].ranges.empty()) {
      order.push_back(reg);
    }
  }
  std::ranges::stable_sort(order, {},
                           [&](Register reg) { return lifetimes[reg].ranges.back().begin; });

  std::vector<Slot> ofRegister(lifetimes.size());
  std::vector<Occupancy> slots;
  const auto place = [&](Register reg, std::size_t index) {
    slots.resize(std::max(slots.size(), index + 1));
    slots[index].add(lifetimes[reg]);
    ofRegister[reg] = slotAt(index);
  };
  for (Register reg = 0; reg < function.parameters; ++reg) {
    place(reg, reg);
  }
  for (const Register reg : order) {
    place(reg, findRoom(lifetimes[reg], slots, ofRegister));
  }
  return {std::move(ofRegister), slots.size()};
}

}  // namespace paraml::interp::portable
