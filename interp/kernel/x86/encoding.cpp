#include "interp/kernel/x86/encoding.hpp"

#include <stdexcept>
#include <string>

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
    assembler_.addEncodingOptions(asmjit::EncodingOptions::kOptimizedAlign);
    for (std::uint32_t index = 0; index < labelCount; ++index) {
      assembler_.newLabel();
    }
  }

  void write(Step step) {
    if (step.role == Role::Bind || step.role == Role::Head) {
      if (step.role == Role::Head && step.weight > 1) {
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

std::vector<std::uint8_t> encode(std::span<const Step> steps, const Allocation& allocation,
                                 std::span<const RegType> types, std::uint32_t labelCount,
                                 std::span<const std::uint8_t> data) {
  Writer writer(allocation, types, labelCount);
  for (const Step& step : steps) {
    writer.write(step);
  }
  return writer.finish(data);
}

}  // namespace paraml::interp::kernel::x86
