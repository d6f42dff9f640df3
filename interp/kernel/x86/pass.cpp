#include "interp/kernel/x86/pass.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace paraml::interp::kernel::x86 {
namespace {

using namespace asmjit::x86;
using enum Inst::Id;

/// How much more often a turn runs than what is round it, for the register allocator.
constexpr float turnWeight = 32;

/// How many points ahead a gather's elements are fetched.
constexpr int prefetchDistance = 128;

/// The instructions that a gather's position needs, if they are few and cheap; otherwise none.
std::set<ValueId> sliceFor(std::span<const Instruction> instructions, const Instruction& gather) {
  constexpr std::size_t most = 32;
  std::set<ValueId> slice;
  std::vector pending{gather.operands[0]};
  while (!pending.empty()) {
    const ValueId value = pending.back();
    pending.pop_back();
    const Op op = instructions[value].op;
    if (op >= Op::Gather || isElementary(op) || slice.size() == most) {
      return {};
    }
    if (op != Op::Constant && slice.insert(value).second) {
      std::ranges::copy(instructions[value].used(), std::back_inserter(pending));
    }
  }
  return slice;
}

class Pass {
 public:
  Pass(const Context& context, std::span<const Place> places)
      : context_(context),
        instructions_(context.program.instructions),
        vectors_(context.vectors),
        listing_(vectors_.listing),
        arithmetic_(vectors_) {
    for (const Place& place : places) {
      strands_.push_back({place, context.constants});
    }
  }

  void emit(const Label& fault) {
    const Program& program = context_.program;
    const auto stores = static_cast<ValueId>(
        std::ranges::find(instructions_, Op::Store, &Instruction::op) - instructions_.begin());
    if (!strands_[0].place.edge && !program.loop) {
      emitPrefetches();
    }
    emitRange(0, program.loop.value_or(stores));
    if (program.loop) {
      emitLoop();
      emitRange(program.end + 1, stores);
    }
    if (bad_) {
      vectors_.test(*bad_);
      listing_.emit(kIdJnz, {fault});
    }
    if (program.loop) {
      listing_.emit(kIdShr, {turnsTaken, Imm(std::countr_zero(vectors_.countUnit()))});
      listing_.emit(kIdAdd, {inFrame(offsetof(Frame, turns)), turnsTaken});
    }
    emitRange(stores, instructions_.size());
  }

 private:
  /// The work on one vector.
  struct Strand {
    Place place;
    std::vector<Reg> values;  ///< By instruction
  };

  Reg inLanes(const Strand& strand, const Reg& mask) {
    return strand.place.edge ? vectors_.logic(Op::And, mask, *strand.place.edge) : mask;
  }

  void emitPrefetches() {
    Strand ahead{{prefetchDistance}, context_.constants};
    for (const Instruction& gather : instructions_) {
      const std::set<ValueId> slice =
          gather.op == Op::Gather ? sliceFor(instructions_, gather) : std::set<ValueId>();
      if (slice.empty()) {
        continue;
      }
      const Label skip = listing_.newLabel();
      context_.memory.skipUnlessLarge(gather.item, skip);
      listing_.emit(kIdLea, {rax, ptr(column, prefetchDistance)});
      listing_.emit(kIdCmp, {rax, inFrame(offsetof(Frame, lastWhole))});
      listing_.emit(kIdJg, {skip});
      for (const ValueId value : slice) {
        ahead.values[value] = emitInstruction(ahead, instructions_[value]);
      }
      context_.memory.prefetch(gather.item, ahead.values[gather.operands[0]]);
      listing_.bind(skip);
    }
  }

  void emitRange(ValueId first, ValueId end) {
    for (Strand& strand : strands_) {
      for (ValueId value = first; value < end; ++value) {
        if (instructions_[value].op != Op::Constant) {
          strand.values[value] = emitInstruction(strand, instructions_[value]);
        }
      }
    }
  }

  Reg emitInstruction(const Strand& strand, const Instruction& instruction) {
    Memory& memory = context_.memory;
    const auto operand = [&] { return strand.values[instruction.used().back()]; };
    switch (instruction.op) {
      case Op::Load:
        return instruction.kind == Kind::Bool
                   ? memory.loadMask(instruction.item, strand.place)
                   : memory.load(instruction.item, widthOf(instruction.kind), strand.place);
      case Op::Ramp:
        return memory.ramp(instruction.item, strand.place);
      case Op::Gather:
        return memory.gather(instruction.item, operand());
      case Op::Store:
        memory.store(instruction.item, operand(), strand.place);
        return {};
      case Op::Check: {
        const Reg bad = inLanes(strand, operand());
        bad_ = bad_ ? vectors_.logic(Op::Or, *bad_, bad) : bad;
        return {};
      }
      case Op::Flag:
        vectors_.assign(*context_.flagged,
                        vectors_.logic(Op::Or, *context_.flagged, inLanes(strand, operand())));
        return {};
      case Op::Carried:
        return vectors_.variable(operand());
      case Op::Next:
      case Op::Result:
        return operand();
      default:
        return emitOperator(strand, instruction);
    }
  }

