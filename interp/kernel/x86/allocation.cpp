#include "interp/kernel/x86/allocation.hpp"

#include <algorithm>
#include <bit>
#include <map>

namespace paraml::interp::kernel::x86 {
namespace {

/// The positions of the steps between which a virtual register holds a value.
struct Life {
  std::uint32_t index = 0;
  std::size_t first = 0;
  std::size_t last = 0;
  float weight = 0;
  bool isClobbered = false;

  float density() const { return weight / static_cast<float>(last - first + 1); }
};

/// In the order in which they begin.
std::vector<Life> livesOf(std::span<const Step> steps, std::size_t count) {
  constexpr std::size_t unseen = SIZE_MAX;
  std::vector<std::size_t> places(count, unseen);
  std::vector<Life> lives;
  std::map<std::uint32_t, std::size_t> heads;
  std::vector<std::size_t> clobbersBefore{0};
  for (std::size_t position = 0; position < steps.size(); ++position) {
    const Step& step = steps[position];
    clobbersBefore.push_back(clobbersBefore.back() + (step.role == Step::Role::Clobber ? 1 : 0));
    step.forEachVirtual([&](std::uint32_t index) {
      if (places[index] == unseen) {
        places[index] = lives.size();
        lives.push_back({index, position});
      }
      lives[places[index]].last = position;
      lives[places[index]].weight += step.weight;
    });
    if (step.role == Step::Role::Head) {
      heads[step.operands[0].id()] = position;
    } else if (step.role == Step::Role::LoopEnd) {
      // A kernel has at most five loops.
      const std::size_t head = heads.at(step.operands[0].id());
      for (Life& life : lives) {
        life.last = life.first < head && life.last > head ? position : life.last;
      }
    }
  }
  for (Life& life : lives) {
    life.isClobbered = clobbersBefore[life.last] != clobbersBefore[life.first];
  }
  return lives;
}

/// `free` has a bit for each register. False if any is spilled.
bool scan(std::span<const Life> lives, std::uint64_t free, std::vector<Home>& homes) {
  std::vector<const Life*> active;
  bool fits = true;
  for (const Life& life : lives) {
    std::erase_if(active, [&](const Life* other) {
      const bool isOver = other->last <= life.first;
      free |= isOver ? std::uint64_t{1} << homes[other->index].number : 0;
      return isOver;
    });
    if (free != 0 && !life.isClobbered) {
      homes[life.index] = {false, static_cast<std::uint32_t>(std::countr_zero(free))};
      free &= free - 1;
      active.push_back(&life);
      continue;
    }
    fits = false;
    const Life* loser = &life;
    if (!life.isClobbered) {
      const auto weakest = std::ranges::min_element(active, {}, &Life::density);
      if ((*weakest)->density() < life.density()) {
        homes[life.index] = homes[(*weakest)->index];
        loser = std::exchange(*weakest, &life);
      }
    }
    homes[loser->index].isSpilled = true;
  }
  return fits;
}

/// Gives the number of slots. One is used again once its register's life is over.
std::size_t assignSlots(std::span<const Life> lives, std::vector<Home>& homes) {
  std::multimap<std::size_t, std::uint32_t> slotsByEnd;
  for (const Life& life : lives) {
    if (Home& home = homes[life.index]; home.isSpilled) {
      home.number = slotsByEnd.size();
      if (!slotsByEnd.empty() && slotsByEnd.begin()->first < life.first) {
        home.number = slotsByEnd.extract(slotsByEnd.begin()).mapped();
      }
      slotsByEnd.emplace(life.last, home.number);
    }
  }
  return slotsByEnd.size();
}

}  // namespace

Allocation allocate(std::span<const Step> steps, std::span<const RegType> types,
                    unsigned vectorRegisters) {
  const std::vector<Life> lives = livesOf(steps, types.size());
  std::vector<Life> vectors;
  std::vector<Life> masks;
  for (const Life& life : lives) {
    (types[life.index] == RegType::kX86_KReg ? masks : vectors).push_back(life);
  }
  Allocation allocation{std::vector<Home>(types.size())};
  const std::uint64_t all = (std::uint64_t{1} << vectorRegisters) - 1;
  if (!scan(vectors, all, allocation.homes)) {
    allocation.vectorScratch = {0, 1, 2};
    scan(vectors, all & ~std::uint64_t{0b111}, allocation.homes);
  }
  if (!scan(masks, 0b11111110, allocation.homes)) {
    allocation.maskScratch = {1, 0};
    scan(masks, 0b11111100, allocation.homes);
  }
  allocation.slotCount = assignSlots(lives, allocation.homes);
  return allocation;
}

}  // namespace paraml::interp::kernel::x86
