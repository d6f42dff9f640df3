#include "lang/front/types/unifier.hpp"

#include <algorithm>
#include <utility>

#include "lang/front/limits.hpp"

namespace paraml::front {
namespace {

using Kind = Type::Kind;
using enum Conflict::Reason;

constexpr BuiltinSet withoutEquality = realTypes | setOf(Builtin::Exp);

Spine* representative(Spine* spine) {
  Spine* root = spine;
  while (root->merged != nullptr) {
    root = root->merged;
  }
  while (spine != root) {
    spine = std::exchange(spine->merged, root);
  }
  return root;
}

/// False if the spine already has other labels.
bool fixLabels(Spine* spine, std::span<const Symbol> labels) {
  spine = representative(spine);
  if (!spine->labels) {
    spine->labels = labels;
  }
  return std::ranges::equal(*spine->labels, labels);
}

}  // namespace

std::optional<Conflict> Unifier::unify(Type* left, Type* right, const Span& phrase) {
  phrase_ = phrase;
  lastingPhrase_ = nullptr;
  return unifyTypes(left, right) ? std::nullopt : std::optional(conflict_);
}

const Span* Unifier::cause() {
  lastingPhrase_ = lastingPhrase_ != nullptr ? lastingPhrase_ : arena_.make(phrase_);
  return lastingPhrase_;
}

bool Unifier::fail(Conflict::Reason reason, Type* culprit, Symbol label) {
  conflict_ = {reason, culprit, label};
  return false;
}

bool Unifier::unifyTypes(Type* left, Type* right) {
  if (unifyResolved(resolve(left), resolve(right))) {
    return true;
  }
  for (const auto& [type, known] :
       {std::pair(left, &conflict_.leftCause), std::pair(right, &conflict_.rightCause)}) {
    if (*known == nullptr) {
      *known = type->cause != nullptr ? type->cause : resolve(type)->cause;
    }
  }
  return false;
}

bool Unifier::unifyResolved(Type* left, Type* right) {
  if (left == right) {
    return true;
  }
  if (right->kind == Kind::Unknown) {
    return left->kind == Kind::Unknown ? merge(right, left) : bind(right, left);
  }
  if (left->kind == Kind::Unknown) {
    return bind(left, right);
  }
  if (left->kind == Kind::Parameter || left->kind != right->kind || left->name != right->name ||
      (left->kind == Kind::Record && !std::ranges::equal(left->labels(), right->labels()))) {
    return fail(Different);
  }
  for (std::size_t index = 0; index < left->parts.size(); ++index) {
    if (!unifyTypes(left->parts[index], right->parts[index])) {
      conflict_.path.push_back(index);
      return false;
    }
  }
  if (!left->parts.empty()) {
    // Spares unifying them again where they are shared.
    link(right, left);
  }
  return true;
}

bool Unifier::bind(Type* unknown, Type* type) {
  if (unknown->overloads != 0 &&
      (type->kind != Kind::Constructed || (unknown->overloads & setOf(type->name->builtin)) == 0)) {
    return fail(Different);
  }
  if (unknown->overloads != 0 && type->name->builtin == Builtin::Exp) {
    Type* element = this->unknown();
    overload(element, unknown->overloads & elementTypes);
    if (!unifyTypes(element, type->parts.front())) {
      conflict_.path.clear();
      return false;
    }
  }
  if (unknown->spine != nullptr && type->kind != Kind::Record) {
    return fail(Different);
  }
  if (!admit(unknown, type, types_.beginWalk()) ||
      (unknown->equality && !requireEquality(type, unknown->abstype, types_.beginWalk())) ||
      (unknown->spine != nullptr && !closeRecord(unknown, type))) {
    conflict_.path.clear();
    return false;
  }
  unknown->cause = cause();
  link(unknown, type);
  return true;
}

bool Unifier::closeRecord(Type* flexible, Type* record) {
  for (std::size_t index = 0; index < flexible->parts.size(); ++index) {
    const Symbol label = flexible->labels()[index];
    const std::optional<std::uint32_t> field = record->fieldIndex(label);
    if (!field) {
      return fail(MissingField, record, label);
    }
    if (!unifyTypes(flexible->parts[index], record->parts[*field])) {
      return false;
    }
  }
  return fixLabels(flexible->spine, record->labels()) || fail(Different);
}

bool Unifier::merge(Type* from, Type* into) {
  if (from->spine != nullptr && into->spine == nullptr) {
    std::swap(from, into);
  }
  BuiltinSet overloads = from->overloads | into->overloads;
  if (from->overloads != 0 && into->overloads != 0) {
    overloads = from->overloads & into->overloads;
    if ((overloads & ~setOf(Builtin::Exp)) == 0) {
      return fail(Different);
    }
  }
  if (into->spine != nullptr) {
    if (overloads != 0) {
      return fail(Different);
    }
    if (!admitParts(from, into) || (from->spine != nullptr && !mergeFields(from, into))) {
      conflict_.path.clear();
      return false;
    }
  }
  if (into->overloads == 0 && overloads != 0) {
    overloaded_.push_back(into);
    into->cause = cause();
  } else if (from->overloads != overloads) {
    from->cause = cause();
  }
  into->overloads = overloads;
  into->level = std::min(from->level, into->level);
  into->horizon = std::min(from->horizon, into->horizon);
  const std::uint32_t abstype = from->equality ? from->abstype : into->abstype;
  if ((from->equality || into->equality) && !requireEquality(into, abstype, types_.beginWalk())) {
    return false;
  }
  link(from, into);
  return true;
}

bool Unifier::mergeFields(Type* from, Type* into) {
  if (!admitParts(into, from)) {
    return false;
  }
  std::vector<Symbol> labels;
  std::ranges::set_union(from->labels(), into->labels(), std::back_inserter(labels), labelBefore);
  std::vector<Type*> fields;
  for (const Symbol label : labels) {
    const std::optional<std::uint32_t> inFrom = from->fieldIndex(label);
    const std::optional<std::uint32_t> inInto = into->fieldIndex(label);
    if (inFrom && inInto && !unifyTypes(into->parts[*inInto], from->parts[*inFrom])) {
      return false;
    }
    fields.push_back(inInto ? into->parts[*inInto] : from->parts[inFrom.value_or(0)]);
  }
  if (labels.size() != into->parts.size()) {
    into->labelData = arena_.copy(labels).data();
    into->parts = arena_.copy(fields);
  }
  Spine* source = representative(from->spine);
  if (source->labels && !fixLabels(into->spine, *source->labels)) {
    return fail(Different);
  }
  if (Spine* target = representative(into->spine); target != source) {
    source->merged = target;
  }
  return true;
}

/// Whether `type` may become part of `unknown`, whose scope its variables then take on.
bool Unifier::admit(const Type* unknown, Type* type, std::uint64_t walk, std::size_t depth) {
  type = resolve(type);
  if ((type->closed && type->horizon <= unknown->horizon) ||
      std::exchange(type->mark, walk) == walk) {
    return true;
  }
  if (type == unknown) {
    return fail(Circular);
  }
  if (type->kind == Kind::Parameter) {
    return type->level <= unknown->level || fail(VariableEscapes, type);
  }
  if (type->kind == Kind::Constructed && type->name->stamp >= unknown->horizon) {
    return fail(NameEscapes, type);
  }
  checkLimit(depth, maxTypeDepth, "levels in a type");
  for (Type* part : type->parts) {
    if (!admit(unknown, part, walk, depth + 1)) {
      return false;
    }
  }
  if (type->kind == Kind::Unknown) {
    type->level = std::min(type->level, unknown->level);
    type->horizon = std::min(type->horizon, unknown->horizon);
  } else {
    summarise(type);
  }
  return true;
}

bool Unifier::admitParts(const Type* unknown, const Type* holder) {
  const std::uint64_t walk = types_.beginWalk();
  return std::ranges::all_of(holder->parts, [&](Type* part) { return admit(unknown, part, walk); });
}

bool Unifier::requireEquality(Type* type, std::uint32_t abstype, std::uint64_t walk) {
  type = resolve(type);
  if (std::exchange(type->mark, walk) == walk) {
    return true;
  }
  if (type->kind == Kind::Constructed && type->name->equality != Equality::IfArgumentsDo &&
      (abstype == 0 || type->name->abstype != abstype)) {
    return type->name->equality == Equality::Always || fail(NoEquality, type);
  }
  if (type->kind == Kind::Function || (type->kind == Kind::Parameter && !type->equality) ||
      (type->overloads != 0 && (type->overloads & ~withoutEquality) == 0)) {
    return fail(NoEquality, type);
  }
  if (type->kind == Kind::Unknown) {
    type->abstype = !type->equality || type->abstype == abstype ? abstype : 0;
    type->equality = true;
    type->overloads &= ~withoutEquality;
  }
  return std::ranges::all_of(type->parts,
                             [&](Type* part) { return requireEquality(part, abstype, walk); });
}

void Unifier::overload(Type* unknown, BuiltinSet choices) {
  unknown->overloads = choices;
  overloaded_.push_back(unknown);
}

Type* Unifier::flexibleRecord(std::span<const Symbol> labels, std::span<Type* const> fields,
                              const Span& where) {
  Type* record = unknown();
  record->labelData = labels.data();
  record->parts = arena_.copy(fields);
  record->spine = arena_.make(Spine{});
  flexible_.push_back({record, where});
  return record;
}

Instantiation Unifier::instantiate(const Scheme& scheme, const Span& where) {
  const std::span<Type* const> parameters = scheme.parameters();
  const std::span<Type*> arguments = arena_.array<Type*>(parameters.size());
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    arguments[index] = unknown();
    arguments[index]->equality = parameters[index]->equality;
    arguments[index]->abstype = parameters[index]->abstype;
  }
  for (const Type* parameter : parameters) {
    if (parameter->kind != Kind::Parameter || parameter->spine == nullptr) {
      continue;
    }
    const std::span<Type*> fields = arena_.copy(parameter->parts);
    for (Type*& field : fields) {
      field = types_.apply({scheme.quantifier, field}, arguments);
    }
    Type* record = arguments[parameter->index];
    record->labelData = parameter->labelData;
    record->parts = fields;
    record->spine = parameter->spine;
    flexible_.push_back({record, where});
  }
  return {types_.apply(scheme, arguments), arguments};
}

