// The loops round a kernel's passes:
//
//   for each row:
//     an edge, up to the first aligned vector, if the row is long
//     whole vectors, while they fit
//     edges, to the row's end
#include "interp/kernel/x86/generate.hpp"

#include <algorithm>
#include <bit>

#include "interp/kernel/x86/pass.hpp"

namespace paraml::interp::kernel::x86 {
namespace {

using namespace asmjit::x86;
using enum Inst::Id;
using Role = Step::Role;

constexpr std::array<Gp, 6> calleeSaved{rbx, rbp, r12, r13, r14, r15};
constexpr float wholeWeight = 8;
/// A row of fewer vectors is not worth aligning.
constexpr int alignedVectors = 16;

std::vector<Gp> registersForViews(Target target, const Program& program) {
  std::vector<Gp> registers{r13};
  if (!program.loop) {
    registers.insert(registers.end(), {turnsLeft, turnsTaken});
  }
  if (!mayCall(target, program)) {
    registers.insert(registers.end(), {rdx, rsi, rdi, r8, r9, r10, r11});
  }
  return registers;
}

/// A short turn waits on its own results, so several vectors take their turns together.
int strandCount(Target target, const Program& program) {
  if (!program.loop || program.fuelPerTurn > 48) {
    return 1;
  }
  return target == Target::Avx512 ? 4 : 2;
}

class Generator {
 public:
  Generator(Target target, const Program& program, const Layout& layout)
      : vectors_(listing_, target, widestLane(program)),
        memory_(vectors_, program, layout, registersForViews(target, program)),
        context_{program, vectors_, memory_},
        strands_(strandCount(target, program)),
        lanes_(static_cast<int>(vectors_.lanes)) {}

  Assembled run() {
    const Label row = listing_.newLabel();
    listing_.level = Level::Call;
    emitEntry();
    listing_.level = Level::Row;
    listing_.add(Role::Head, kIdNone, {row});
    listing_.level = Level::Vector;
    emitRow();
    listing_.emit(kIdDec, {inFrame(offsetof(Frame, rows))});
    listing_.emit(kIdJz, {exit_});
    memory_.nextRow();
    listing_.add(Role::LoopEnd, kIdJmp, {row});
    emitExit();
    return listing_.assemble(vectors_.hasAvx512);
  }

 private:
  void emitEntry() {
    for (const Gp& saved : calleeSaved) {
      listing_.emit(kIdPush, {saved});
    }
    listing_.emit(kIdPush, {rax});  // Aligns the stack
    listing_.emit(kIdMov, {frame, rdi});
    listing_.emit(kIdMov, {cursors, inFrame(offsetof(Frame, cursors))});
    listing_.emit(kIdMov, {rax, columns_});
    listing_.emit(kIdSub, {rax, Imm(strands_ * lanes_ + memory_.readAhead())});
    listing_.emit(kIdMov, {lastWhole_, rax});
    memory_.enter();
    listing_.emit(kIdMov, {rax, inFrame(offsetof(Frame, constants))});
    for (const Instruction& instruction : context_.program.instructions) {
      context_.constants.push_back(instruction.op == Op::Constant ? constant(instruction) : Reg());
      if (instruction.op == Op::Flag && !context_.flagged) {
        context_.flagged = vectors_.variable(vectors_.never());
      }
    }
  }

  Reg constant(const Instruction& instruction) {
    const bool isBool = instruction.kind == Kind::Bool;
    const unsigned width = std::min(isBool ? 8 : widthOf(instruction.kind), vectors_.widest);
    const Reg value = vectors_.broadcast(width, ptr(rax, 8 * static_cast<int>(instruction.item)));
    return isBool ? vectors_.nonZero(width, value) : value;
  }

  void emitRow() {
    const Label wholes = listing_.newLabel();
    const Label whole = listing_.newLabel();
    const Label rest = listing_.newLabel();
    const Label edge = listing_.newLabel();
    const Label end = listing_.newLabel();
    listing_.emit(kIdXor, {column, column});
    if (!context_.program.loop) {
      listing_.emit(kIdCmp, {columns_, Imm(alignedVectors * lanes_)});
      listing_.emit(kIdJl, {wholes});
      memory_.countUnaligned();
      listing_.emit(kIdJnz, {edge});
    }
    listing_.add(Role::Head, kIdNone, {wholes});
    listing_.emit(kIdCmp, {column, lastWhole_});
    listing_.emit(kIdJg, {rest});
    emitWholes(whole);
    listing_.bind(rest);
    listing_.emit(kIdMov, {rax, columns_});
    listing_.emit(kIdSub, {rax, column});
    listing_.emit(kIdJz, {end});
    listing_.emit(kIdMov, {ecx, Imm(lanes_)});
    listing_.emit(kIdCmp, {rax, rcx});
    listing_.emit(kIdCmovg, {rax, rcx});
    listing_.bind(edge);
    emitEdge();
    listing_.emit(kIdCmp, {column, columns_});
    listing_.add(Role::LoopEnd, kIdJl, {wholes});
    listing_.bind(end);
  }

