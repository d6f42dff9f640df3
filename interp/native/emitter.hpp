// Turns a Plan into machine code. The common path of each instruction falls through, and whatever
// is rare goes out of line, after the last block.
#pragma once

#include <array>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "interp/native/assembler.hpp"
#include "interp/native/plan.hpp"
#include "interp/native/program.hpp"

namespace paraml::interp::native {

constexpr Place scratchPlace{Place::Kind::Register, code::Rep::Raw, scratchRegister};
constexpr Place realScratchPlace{Place::Kind::Register, code::Rep::Real64, machineRegisters - 1};
constexpr Place countPlace{Place::Kind::Register, code::Rep::Raw, countRegister};

class Emitter : public Assembler {
 public:
  Emitter(const Plan& plan, Program& program, CodeAddress address);

  void emitFunction();

  const auto& returnAddresses() const { return returnAddresses_; }
  /// Where each known call to a function that is not yet compiled ends.
  const auto& waitingCalls() const { return waitingCalls_; }

 private:
  struct Division {
    bool tagged = false;
    bool isSigned = false;
    bool floors = false;
    bool remainder = false;
  };

  struct ReturnAddress {
    CodeAddress address = 0;
    const SafePoint* safePoint = nullptr;
    code::PositionIndex position = 0;
  };

  /// A branch that only chooses what a register gets.
  struct Selection {
    Place to;
    std::array<Place, 2> from;
    code::BlockIndex join = 0;
  };

  // emitter.cpp: blocks, and what all instructions share.
  void planJumps();
  void emitSteps(code::BlockIndex block);
  void emitInstruction();
  void outOfLine(const Label& label, std::function<void()> code);
  void stopAt(Condition condition, CodeAddress stub);
  void noteReturnAddress(const Step& step, code::PositionIndex call);
  void openFrame();
  void closeFrame();

  const Step& step() const { return plan_.steps[point_]; }
  Place operand(std::size_t index) const {
    return plan_.places[plan_.usage.firstMention(point_) + index];
  }
  Place result() const { return operand(instruction_->operands.size()); }
  General target() const { return general(result().reg()); }
  bool mayPoint(std::size_t index) const;
  const code::Instruction* soleReader(std::size_t index) const;

  // emit_moves.cpp
  MachineOperand source(Place place);
  Memory memoryOf(Place place);
  General inGeneral(Place place);
  Real inReal(Place place);
  void move(Place to, Place from);
  void moveAtOnce(std::vector<Move> moves);
  void load(Place to, const Memory& from);
  void storeWord(const Memory& to, Place from);

  // emit_integers.cpp
  void emitBinary(Mnemonic mnemonic, Place left, Place right, bool commutes);
  std::pair<Place, Place> commutedOperands() const;
  void clearTag(const General& to, Place from);
  void tagResult(const General& value);
  void checkOverflow();
  void emitAdd(bool checked);
  void emitRawAdd();
  void emitSubtract(bool checked);
  void emitMultiply(bool checked);
  void emitXor();
  void emitShift(Mnemonic mnemonic, bool tagged);
  void emitUntag(Mnemonic mnemonic);

  // emit_division.cpp
  void emitDivision(Division division);
  void loadDivision(Division division, Place dividend, Place divisor);
  void divideWide(Division division);
  void finishDivision(Division division, const General& to);
  void divideByConstant(Division division, std::uint64_t divisor);
  void divideByPowerOfTwo(Division division, std::uint64_t divisor);
  void multiplyByReciprocal(Division division, const General& dividend, std::uint64_t divisor);

  // emit_reals.cpp
  void emitRealBinary(Mnemonic doubles, Mnemonic singles, bool commutes);
  void emitSignChange(Mnemonic mnemonic, bool flips);
  void emitSquareRoot();
  void emitIntToReal();
  void emitRealToInt();
  void emitConvertReal();
  void emitRealToBits();

