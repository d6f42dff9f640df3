// The loads of a Window, made by shifting. A program that has windows has no loop, and so each pass
// takes one vector.
#include "interp/kernel/x86/memory.hpp"

namespace paraml::interp::kernel::x86 {
namespace {

using enum asmjit::x86::Inst::Id;

int middleOf(const Window& window) {
  return window.members.back().distance / 2;
}

}  // namespace

std::pair<std::uint32_t, int> Memory::leaderOf(std::uint32_t access) const {
  const auto found = inWindows_.find(access);
  if (found == inWindows_.end()) {
    return {access, 0};
  }
  const auto [which, distance] = found->second;
  return {panes_[which].window->members.front().access, distance};
}

int Memory::readAhead() const {
  return panes_.empty() ? 0 : static_cast<int>(vectors_.lanes);
}

Reg Memory::loadPane(const Panes& panes, int offset) {
  const std::uint32_t leader = panes.window->members.front().access;
  return listing_.define(kIdVmovups, vectors_.typeOf(elementWidth(leader)),
                         {elements(leader, {offset})});
}

/// The lanes of `low` and then `high`, from the one numbered `by`.
Reg Memory::shifted(unsigned width, const Reg& low, const Reg& high, int by) {
  if (width > 1) {
    return listing_.compute(width == 8 ? kIdValignq : kIdValignd, low.type(), {high, low, Imm(by)});
  }
  const Reg sources = vectors_.binary(kIdVpaddb, vectors_.counting(), vectors_.literal(1, by));
  const Reg result = vectors_.variable(low);
  listing_.add(Step::Role::Update, kIdVpermt2b, {result, sources, high});
  return result;
}

void Memory::openWindows() {
  for (Panes& panes : panes_) {
    const int middle = middleOf(*panes.window);
    const unsigned width = elementWidth(panes.window->members.front().access);
    // Of the vector before, only the last lanes are wanted, and only they may be read.
    const Reg first = loadPane(panes, 0);
    panes.before = vectors_.variable(shifted(width, first, first, middle));
    panes.here = vectors_.variable(loadPane(panes, middle));
  }
}

Reg Memory::loadFromWindow(std::uint32_t access) {
  const auto [which, distance] = inWindows_.at(access);
  Panes& panes = panes_[which];
  const int middle = middleOf(*panes.window);
  const auto lanes = static_cast<int>(vectors_.lanes);
  if (!panes.after) {
    panes.after = loadPane(panes, middle + lanes);
  }
  const int by = distance - middle;
  if (by == 0) {
    return panes.here;
  }
  const auto [entry, isNew] = panes.shifts.try_emplace(by);
  if (isNew) {
    entry->second = by < 0 ? shifted(elementWidth(access), panes.before, panes.here, lanes + by)
                           : shifted(elementWidth(access), panes.here, *panes.after, by);
  }
  return entry->second;
}

void Memory::slideWindows() {
  for (const Panes& panes : panes_) {
    vectors_.assign(panes.before, panes.here);
    vectors_.assign(panes.here, *panes.after);
  }
}

}  // namespace paraml::interp::kernel::x86
