// Machine instructions whose vector and mask registers are virtual. General registers are real.
//
// A listing has three parts, which run once a call, once a row, and for each vector. A computation
// goes in the first part that has all its operands, is shared there, and is dropped if unused.
#pragma once

#include <asmjit/x86.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "interp/kernel/x86/generate.hpp"

namespace paraml::interp::kernel::x86 {

using asmjit::Imm;
using asmjit::Label;
using asmjit::Operand;
using asmjit::RegType;
using asmjit::x86::Mem;
using asmjit::x86::Reg;
using Mnemonic = asmjit::x86::Inst::Id;
using Operands = std::initializer_list<Operand>;

constexpr asmjit::x86::Gp frame = asmjit::x86::rbx;

enum class Level : std::uint8_t { Call, Row, Vector };

struct Options {
  Reg predicate;         ///< An AVX-512 mask, if any
  bool zeroes = false;   ///< Lanes outside the predicate become zero
  bool mayFold = false;  ///< The third operand may be in memory
};

struct Step {
  enum class Role : std::uint8_t {
    Effect,   ///< Reads its virtual registers
    Define,   ///< Only writes its first operand
    Update,   ///< Reads and writes its first operand
    Clobber,  ///< Spoils every vector and mask register
    Bind,     ///< Of a label
    Head,     ///< The same, where a loop begins
    LoopEnd,  ///< A jump back to a Head
  };

  Role role = Role::Effect;
  Mnemonic mnemonic = Mnemonic::kIdNone;
  std::array<Operand, 4> operands{};
  Options options{};
  float weight = 1;  ///< How often it runs, roughly

  /// Calls `visit(id)` for each mention of a virtual register, counted from 0.
  template <class Visit>
  void forEachVirtual(Visit visit) const {
    const auto offer = [&](std::uint32_t id) {
      if (Operand::isVirtId(id)) {
        visit(Operand::virtIdToIndex(id));
      }
    };
    for (const Operand& operand : operands) {
      offer(operand.isReg() ? operand.id() : operand.isMem() ? operand.as<Mem>().indexId() : 0);
    }
    offer(options.predicate.id());
  }
};

class Listing {
 public:
  /// Where the next steps go, but for those of `compute`.
  Level level = Level::Vector;
  float weight = 1;

  /// A function of registers and immediates.
  Reg compute(Mnemonic mnemonic, RegType type, Operands sources, const Options& options = {});

  /// The same, for what depends on memory or on general registers, or is to be updated.
  Reg define(Mnemonic mnemonic, RegType type, Operands sources, const Options& options = {});

  /// Keeps what is computed from a register from moving ahead of its updates.
  void letVary(const Reg& reg) { levels_[Operand::virtIdToIndex(reg.id())] = Level::Vector; }

  void emit(Mnemonic mnemonic, Operands operands, const Options& options = {}) {
    add(Step::Role::Effect, mnemonic, operands, options);
  }
  void add(Step::Role role, Mnemonic mnemonic, Operands operands, const Options& options = {});

  Label newLabel() { return Label(labelCount_++); }
  void bind(const Label& label) { add(Step::Role::Bind, Mnemonic::kIdNone, {label}); }

  /// Memory that follows the code.
  Mem data(std::span<const std::uint8_t> bytes);

  /// Runs `make` with the steps going to another level.
  template <class Make>
  Reg at(Level other, Make make) {
    const Level before = std::exchange(level, other);
    const Reg result = make();
    level = before;
    return result;
  }

  /// Allocates the registers.
  Assembled assemble(bool hasAvx512) const;

 private:
  std::vector<Step> withoutDead(const std::vector<Step>& all) const;

  std::array<std::vector<Step>, 3> parts_;
  std::vector<Level> levels_;  ///< By virtual register
  std::vector<RegType> types_;
  std::map<std::vector<std::uint64_t>, Reg> shared_;
  std::vector<std::uint8_t> data_;
  std::uint32_t labelCount_ = 1;  ///< The first is the data's
};

}  // namespace paraml::interp::kernel::x86
