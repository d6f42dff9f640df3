// Makes kernels for stdlib/kernel/kernel.sig, which says what its operations mean.
//
// Equal values are one value. A rewrite never changes a bit of any result. What is made in the
// loop's turn but does not depend on the loop moves ahead of it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

#include "interp/kernel/program.hpp"
#include "interp/kernel/range.hpp"

namespace paraml::interp::kernel {

/// The exceptions of `checked`.
enum class Hazard : std::uint8_t { Div, Domain, Overflow };

/// Each method throws std::logic_error for operands of the wrong kind, or out of their scope.
class Builder {
 public:
  using Operands = std::span<const ValueId>;

  Kind kind(ValueId value) const { return nodes_.at(value).instruction.kind; }

  ValueId constant(Kind kind, std::uint64_t bits);
  ValueId load(Kind kind, std::uint32_t view);
  ValueId ramp(std::uint32_t view);
  ValueId gather(Kind kind, std::uint32_t view, ValueId index);
  ValueId apply(Op op, Operands operands);

  /// The Bool that is true where ML would raise that exception; nothing if it never would.
  std::optional<ValueId> hazard(Hazard hazard, ValueId active, Op op, Operands operands);

  void check(std::int64_t site, ValueId bad);
  void store(std::uint32_t view, ValueId value);
  void flag(ValueId value);

  /// Gives the values that a turn starts from.
  std::vector<ValueId> beginLoop(std::int64_t turns, Operands start);
  /// Gives their last values.
  std::vector<ValueId> endLoop(Operands next);

  struct Finished {
    std::string kernel;
    bool canFault;
  };
  Finished finish() const;

 private:
  class Writer;
  enum class Section : std::uint8_t { Ahead, Turn, After };

  struct Key {
    Instruction instruction;
    std::uint64_t literal = 0;  ///< A Constant's bits, or a Check's site

    bool operator==(const Key&) const = default;
  };
  struct KeyHash {
    std::size_t operator()(const Key& key) const;
  };
  struct Node : Key {
    Range range;
    Section section;
  };

  // builder.cpp
  static void require(bool condition, const char* complaint);
  void requireVisible(Operands operands) const;
  ValueId add(const Key& key, Range range, Section section);
  ValueId share(const Key& key, Range range);
  ValueId make(Op op, Kind kind, Operands operands);
  ValueId fold(Op op, Kind kind, Operands operands);

  template <class... Values>
  ValueId of(Op op, Values... operands) {
    return apply(op, std::array<ValueId, sizeof...(Values)>{operands...});
  }
  ValueId integer(Kind kind, Range::Bound n) {
    return constant(kind, static_cast<std::uint64_t>(n));
  }
  ValueId real(Kind kind, double x);
  ValueId convert(Kind kind, ValueId value) { return of(conversionTo(kind), value); }

  Op opOf(ValueId value) const { return nodes_[value].instruction.op; }
  ValueId operand(ValueId value, unsigned index) const {
    return nodes_[value].instruction.operands[index];
  }
  Range range(ValueId value) const { return nodes_[value].range; }
  bool isConstant(ValueId value) const { return opOf(value) == Op::Constant; }
  bool is(ValueId value, Range::Bound n) const {
    return isConstant(value) && !isReal(kind(value)) && range(value).low == n;
  }

  // rewrites.cpp. Each gives nothing where the operation stays as it is.
  std::optional<ValueId> rewrite(Op op, Operands operands);
  std::optional<ValueId> rewriteConversion(Kind to, ValueId x);
  std::optional<ValueId> rewriteSelect(ValueId test, ValueId yes, ValueId no);
  std::optional<ValueId> rewriteNot(ValueId x);
  std::optional<ValueId> rewriteLogic(Op op, ValueId x, ValueId y);
  std::optional<ValueId> rewriteComparison(Op op, ValueId x, ValueId y);
  std::optional<ValueId> rewriteArithmetic(Op op, ValueId x, ValueId y);
  std::optional<ValueId> rewriteDivide(ValueId x, ValueId y);
  std::optional<ValueId> truthWithin(ValueId number) const;
  bool fitsInt32(Op op, ValueId x, ValueId y) const;
  ValueId inInt32(Op op, ValueId x, ValueId y);

  // division.cpp
  ValueId divide(Op op, ValueId x, ValueId y);
  ValueId divideByVariable(Op op, ValueId x, ValueId y);
  ValueId quotientByConstant(bool roundsDown, ValueId x, Range::Bound divisor);
  ValueId unsignedQuotient(ValueId x, Range::Bound divisor);
  ValueId knownWithin(ValueId value, Range range);

  // hazards.cpp
  std::optional<ValueId> integerOverflow(Op op, ValueId x, ValueId y);
  ValueId productOverflow(ValueId x, ValueId y);
  ValueId realOverflow(Kind to, ValueId x);
  ValueId outside(ValueId value, Range possible, Range allowed);

  std::vector<Node> nodes_;
  std::unordered_map<Key, ValueId, KeyHash> shared_;
  std::vector<ValueId> effects_;  ///< Checks, flags and stores
  std::vector<ValueId> carried_;  ///< Consecutive
  std::vector<ValueId> next_;
  std::int64_t turns_ = 0;
  Section section_ = Section::Ahead;
};

}  // namespace paraml::interp::kernel
