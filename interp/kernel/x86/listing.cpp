#include "interp/kernel/x86/listing.hpp"

#include <algorithm>
#include <ranges>
#include <stdexcept>

#include "interp/kernel/x86/allocation.hpp"

namespace paraml::interp::kernel::x86 {
namespace {

using enum asmjit::x86::Inst::Id;
using Role = Step::Role;

/// Writes steps with real registers, and moves those that are spilled through scratch ones.
class Writer : asmjit::ErrorHandler {
 public:
  Writer(const Allocation& allocation, std::span<const RegType> types, std::uint32_t labelCount)
      : allocation_(allocation), types_(types) {
    code_.init(asmjit::Environment::host());
    code_.setErrorHandler(this);
    code_.attach(&assembler_);
    for (std::uint32_t index = 0; index < labelCount; ++index) {
      assembler_.newLabel();
    }
  }

  void write(Step step) {
    if (step.role == Role::Bind || step.role == Role::Head) {
      if (step.role == Role::Head) {
        assembler_.align(asmjit::AlignMode::kCode, 32);
      }
      assembler_.bind(step.operands[0].as<Label>());
      return;
    }
    const Operand written = step.operands[0];
    assignRegisters(step);
    const bool isMove = step.mnemonic == kIdVmovaps || step.mnemonic == kIdKmovq;
    if (!isMove || step.operands[0] != step.operands[1] || step.options.predicate.isValid()) {
      emit(step);
    }
    if ((step.role == Role::Define || step.role == Role::Update) && isSpilled(written.id())) {
      const std::uint32_t index = Operand::virtIdToIndex(written.id());
      assembler_.emit(moveOf(index), slotOf(index, 0), whole(index, step.operands[0].id()));
    }
  }

  std::vector<std::uint8_t> finish(std::span<const std::uint8_t> data) {
    assembler_.align(asmjit::AlignMode::kZero, 64);
    assembler_.bind(Label(0));
    assembler_.embed(data.data(), data.size());
    const asmjit::CodeBuffer& buffer = code_.textSection()->buffer();
    return {buffer.begin(), buffer.end()};
  }

 private:
  void handleError(asmjit::Error /*error*/, const char* message,
                   asmjit::BaseEmitter* /*origin*/) override {
    throw std::logic_error(std::string("cannot assemble a kernel: ") + message);
  }

  bool isSpilled(std::uint32_t id) const {
    return Operand::isVirtId(id) && allocation_.homes[Operand::virtIdToIndex(id)].isSpilled;
  }
  bool isMask(std::uint32_t index) const { return types_[index] == RegType::kX86_KReg; }
  Mnemonic moveOf(std::uint32_t index) const { return isMask(index) ? kIdKmovq : kIdVmovaps; }
  Reg whole(std::uint32_t index, std::uint32_t id) const {
    return Reg::fromTypeAndId(types_[index], id);
  }
  Mem slotOf(std::uint32_t index, std::uint32_t size) const {
    const std::size_t offset = sizeof(Frame) + allocation_.homes[index].number * slotBytes;
    return asmjit::x86::ptr(frame, static_cast<std::int32_t>(offset), size);
  }

  void assignRegisters(Step& step) {
    std::array<std::size_t, 2> taken{};
    const auto real = [&](std::uint32_t id, bool isRead) {
      if (!Operand::isVirtId(id)) {
        return id;
      }
      const std::uint32_t index = Operand::virtIdToIndex(id);
      if (!isSpilled(id)) {
        return allocation_.homes[index].number;
      }
      const auto& scratch = isMask(index) ? allocation_.maskScratch : allocation_.vectorScratch;
      if (!isRead) {
        return scratch[0];
      }
      const std::uint32_t chosen = scratch.at(taken[isMask(index) ? 1 : 0]++);
      assembler_.emit(moveOf(index), whole(index, chosen), slotOf(index, 0));
      return chosen;
    };
    step.options.predicate.setId(real(step.options.predicate.id(), true));
    for (std::size_t place = 0; place < step.operands.size(); ++place) {
      Operand& operand = step.operands[place];
      if (operand.isMem()) {
        operand.as<Mem>().setIndexId(real(operand.as<Mem>().indexId(), true));
      } else if (operand.isReg() && place == 2 && step.options.mayFold && isSpilled(operand.id())) {
        operand = slotOf(Operand::virtIdToIndex(operand.id()), operand.size());
      } else if (operand.isReg()) {
        operand.as<Reg>().setId(real(operand.id(), place != 0 || step.role != Role::Define));
      }
    }
  }

  void emit(const Step& step) {
    if (step.options.predicate.isValid()) {
      assembler_.setExtraReg(step.options.predicate);
    }
    if (step.options.zeroes) {
      assembler_.addInstOptions(asmjit::InstOptions::kX86_ZMask);
    }
    assembler_.emitOpArray(step.mnemonic, step.operands.data(), step.operands.size());
  }

  const Allocation& allocation_;
  std::span<const RegType> types_;
  asmjit::CodeHolder code_;
  asmjit::x86::Assembler assembler_;
};

}  // namespace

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

std::vector<Step> Listing::liveSteps() const {
  std::vector<bool> isUsed(levels_.size());
  std::vector<Step> steps;
  steps.reserve(parts_[0].size() + parts_[1].size() + parts_[2].size());
  for (const std::vector<Step>& part : parts_ | std::views::reverse) {
    for (const Step& step : part | std::views::reverse) {
      if (step.role != Role::Define || isUsed[Operand::virtIdToIndex(step.operands[0].id())]) {
        step.forEachVirtual([&](std::uint32_t index) { isUsed[index] = true; });
        steps.push_back(step);
      }
    }
  }
  std::ranges::reverse(steps);
  return steps;
}

Assembled Listing::assemble(bool hasAvx512) const {
  const std::vector<Step> steps = liveSteps();
  const Allocation allocation = allocate(steps, types_, hasAvx512 ? 32 : 16);
  Writer writer(allocation, types_, labelCount_);
  for (const Step& step : steps) {
    writer.write(step);
  }
  return {writer.finish(data_), sizeof(Frame) + allocation.slotCount * slotBytes};
}

}  // namespace paraml::interp::kernel::x86
