// The operations of paraML, defined once for the IR, the bytecode and both engines.
//
// Each entry is X(name, effect). The library reaches an operation as `_prim "Name" : type`.
// Nothing here checks its operands unless it says so: bounds, zero divisors and shift counts are
// tested by ML code, where the optimiser can see the tests.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// clang-format off
#define PARAML_OPS(X)                                                                              \
  /* Tagged integers. The first three raise Overflow. The divisor is not 0, nor is a quotient   */ \
  /* that of the least integer by ~1. Quot and Rem round to zero, Div and Mod downwards.        */ \
  X(AddInt, Raises) X(SubInt, Raises) X(MulInt, Raises)                                            \
  X(QuotInt, Pure) X(RemInt, Pure) X(DivInt, Pure) X(ModInt, Pure)                                 \
  /* Tagged words, modulo 2^63. A shift count is tagged and below 63. */                           \
  X(AddWord, Pure) X(SubWord, Pure) X(MulWord, Pure) X(DivWord, Pure) X(ModWord, Pure)             \
  X(XorWord, Pure) X(ShiftLeftWord, Pure) X(ShiftRightWord, Pure) X(ShiftSignedWord, Pure)         \
  /* Raw words, modulo 2^64. Div and Mod are unsigned, Quot and Rem signed, with divisors as */    \
  /* above. A shift count is tagged and below 64.                                            */    \
  X(AddRaw, Pure) X(SubRaw, Pure) X(MulRaw, Pure) X(DivRaw, Pure) X(ModRaw, Pure)                  \
  X(QuotRaw, Pure) X(RemRaw, Pure)                                                                 \
  X(XorRaw, Pure) X(ShiftLeftRaw, Pure) X(ShiftRightRaw, Pure) X(ShiftSignedRaw, Pure)             \
  /* Two tagged or two raw operands. */                                                            \
  X(And, Pure) X(Or, Pure)                                                                         \
  /* Raw to tagged (dropping the top bit), and back with sign or zero extension. */                \
  X(Tag, Pure) X(UntagSigned, Pure) X(UntagUnsigned, Pure)                                         \
  /* Reals of the operands' width. */                                                              \
  X(AddReal, Pure) X(SubReal, Pure) X(MulReal, Pure) X(DivReal, Pure)                              \
  X(NegReal, Pure) X(AbsReal, Pure) X(SqrtReal, Pure)                                              \
  /* Tagged integer to real; real to tagged integer, towards zero and known to fit; real to the */ \
  /* other width; a real to its bits (Raw, zero-extended) and back.                             */ \
  X(IntToReal, Pure) X(RealToInt, Pure) X(ConvertReal, Pure)                                       \
  X(RealToBits, Pure) X(BitsToReal, Pure)                                                          \
  /* Tests, which give a bool. The first five compare the 64 bits of two Words or two Raws: */     \
  /* Less is signed, Below unsigned. Tests of reals are false for a NaN. EqualDeep is ML's  */     \
  /* `=` on two Words of any shape and depth.                                               */     \
  X(Equal, Pure) X(Less, Pure) X(LessEqual, Pure) X(Below, Pure) X(BelowEqual, Pure)               \
  X(EqualReal, Pure) X(LessReal, Pure) X(LessEqualReal, Pure)                                      \
  X(IsImmediate, Pure) X(EqualDeep, Pure)                                                          \
  /* NewRef (value), GetRef (ref), SetRef (ref, value): of the value's representation. */          \
  X(NewRef, Reads) X(GetRef, Reads) X(SetRef, Writes)                                              \
  /* Sequences: vectors, arrays and strings. Length (sequence) counts elements. Load (sequence, */ \
  /* index) and Store (sequence, index, value) are of the value's representation; a byte is a   */ \
  /* tagged 0..255. Freeze (array) turns an array into a vector where it stands, and gives it.  */ \
  X(Length, Pure) X(Load, Reads) X(Store, Writes) X(LoadByte, Reads) X(StoreByte, Writes)          \
  X(Freeze, Writes)                                                                                \
  /* NewArray (length, value) is filled with the value, and is of its representation.  */          \
  /* NewBytes (length) is a byte array whose elements are yet to be stored.            */          \
  X(NewArray, Reads) X(NewBytes, Reads)                                                            \
  /* Its operand, of the same representation. In the library, an unchecked cast. */                \
  X(Move, Pure)                                                                                    \
  /* The rest are not open to the library; lang/code/unit.hpp describes them. */                   \
  X(Record, Pure) X(Closure, Pure) X(Field, Pure) X(TagOf, Pure)                                   \
  X(Primitive, Writes) X(Call, Writes) X(CallClosure, Writes) X(Fuel, Writes)                      \
  X(PushHandler, Writes) X(PopHandler, Writes)                                                     \
  X(Jump, Exits) X(Branch, Exits) X(Switch, Exits) X(Return, Exits)                                \
  X(TailCall, Exits) X(TailCallClosure, Exits) X(Raise, Exits) X(Reraise, Exits)
// clang-format on

namespace paraml::code {

enum class Op : std::uint8_t {
#define PARAML_OP(name, effect) name,
  PARAML_OPS(PARAML_OP)
#undef PARAML_OP
};

enum class Effect : std::uint8_t {
  Pure,    ///< The same operands give the same result
  Reads,   ///< May be dropped when unused, but neither moved nor shared
  Raises,  ///< Pure, but for raising Overflow
  Writes,  ///< Must run, where it stands
  Exits,   ///< Ends a block
};

constexpr Effect effectOf(Op op) {
  constexpr Effect effects[] = {
#define PARAML_OP(name, effect) Effect::effect,
      PARAML_OPS(PARAML_OP)
#undef PARAML_OP
  };
  return effects[static_cast<int>(op)];
}

inline constexpr std::string_view opNames[] = {
#define PARAML_OP(name, effect) #name,
    PARAML_OPS(PARAML_OP)
#undef PARAML_OP
};

constexpr std::string_view nameOf(Op op) {
  return opNames[static_cast<int>(op)];
}

constexpr bool isTest(Op op) {
  return op >= Op::Equal && op <= Op::EqualDeep;
}

/// Stores have no result in bytecode; in ML they give unit.
constexpr bool isStore(Op op) {
  return op == Op::SetRef || op == Op::Store || op == Op::StoreByte;
}

/// An engine may raise OutOfMemory at one of these, as at a call, a primitive or Fuel.
constexpr bool isNewSequence(Op op) {
  return op == Op::NewArray || op == Op::NewBytes;
}

/// The operation that the library may call by this name.
constexpr std::optional<Op> libraryOp(std::string_view name) {
  for (int op = 0; op <= static_cast<int>(Op::Move); ++op) {
    if (opNames[op] == name) {
      return static_cast<Op>(op);
    }
  }
  return std::nullopt;
}

}  // namespace paraml::code
