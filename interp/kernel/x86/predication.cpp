#include "interp/kernel/x86/predication.hpp"

#include <algorithm>
#include <optional>

namespace paraml::interp::kernel::x86 {
namespace {

using enum asmjit::x86::Inst::Id;
using Role = Step::Role;

constexpr std::array wideArithmetic{kIdVaddpd, kIdVsubpd, kIdVmulpd, kIdVpaddq, kIdVpsubq};
constexpr std::array narrowArithmetic{kIdVaddps, kIdVsubps, kIdVmulps, kIdVpaddd, kIdVpsubd};
constexpr std::array comparisons{kIdVcmppd, kIdVcmpps,   kIdVpcmpb,   kIdVpcmpw,   kIdVpcmpd,
                                 kIdVpcmpq, kIdVptestmb, kIdVptestmw, kIdVptestmd, kIdVptestmq};
constexpr std::array ands{kIdKandb, kIdKandw, kIdKandd, kIdKandq};

bool isAmong(Mnemonic mnemonic, std::span<const Mnemonic> mnemonics) {
  return std::ranges::find(mnemonics, mnemonic) != mnemonics.end();
}

class Predicator {
 public:
  Predicator(const std::vector<Step>& steps, std::size_t registerCount)
      : mentions_(registerCount), places_(registerCount) {
    for (const Step& step : steps) {
      step.forEachVirtual([&](std::uint32_t index) { ++mentions_[index]; });
    }
    for (const Step& step : steps) {
      if (!maskArithmetic(step) && !maskComparison(step, 1, 2) && !maskComparison(step, 2, 1)) {
        result.push_back(step);
      }
      if (step.role == Role::Define) {
        places_[Operand::virtIdToIndex(step.operands[0].id())] = result.size() - 1;
      } else if (step.role != Role::Effect) {
        barrier_ = result.size();
      }
    }
  }

  std::vector<Step> result;

 private:
  /// The step that makes this operand, if nothing else uses it and it may be done here instead.
  std::optional<Step> movable(const Operand& operand, std::span<const Mnemonic> mnemonics) const {
    const std::uint32_t index = Operand::virtIdToIndex(operand.id());
    const Step& maker = result[places_[index]];
    const bool isFree =
        mentions_[index] == 2 && places_[index] >= barrier_ && !maker.options.predicate.isValid();
    return isFree && isAmong(maker.mnemonic, mnemonics) ? std::optional(maker) : std::nullopt;
  }

  bool maskArithmetic(const Step& blend) {
    if (blend.mnemonic != kIdVblendmpd && blend.mnemonic != kIdVblendmps) {
      return false;
    }
    std::optional<Step> masked = movable(
        blend.operands[2], blend.mnemonic == kIdVblendmpd ? wideArithmetic : narrowArithmetic);
    if (masked) {
      result.push_back(
          {Role::Define, kIdVmovaps, {blend.operands[0], blend.operands[1]}, {}, blend.weight});
      masked->role = Role::Update;
      replace(blend, *masked, blend.options.predicate);
    }
    return masked.has_value();
  }

  bool maskComparison(const Step& both, std::size_t compared, std::size_t other) {
    if (!isAmong(both.mnemonic, ands)) {
      return false;
    }
    const std::optional<Step> masked = movable(both.operands[compared], comparisons);
    if (masked) {
      replace(both, *masked, both.operands[other].as<Reg>());
    }
    return masked.has_value();
  }

  void replace(const Step& old, Step masked, const Reg& predicate) {
    masked.operands[0] = old.operands[0];
    masked.options.predicate = predicate;
    result.push_back(masked);
  }

  std::vector<std::uint32_t> mentions_;  ///< By virtual register
  std::vector<std::size_t> places_;      ///< Of the steps that make them, in the result
  std::size_t barrier_ = 0;              ///< No step moves past a label, a call or an update
};

}  // namespace

std::vector<Step> predicate(const std::vector<Step>& steps, std::size_t registerCount) {
  return std::move(Predicator(steps, registerCount).result);
}

}  // namespace paraml::interp::kernel::x86
