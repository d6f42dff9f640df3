#include "interp/kernel/x86/listing.hpp"

#include <algorithm>
#include <ranges>

#include "interp/kernel/x86/allocation.hpp"
#include "interp/kernel/x86/encoding.hpp"
#include "interp/kernel/x86/predication.hpp"

namespace paraml::interp::kernel::x86 {

using Role = Step::Role;

Reg Listing::compute(Mnemonic mnemonic, RegType type, Operands sources, const Options& options) {
  Step step{.options = options};
  std::ranges::copy(sources, step.operands.begin());
  Level latest = Level::Call;
  step.forEachVirtual([&](std::uint32_t index) { latest = std::max(latest, levels_[index]); });
  const auto make = [&] { return define(mnemonic, type, sources, options); };
  if (latest == Level::Vector) {
    return at(latest, make);
  }
  std::vector<std::uint64_t> key{mnemonic, static_cast<std::uint64_t>(type),
                                 options.predicate.id()};
  for (const Operand& source : sources) {
    key.push_back(source.isImm() ? source.as<Imm>().value() : source.id());
  }
  const auto [entry, isNew] = shared_.try_emplace(std::move(key));
  if (isNew) {
    entry->second = at(latest, make);
  }
  return entry->second;
}

Reg Listing::define(Mnemonic mnemonic, RegType type, Operands sources, const Options& options) {
  const Reg result = Reg::fromTypeAndId(type, Operand::indexToVirtId(levels_.size()));
  levels_.push_back(level);
  types_.push_back(type);
  add(Role::Define, mnemonic, {result}, options);
  std::ranges::copy(sources, parts_[static_cast<int>(level)].back().operands.begin() + 1);
  return result;
}

void Listing::add(Step::Role role, Mnemonic mnemonic, Operands operands, const Options& options) {
  Step step{role, mnemonic, {}, options, level == Level::Vector ? weight : 0};
  std::ranges::copy(operands, step.operands.begin());
  parts_[static_cast<int>(level)].push_back(step);
}

Mem Listing::data(std::span<const std::uint8_t> bytes) {
  const auto offset = static_cast<std::int32_t>(data_.size());
  data_.insert(data_.end(), bytes.begin(), bytes.end());
  return asmjit::x86::ptr(Label(0), offset);
}

std::vector<Step> Listing::withoutDead(const std::vector<Step>& all) const {
  std::vector<bool> isUsed(levels_.size());
  std::vector<Step> steps;
  steps.reserve(all.size());
  for (const Step& step : all | std::views::reverse) {
    if (step.role != Role::Define || isUsed[Operand::virtIdToIndex(step.operands[0].id())]) {
      step.forEachVirtual([&](std::uint32_t index) { isUsed[index] = true; });
      steps.push_back(step);
    }
  }
  std::ranges::reverse(steps);
  return steps;
}

Assembled Listing::assemble(bool hasAvx512) const {
  std::vector<Step> steps;
  for (const std::vector<Step>& part : parts_) {
    steps.insert(steps.end(), part.begin(), part.end());
  }
  steps = withoutDead(steps);
  if (hasAvx512) {
    steps = withoutDead(predicate(steps, types_.size()));
  }
  const Allocation allocation = allocate(steps, types_, hasAvx512 ? 32 : 16);
  return {encode(steps, allocation, types_, labelCount_, data_),
          sizeof(Frame) + allocation.slotCount * slotBytes};
}

}  // namespace paraml::interp::kernel::x86