  void emitWholes(const Label& head) {
    std::vector<Place> places;
    for (int strand = 0; strand < strands_; ++strand) {
      places.push_back({strand * lanes_});
    }
    memory_.openWindows();
    listing_.weight = wholeWeight;
    listing_.add(Role::Head, kIdNone, {head});
    emitPass(context_, places, wholeFault_);
    memory_.slideWindows();
    listing_.emit(kIdAdd, {column, Imm(strands_ * lanes_)});
    listing_.emit(kIdCmp, {column, lastWhole_});
    listing_.add(Role::LoopEnd, kIdJle, {head});
    listing_.weight = 1;
  }

  /// Of the rax points from `column` on.
  void emitEdge() {
    const Mem edgeEnd = inFrame(offsetof(Frame, edgeEnd));
    listing_.emit(kIdMov, {inFrame(offsetof(Frame, column)), column});
    listing_.emit(kIdLea, {rcx, ptr(column, rax)});
    listing_.emit(kIdMov, {edgeEnd, rcx});
    const Place place{0, vectors_.hasAvx512 ? firstLanes() : overlappingLanes()};
    emitPass(context_, {&place, 1}, exit_);
    listing_.emit(kIdMov, {column, edgeEnd});
  }

  Reg firstLanes() {
    listing_.emit(kIdMov, {rcx, Imm(-1)});
    listing_.emit(kIdBzhi, {rax, rcx, rax});
    return listing_.define(kIdKmovq, RegType::kX86_KReg, {rax});
  }

  /// Moves `column` back to where a vector fits, or to 0. The edge ends at rcx.
  Reg overlappingLanes() {
    constexpr int bytes = 32;
    std::array<std::uint8_t, 2 * bytes> table{};
    std::fill_n(table.begin(), bytes, 0xFF);
    const Mem zeros = listing_.data(table).cloneAdjusted(bytes);
    listing_.emit(kIdMov, {rax, columns_});
    listing_.emit(kIdSub, {rax, Imm(lanes_)});
    listing_.emit(kIdCmp, {column, rax});
    listing_.emit(kIdCmovg, {column, rax});
    listing_.emit(kIdXor, {eax, eax});
    listing_.emit(kIdTest, {column, column});
    listing_.emit(kIdCmovs, {column, rax});
    listing_.emit(kIdLea, {rcx, zeros});
    const auto lanesBefore = [&](std::size_t field) {
      listing_.emit(kIdMov, {rax, column});
      listing_.emit(kIdSub, {rax, inFrame(field)});
      return listing_.define(kIdVmovups, vectors_.maskType(),
                             {ptr(rcx, rax, std::countr_zero(vectors_.widest))});
    };
    const Reg early = lanesBefore(offsetof(Frame, column));
    return vectors_.logic(Op::Xor, early, lanesBefore(offsetof(Frame, edgeEnd)));
  }

  void emitExit() {
    listing_.bind(wholeFault_);
    listing_.emit(kIdMov, {inFrame(offsetof(Frame, column)), column});
    listing_.bind(exit_);
    if (context_.flagged) {
      vectors_.test(*context_.flagged);
      listing_.emit(kIdSetnz, {inFrame(offsetof(Frame, flagged), 1)});
    }
    listing_.emit(kIdVzeroupper, {});
    listing_.emit(kIdPop, {rax});
    std::for_each(calleeSaved.rbegin(), calleeSaved.rend(),
                  [&](const Gp& saved) { listing_.emit(kIdPop, {saved}); });
    listing_.emit(kIdRet, {});
  }

  Listing listing_;
  Vectors vectors_;
  Memory memory_;
  Context context_;
  int strands_;
  int lanes_;
  Label wholeFault_ = listing_.newLabel();
  Label exit_ = listing_.newLabel();
  Mem columns_ = inFrame(offsetof(Frame, columns));
  Mem lastWhole_ = inFrame(offsetof(Frame, lastWhole));
};

}  // namespace

std::int64_t laneCount(Target target, const Program& program) {
  return (target == Target::Avx512 ? 64 : 32) / widestLane(program);
}

Assembled generate(Target target, const Program& program, const Layout& layout) {
  return Generator(target, program, layout).run();
}

}  // namespace paraml::interp::kernel::x86
