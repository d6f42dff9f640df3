#include "lang/front/types/type.hpp"

#include <algorithm>
#include <array>

#include "lang/front/limits.hpp"

namespace paraml::front {

using Kind = Type::Kind;

bool Type::isTuple() const {
  return parts.size() >= 2 && labels().back()->text == std::to_string(parts.size());
}

std::optional<std::uint32_t> Type::fieldIndex(Symbol label) const {
  const auto found = std::ranges::lower_bound(labels(), label, labelBefore);
  if (found == labels().end() || *found != label) {
    return std::nullopt;
  }
  return found - labels().begin();
}

Type* resolveSlowly(Type* type) {
  Type* end = type;
  const Span* cause = nullptr;
  while (true) {
    if (end->kind == Kind::Constructed && end->name->forwardedIn != nullptr) {
      link(end, end->name->forwardedIn->apply(*end->name->realisation, end->parts));
    }
    if (end->kind != Kind::Link) {
      break;
    }
    cause = end->cause != nullptr ? end->cause : cause;
    end = end->link;
  }
  while (type != end) {
    type->cause = type->cause != nullptr ? type->cause : cause;
    type = std::exchange(type->link, end);
  }
  return end;
}

Type* revealHead(Type* type) {
  type = resolve(type);
  if (type->kind != Kind::Constructed || !type->name->realisation) {
    return type;
  }
  const Scheme& hidden = *type->name->realisation;
  Type* head = revealHead(hidden.body);
  return binds(hidden, head) ? revealHead(type->parts[head->index]) : head;
}

core::RepTerm repOf(Type* type) {
  const Type* head = revealHead(type);
  if (head->kind == Kind::Parameter) {
    return core::repVariable(head->repVariable, head->equality);
  }
  switch (head->kind == Kind::Constructed ? head->name->builtin : Builtin::None) {
    case Builtin::Real:
      return core::repTerm(code::Rep::Real64);
    case Builtin::Real32:
      return core::repTerm(code::Rep::Real32);
    case Builtin::Int64:
    case Builtin::Word64:
      return core::repTerm(code::Rep::Raw);
    default:
      return core::repTerm(code::Rep::Word);
  }
}

bool comparesBits(Type* type) {
  const Type* head = revealHead(type);
  return head->kind == Kind::Constructed ? head->name->comparesBits
                                         : head->kind == Kind::Record && head->parts.empty();
}

TypeName* nameOf(const Scheme& function) {
  const Type* body = resolve(function.body);
  const bool applies = body->kind == Kind::Constructed &&
                       std::ranges::equal(body->parts, function.parameters(), {}, resolve);
  return applies ? body->name : nullptr;
}

void summarise(Type* type) {
  std::uint32_t horizon = type->name != nullptr ? type->name->stamp + 1 : 0;
  for (Type* part : type->parts) {
    part = resolve(part);
    if (!part->closed) {
      return;
    }
    horizon = std::max(horizon, part->horizon);
  }
  type->closed = true;
  type->horizon = horizon;
}

Type* TypeStore::unknown(std::uint32_t level) {
  return arena_.make(Type{.kind = Kind::Unknown, .level = level, .horizon = nextStamp_});
}

Type* TypeStore::parameter(bool equality, std::uint32_t level) {
  return arena_.make(Type{.kind = Kind::Parameter,
                          .equality = equality,
                          .level = level,
                          .repVariable = repVariables_++});
}

Type* TypeStore::compound(Kind kind, TypeName* name, const Symbol* labels,
                          std::span<Type* const> parts) {
  Type* type = arena_.make(
      Type{.kind = kind, .name = name, .parts = arena_.copy(parts), .labelData = labels});
  summarise(type);
  return type;
}

Type* TypeStore::constructed(TypeName* name, std::span<Type* const> arguments) {
  return compound(Kind::Constructed, name, nullptr, arguments);
}

Type* TypeStore::function(Type* argument, Type* result) {
  return compound(Kind::Function, nullptr, nullptr, std::array{argument, result});
}

Type* TypeStore::record(std::span<const Symbol> labels, std::span<Type* const> fields) {
  return compound(Kind::Record, nullptr, labels.data(), fields);
}

Type* TypeStore::tuple(std::span<Type* const> fields) {
  return record(symbols_.tupleLabels(fields.size()), fields);
}

void TypeStore::quantify(Type* variable, Quantifier& quantifier) {
  if (variable->kind == Kind::Unknown) {
    variable->kind = Kind::Parameter;
    variable->repVariable = repVariables_++;
  }
  variable->index = quantifier.parameters.size();
  quantifier.parameters.push_back(variable);
}

const Quantifier* TypeStore::quantifier(std::size_t arity) {
  if (arity == 0) {
    return nullptr;
  }
  Quantifier* result = arena_.make(Quantifier{});
  while (result->parameters.size() < arity) {
    quantify(parameter(false), *result);
  }
  return result;
}

TypeName* TypeStore::name(std::string printed, std::size_t arity, Equality equality) {
  return arena_.make(TypeName{.name = std::move(printed),
                              .arity = static_cast<std::uint32_t>(arity),
                              .stamp = nextStamp_++,
                              .equality = equality});
}

Scheme TypeStore::functionOf(TypeName* name) {
  Scheme function{quantifier(name->arity)};
  function.body = constructed(name, function.parameters());
  return function;
}

void TypeStore::forward(TypeName* name, Scheme function) {
  name->realisation = function;
  name->forwardedIn = this;
}

/// `type` with its parts rewritten; the same node if none of them changes.
template <class Rewrite>
Type* TypeStore::rebuild(Type* type, Rewrite rewrite) {
  const std::size_t base = scratch_.size();
  bool changed = false;
  for (Type* part : type->parts) {
    Type* rewritten = rewrite(part);
    changed = changed || rewritten != resolve(part);
    scratch_.push_back(rewritten);
  }
  Type* result = type;
  if (changed) {
    result = compound(type->kind, type->name, type->labelData, std::span(scratch_).subspan(base));
  }
  scratch_.resize(base);
  return result;
}

Type* TypeStore::apply(const Scheme& scheme, std::span<Type* const> arguments) {
  substituted_ = 0;
  return arguments.empty() ? scheme.body : substitute(scheme.body, scheme, arguments, beginWalk());
}

Type* TypeStore::substitute(Type* type, const Scheme& scheme, std::span<Type* const> arguments,
                            std::uint64_t walk) {
  type = resolve(type);
  if (type->closed || type->isVariable()) {
    return binds(scheme, type) ? arguments[type->index] : type;
  }
  if (type->mark != walk) {
    checkLimit(++substituted_, maxTypeNodes, "parts in a polymorphic type");
    Type* copy =
        rebuild(type, [&](Type* part) { return substitute(part, scheme, arguments, walk); });
    type->link = copy;
    type->mark = walk;
  }
  return type->link;
}

Type* TypeStore::realise(Type* type, const Realisation& realisation) {
  return realisation.empty() ? type : realise(type, realisation, beginWalk());
}

Type* TypeStore::realise(Type* type, const Realisation& realisation, std::uint64_t walk) {
  type = resolve(type);
  if (type->isVariable()) {
    return type;
  }
  if (type->mark != walk) {
    Type* copy = rebuild(type, [&](Type* part) { return realise(part, realisation, walk); });
    if (const auto found = realisation.find(type->name); found != realisation.end()) {
      copy = apply(found->second, copy->parts);
    }
    type->link = copy;
    type->mark = walk;
  }
  return type->link;
}

Type* TypeStore::reveal(Type* type) {
  type = resolve(type);
  while (type->kind == Kind::Constructed && type->name->realisation) {
    type = resolve(apply(*type->name->realisation, type->parts));
  }
  return type;
}

bool TypeStore::equal(Type* left, Type* right) {
  left = resolve(left);
  right = resolve(right);
  if (left == right) {
    return true;
  }
  const bool same =
      !left->isVariable() && left->kind == right->kind && left->name == right->name &&
      std::ranges::equal(left->parts, right->parts,
                         [&](Type* a, Type* b) { return equal(a, b); }) &&
      (left->kind != Kind::Record || std::ranges::equal(left->labels(), right->labels()));
  if (same) {
    // Spares comparing them again where they are shared.
    link(left, right);
  }
  return same;
}

bool TypeStore::equal(const Scheme& left, const Scheme& right) {
  return left.arity() == right.arity() && equal(apply(left, right.parameters()), right.body);
}

bool TypeStore::admitsEquality(const Scheme& function) {
  const std::uint64_t walk = beginWalk();
  std::vector<Type*> waiting{function.body};
  while (!waiting.empty()) {
    Type* type = resolve(waiting.back());
    waiting.pop_back();
    if (std::exchange(type->mark, walk) == walk) {
      continue;
    }
    const Equality equality =
        type->kind == Kind::Constructed ? type->name->equality : Equality::IfArgumentsDo;
    if (equality == Equality::Never || type->kind == Kind::Function ||
        (type->isVariable() && !type->equality && !binds(function, type))) {
      return false;
    }
    if (equality == Equality::IfArgumentsDo) {
      waiting.insert(waiting.end(), type->parts.begin(), type->parts.end());
    }
  }
  return true;
}

}  // namespace paraml::front
