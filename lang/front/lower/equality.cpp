// `=`, by the type of its operands. What a type does not settle is left to EqualDeep.

#include <utility>

#include "lang/front/lower/lowering.hpp"

namespace paraml::front {
namespace {

using code::Op;
using core::ExprId;

constexpr std::size_t maxComparedFields = 8;

}  // namespace

ExprId Lowering::equality(Type* type, ExprId left, ExprId right) {
  std::size_t budget = maxComparedFields;
  return equality(type, left, right, budget);
}

/// Small records are compared field by field, so they need not be built. `budget` is how many
/// more fields may be.
ExprId Lowering::equality(Type* type, ExprId left, ExprId right, std::size_t& budget) {
  Type* revealed = types_.reveal(type);
  if (revealed->kind == Type::Kind::Constructed && revealed->name->builtin == Builtin::String) {
    return stringEquality(left, right);
  }
  if (revealed->kind != Type::Kind::Record || revealed->parts.empty() ||
      revealed->parts.size() > budget) {
    const bool byBits = comparesBits(type) ||
                        std::holds_alternative<core::Constant>(at(left).form) ||
                        std::holds_alternative<core::Constant>(at(right).form);
    return operation(byBits ? Op::Equal : Op::EqualDeep, word, {left, right});
  }
  budget -= revealed->parts.size();
  Bindings bindings;
  const std::vector<ExprId> lefts = selectAll(name(left, bindings), revealed, true);
  const std::vector<ExprId> rights = selectAll(name(right, bindings), revealed, true);
  ExprId all = integer(1);
  for (std::size_t index = lefts.size(); index-- > 0;) {
    const ExprId test = equality(revealed->parts[index], lefts[index], rights[index], budget);
    all = conditional(test, all, integer(0));
  }
  return let(std::move(bindings), all);
}

/// The representation of `type`, with what is known of its `=`, for an instance of polymorphic
/// code.
core::RepTerm Lowering::comparisonOf(Type* type) {
  if (const RepTerm rep = repOf(type); rep != word) {
    return rep;
  }
  if (comparesBits(type)) {
    return core::Comparison{}.term();
  }
  if (revealHead(type)->kind != Type::Kind::Record) {
    return word;
  }
  const std::span<Type* const> fields = types_.reveal(type)->parts;
  if (fields.size() > core::Comparison::maxFields) {
    return word;
  }
  core::Comparison comparison;
  for (Type* field : fields) {
    if (repOf(field) != word) {
      return word;
    }
    comparison.byBits |= (comparesBits(field) ? 1U : 0U) << comparison.fields++;
  }
  return comparison.term();
}

/// The sizes and the last words, which are padded with zeros, tell most strings apart, and are all
/// there is to a short one. If `right` is a literal, most of this is folded away.
ExprId Lowering::stringEquality(ExprId left, ExprId right) {
  constexpr RepTerm raw = core::repTerm(code::Rep::Raw);
  Bindings bindings;
  const core::VariableId a = name(left, bindings);
  const core::VariableId b = name(right, bindings);
  const auto use = [&](core::VariableId id) { return variable(id, word); };
  const auto equal = [&](ExprId x, ExprId y) { return operation(Op::Equal, word, {x, y}); };
  const auto unlessZero = [&](core::VariableId id, ExprId otherwise) {
    const ExprId isZero = equal(use(id), integer(0));
    return conditional(isZero, integer(1), otherwise);
  };
  const core::VariableId size = name(operation(Op::Length, word, {use(b)}), bindings);

  Bindings inner;
  const ExprId lastByte = operation(Op::SubWord, word, {use(size), integer(1)});
  const core::VariableId last =
      name(operation(Op::ShiftRightWord, word, {lastByte, integer(3)}), inner);
  const ExprId endsAgree = equal(operation(Op::Load, raw, {use(a), use(last)}),
                                 operation(Op::Load, raw, {use(b), use(last)}));
  const ExprId restAgrees = unlessZero(last, operation(Op::EqualDeep, word, {use(a), use(b)}));
  const ExprId bytesAgree =
      unlessZero(size, let(std::move(inner), conditional(endsAgree, restAgrees, integer(0))));
  const ExprId sizesAgree = equal(operation(Op::Length, word, {use(a)}), use(size));
  return let(std::move(bindings), conditional(sizesAgree, bytesAgree, integer(0)));
}

}  // namespace paraml::front
