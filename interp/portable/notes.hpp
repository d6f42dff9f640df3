// Turns the primitives of lang/code/marks.hpp into notes, which say where a frame has the values
// that a mark names. Only a statement leaves a step; the rest cost nothing but a longer life for
// those values.
#pragma once

#include <optional>
#include <vector>

#include "interp/liveness.hpp"
#include "interp/portable/slots.hpp"

namespace paraml::interp::portable {

struct Note {
  struct Place {
    enum class Kind : std::uint8_t { Absent, Constant, Slot, Field };

    Kind kind = Kind::Absent;
    code::Rep rep = code::Rep::Word;
    Slot slot = 0;
    Word bits = 0;  ///< The constant, or which field of the object in the slot
  };

  std::uint32_t mark = 0;
  std::int64_t flags = 0;
  bool givesValue = false;  ///< It is of a call whose result is a Word
  std::vector<Place> places;
};

/// A copy of a function in which each mark is one instruction: a Primitive with no result, whose
/// operands are the registers and constants that hold its values.
class NotedFunction {
 public:
  /// Nothing if the function has no marks.
  static std::optional<NotedFunction> of(const Descriptor& descriptor);

  const code::Function& function() const { return function_; }

  static bool isMark(const code::Instruction& instruction) {
    return instruction.op == code::Op::Primitive && instruction.results.empty();
  }
  bool isStatement(const code::Instruction& mark) const { return marks_[mark.number].isStatement; }

  /// For a frame that stands at an instruction of a block, if a mark describes that.
  std::optional<Note> noteAt(const code::Block& block, std::size_t index,
                             const RegisterSet& liveAfter, const Slots& slots) const;

 private:
  struct Mark {
    std::uint32_t number = 0;
    std::int64_t flags = 0;
    bool isStatement = false;
    std::vector<code::Rep> reps;
    std::vector<std::optional<std::uint32_t>> fields;  ///< Of the operand, if not itself
  };

  explicit NotedFunction(const Descriptor& descriptor);

  void gather(code::Block& block);
  void foldFields();
  const code::Instruction* markFor(const code::Block& block, std::size_t index) const;

  const LoadedUnit* unit_;
  code::Function function_;
  std::vector<Mark> marks_;
};

}  // namespace paraml::interp::portable
