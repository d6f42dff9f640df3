// A kernel as ML holds it: a byte string, which a Builder makes and `decode` validates.
//
//   | hash | version | count | count Instructions ... | constants, 8 bytes each ... |
//    \________________________ the code ___________/
//
// Kernels with the same code share their machine code. An instruction's operands are earlier
// instructions. There is at most one loop, and the stores come last:
//
//   ... Carried+ Loop ... Next+ End ... Store*
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace paraml::interp::kernel {

/// As InternalKind.t.
enum class Kind : std::uint8_t { Bool, Int32, Int, Real32, Real };

constexpr unsigned widthOf(Kind kind) {
  return kind == Kind::Bool ? 1 : kind == Kind::Int32 || kind == Kind::Real32 ? 4 : 8;
}
constexpr bool isInteger(Kind kind) {
  return kind == Kind::Int32 || kind == Kind::Int;
}
constexpr bool isReal(Kind kind) {
  return kind == Kind::Real32 || kind == Kind::Real;
}

// clang-format off
enum class Op : std::uint8_t {
  // As InternalOperator.t. A Builder rewrites Rem, Div, Mod and ToBool, and comparisons of Bools.
  Add, Subtract, Multiply, Negate, Abs, Min, Max,
  Quot, Rem, Div, Mod,
  And, Or, Xor, Not,
  ShiftLeft, ShiftRight, ShiftRightZeros,
  Equal, NotEqual, Less, LessEqual,
  Select,
  Divide, Sqrt, Exp, Ln, Sin, Cos, Tan, Atan, Tanh, Atan2, Pow,
  Floor, Ceil, Trunc, Round,
  ToBool, ToInt32, ToInt, ToReal32, ToReal,

  MultiplyHigh,  ///< The high half of an unsigned product; the last of the operators
  Constant,      ///< `item` numbers a constant
  Load,          ///< `item` numbers a view, in these four
  Ramp,
  Gather,        ///< At the operand, an Int which counts from the buffer's start
  Store,
  Check,         ///< `item` numbers the constant that is its site
  Flag,
  Carried,       ///< The operand is its first value. The first one says that the point goes on
  Loop,          ///< `item` numbers the constant that limits the turns
  Next,          ///< A Carried and its next value. All take effect together, at End
  End,
  Result,        ///< The last value of a Carried
};
// clang-format on

constexpr bool isOperator(Op op) {
  return op <= Op::MultiplyHigh;
}
constexpr bool isComparison(Op op) {
  return op >= Op::Equal && op <= Op::LessEqual;
}
constexpr bool isConversion(Op op) {
  return op >= Op::ToBool && op <= Op::ToReal;
}
constexpr bool isElementary(Op op) {
  return op >= Op::Exp && op <= Op::Pow;
}
constexpr bool usesView(Op op) {
  return op >= Op::Load && op <= Op::Store;
}

constexpr Op conversionTo(Kind kind) {
  return static_cast<Op>(static_cast<int>(Op::ToBool) + static_cast<int>(kind));
}

constexpr unsigned operandCount(Op op) {
  using enum Op;
  switch (op) {
    case Constant:
    case Load:
    case Ramp:
    case Loop:
    case End:
      return 0;
    case Negate:
    case Abs:
    case Not:
      return 1;
    case Atan2:
    case Pow:
    case MultiplyHigh:
    case Next:
      return 2;
    case Select:
      return 3;
    default:
      return op <= Divide ? 2 : 1;
  }
}

/// Whether an operator's last operand may be of this kind.
constexpr bool takes(Op op, Kind kind) {
  if (op <= Op::Max) {
    return kind != Kind::Bool;
  }
  if (op >= Op::And && op <= Op::Not) {
    return !isReal(kind);
  }
  if (op <= Op::ShiftRightZeros || op == Op::MultiplyHigh) {
    return isInteger(kind);
  }
  return op < Op::Divide || op > Op::Round || isReal(kind);
}

/// Nothing if the operator does not take such operands.
std::optional<Kind> resultOf(Op op, std::span<const Kind> operands);

/// The number of an instruction.
using ValueId = std::uint32_t;

struct Instruction {
  Op op = Op::End;
  Kind kind = Kind::Bool;  ///< Of its result, or else of its operands
  /// An integer fits this many bits, with its sign: 8, 16, 32, 52 or 64. A lie gives wrong values,
  /// and does no other harm.
  std::uint16_t bits = 0;
  std::uint32_t item = 0;
  std::array<ValueId, 3> operands{};

  bool operator==(const Instruction&) const = default;
  std::span<const ValueId> used() const { return {operands.data(), operandCount(op)}; }
};

/// An instruction that uses a view.
struct Access {
  Op op;
  std::uint32_t width;  ///< Of an element, as a power of two; 0 for a Ramp
  std::uint32_t view;
};

/// Validated code. Here the `item` of an instruction that uses a view numbers its Access.
struct Program {
  std::vector<Instruction> instructions;
  std::vector<Access> accesses;
  std::size_t constantCount = 0;
  std::size_t viewCount = 0;
  std::optional<ValueId> loop;
  ValueId firstCarried = 0;
  ValueId end = 0;
  std::int64_t fuelPerPoint = 1;
  std::int64_t fuelPerTurn = 0;
};

/// The parts of a kernel's bytes.
struct Encoded {
  std::uint64_t hash;
  std::string_view code;
  std::string_view constants;

  std::int64_t constant(std::size_t index) const;
  bool suits(const Program& program) const {
    return constants.size() / sizeof(std::uint64_t) >= program.constantCount;
  }
};

std::string encode(std::span<const Instruction> instructions,
                   std::span<const std::uint64_t> constants);
std::optional<Encoded> split(std::string_view kernel);
std::optional<Program> decode(std::string_view code);

}  // namespace paraml::interp::kernel