  Reg emitOperator(const Strand& strand, const Instruction& instruction) {
    const Instruction& first = instructions_[instruction.operands[0]];
    if (isConversion(instruction.op) && first.op == Op::Load && first.kind == Kind::Bool) {
      return context_.memory.load(first.item, arithmetic_.widthOf(instruction.kind), strand.place);
    }
    for (unsigned side = 0; side < 2 && instruction.op == Op::And; ++side) {
      const Instruction& inverse = instructions_[instruction.operands[side]];
      if (inverse.op == Op::Not && inverse.kind == Kind::Bool) {
        return vectors_.without(strand.values[instruction.operands[1 - side]],
                                strand.values[inverse.operands[0]]);
      }
    }
    std::array<Held, 3> operands;
    std::ranges::transform(instruction.used(), operands.begin(), [&](ValueId value) {
      return Held{strand.values[value], instructions_[value].kind, instructions_[value].bits};
    });
    return arithmetic_.apply(instruction, {operands.data(), instruction.used().size()});
  }

  void emitLoop() {
    const Program& program = context_.program;
    const std::span turn(instructions_.begin() + *program.loop,
                         instructions_.begin() + program.end);
    const bool checks = std::ranges::count(turn, Op::Check, &Instruction::op) != 0;
    if (checks) {
      bad_ = vectors_.variable(bad_ ? *bad_ : vectors_.never());
    }
    const std::optional<Reg> badSoFar = bad_;
    const Label head = listing_.newLabel();
    const Label done = listing_.newLabel();
    listing_.emit(kIdMov, {rax, inFrame(offsetof(Frame, constants))});
    listing_.emit(kIdMov, {turnsLeft, qword_ptr(rax, 8 * static_cast<int>(turn[0].item))});
    listing_.emit(kIdXor, {turnsTaken, turnsTaken});
    listing_.weight *= turnWeight;
    listing_.add(Step::Role::Head, kIdNone, {head});
    emitTest(done);
    for (Strand& strand : strands_) {
      emitTurn(strand);
    }
    if (checks) {
      vectors_.assign(*badSoFar, *bad_);
      bad_ = badSoFar;
    }
    listing_.add(Step::Role::LoopEnd, kIdJmp, {head});
    listing_.weight /= turnWeight;
    listing_.bind(done);
  }

  void emitTest(const Label& done) {
    for (const Strand& strand : strands_) {
      const bool isFirst = &strand == &strands_.front();
      vectors_.count(isFirst ? rcx : rax,
                     inLanes(strand, strand.values[context_.program.firstCarried]));
      if (!isFirst) {
        listing_.emit(kIdAdd, {rcx, rax});
      }
    }
    listing_.emit(kIdJz, {done});
    listing_.emit(kIdSub, {turnsLeft, Imm(1)});
    listing_.emit(kIdJl, {done});
    listing_.emit(kIdAdd, {turnsTaken, rcx});
  }

  void emitTurn(Strand& strand) {
    const Program& program = context_.program;
    std::set<std::uint32_t> variables;
    for (ValueId value = program.firstCarried; value < *program.loop; ++value) {
      variables.insert(strand.values[value].id());
    }
    for (ValueId value = *program.loop + 1; value < program.end; ++value) {
      const Instruction& instruction = instructions_[value];
      Reg& result = strand.values[value];
      result = emitInstruction(strand, instruction);
      if (instruction.op == Op::Next && variables.contains(result.id())) {
        result = vectors_.variable(result);
      }
    }
    for (ValueId next = program.end - 1; instructions_[next].op == Op::Next; --next) {
      vectors_.assign(strand.values[instructions_[next].operands[0]], strand.values[next]);
    }
  }

  const Context& context_;
  const std::vector<Instruction>& instructions_;
  Vectors& vectors_;
  Listing& listing_;
  Arithmetic arithmetic_;
  std::vector<Strand> strands_;
  std::optional<Reg> bad_;  ///< The lanes, of any strand, in which a check has failed
};

}  // namespace

void emitPass(const Context& context, std::span<const Place> places, const Label& fault) {
  Pass(context, places).emit(fault);
}

}  // namespace paraml::interp::kernel::x86