  // emit_tests.cpp
  void emitTest();
  Condition compare(code::Op test);
  Condition compareBits(Condition condition);
  Condition compareReals(code::Op test);
  Condition compareDeeply();

  // emit_memory.cpp
  void emitAllocation(gc::Header header);
  void emitRecord(gc::Kind kind);
  void emitNewSequence(CodeAddress stub);
  void emitTagOf();
  void emitLength();
  Memory element(std::uint32_t bytes);
  void emitLoad();
  void emitLoadByte();
  void emitStore();
  void emitStoreByte();
  bool isFresh(std::size_t index) const;
  void emitAssignment(const Memory& slot, std::size_t valueIndex);
  void emitFreeze();

  // emit_selection.cpp
  void planSelection(code::BlockIndex block);
  void emitSelection(const Selection& selection);
  bool canSelectReal(code::BlockIndex block, const Selection& selection) const;
  bool isExtremum(code::BlockIndex block, const Selection& selection) const;
  std::array<Place, 2> comparedBy(code::BlockIndex block) const;
  void selectReal(const Selection& selection);

  // emit_watch.cpp
  void emitStoreCheck();

  // emit_control.cpp
  void passArguments();
  void emitCall(bool isTail);
  void emitCallClosure(bool isTail);
  void emitPrimitive();
  void emitReturn();
  void emitFuel();
  Memory handlerWord(code::BlockIndex handler, std::size_t index) const;
  void planHandlers();
  void emitPushHandler();
  void emitPopHandler(code::BlockIndex handler);
  void emitHandlerEntry(code::BlockIndex handler);
  void noteRaise(code::PositionIndex position, bool framed, CodeAddress tracer);
  void emitRaise(bool notesOrigin);
  void passException(code::BlockIndex handler);
  void emitJump();
  void emitBranch();
  void emitSwitch();
  void searchCases(const General& value, bool isRaw, std::span<const std::size_t> runs);
  void branchAmong(std::span<const std::pair<Condition, std::size_t>> cases);
  const Edge& edge(std::size_t index) const;
  void crossEdge(const Edge& edge);
  void followEdge(std::size_t index);
  void goTo(code::BlockIndex block);
  Label labelOfEdge(std::size_t index);
  bool isRepeated(code::BlockIndex head) const;
  bool repeatsHead(code::BlockIndex target) const;

  const Plan& plan_;
  Program& program_;
  const Stubs& stubs_;
  const Helpers& helpers_;

  std::vector<Label> labels_;  ///< By block
  /// By block: where going to it leads, which is itself unless it only jumps.
  std::vector<code::BlockIndex> destinations_;
  std::map<code::BlockIndex, Selection> selections_;
  std::map<code::BlockIndex, Label> handlerEntries_;
  /// Only these need a record: whatever the function raises itself goes straight to its handler.
  std::set<code::BlockIndex> handlersOfCalls_;
  /// By position, whether in a frame, and handler.
  std::map<std::tuple<code::PositionIndex, bool, code::BlockIndex>, Label> overflows_;
  std::map<std::uint64_t, Label> constants_;
  std::deque<std::pair<Label, std::function<void()>>> outOfLine_;
  std::vector<std::pair<Label, std::vector<Label>>> jumpTables_;
  std::vector<ReturnAddress> returnAddresses_;
  std::vector<std::pair<CodeAddress, const Descriptor*>> waitingCalls_;

  code::BlockIndex block_ = 0;
  code::BlockIndex following_ = noBlock;  ///< The block that will be emitted next
  code::BlockIndex handler_ = noHandler;
  Point point_ = 0;
  const code::Instruction* instruction_ = nullptr;
  std::int32_t allocatedBytes_ = 0;  ///< By a series of allocations, which moves `heapNext` once
  bool tagIsRaw_ = false;  ///< TagOf has left its result untagged for the next instruction
};

}  // namespace paraml::interp::native