Instantiation Unifier::instantiateFreely(const Scheme& scheme) {
  const Instantiation instance = instantiate(scheme, {});
  for (Type* argument : instance.arguments) {
    argument->level = Type::unlimited;
    argument->horizon = Type::unlimited;
  }
  return instance;
}

void Unifier::generalise(Type* type, Quantifier& quantifier) {
  forEachVariable(type, types_.beginWalk(), [&](Type* variable) {
    if (variable->level <= level_ || variable->index != Type::unlimited) {
      return;
    }
    if (variable->overloads != 0) {
      variable->level = level_;
      return;
    }
    types_.quantify(variable, quantifier);
    if (variable->spine != nullptr) {
      quantifierOfRecord_.emplace(variable, &quantifier);
    }
  });
}

Type* Unifier::restrict(Type* type) {
  Type* scopedHere = nullptr;
  forEachVariable(type, types_.beginWalk(), [&](Type* variable) {
    if (variable->kind == Kind::Unknown) {
      variable->level = std::min(variable->level, level_);
    } else if (variable->level > level_) {
      scopedHere = variable;
    }
  });
  return scopedHere;
}

std::vector<Span> Unifier::completeRecords() {
  std::vector<Span> undetermined;
  for (const auto& [type, where] : flexible_) {
    if (type->isVariable() && !complete(type)) {
      undetermined.push_back(where);
    }
  }
  flexible_.clear();
  quantifierOfRecord_.clear();
  return undetermined;
}

/// Gives a record the labels that its spine has learnt from another instance of its scheme.
bool Unifier::complete(Type* flexible) {
  const std::optional<std::span<const Symbol>> labels = representative(flexible->spine)->labels;
  if (!labels || !std::ranges::includes(*labels, flexible->labels(), labelBefore)) {
    return false;
  }
  std::vector<Type*> fields;
  for (const Symbol label : *labels) {
    if (const std::optional<std::uint32_t> known = flexible->fieldIndex(label)) {
      fields.push_back(flexible->parts[*known]);
      continue;
    }
    Type* field = types_.unknown(flexible->level);
    field->equality = flexible->equality;
    if (flexible->kind == Kind::Parameter) {
      Quantifier& quantifier = *quantifierOfRecord_.at(flexible);
      types_.quantify(field, quantifier);
      quantifier.lateFields.push_back({flexible->index, static_cast<std::uint32_t>(fields.size())});
    }
    fields.push_back(field);
  }
  link(flexible, types_.record(*labels, fields));
  return true;
}

}  // namespace paraml::front
