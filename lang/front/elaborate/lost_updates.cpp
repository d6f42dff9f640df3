#include "lang/front/elaborate/lost_updates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace paraml::front {
namespace {

using ast::Expression;

/// A function of the library whose `argument`th curried argument runs elsewhere.
struct Shipper {
  std::string_view structure;
  std::string_view member;
  std::size_t argument;
};

constexpr std::array<Shipper, 18> shippers{{{"Process", "spawn", 1},
                                            {"Process", "form", 2},
                                            {"Farm", "map", 1},
                                            {"Farm", "tabulate", 1},
                                            {"Farm", "mapReduce", 1},
                                            {"Farm", "find", 1},
                                            {"Farm", "divide", 1},
                                            {"Farm", "stream", 1},
                                            {"Farm", "streamUnordered", 1},
                                            {"Farm", "unordered", 1},
                                            {"Farm", "best", 1},
                                            {"Farm", "parallel", 1},
                                            {"Farm", "serial", 1},
                                            {"Farm", "within", 2},
                                            {"Forall", "parallel", 2},
                                            {"Forall2", "parallel", 2},
                                            {"Forall3", "parallel", 2},
                                            {"ForallN", "parallel", 2}}};

/// The elements of their arrays are the same for all processes.
constexpr std::array<std::string_view, 4> distributed{"Forall", "Forall2", "Forall3", "ForallN"};

/// The function at the head of an application, and how many arguments it is given.
std::pair<const Expression*, std::size_t> headOf(const Expression::Apply& apply) {
  constexpr std::size_t mostCounted = 4;
  const Expression* head = apply.function;
  std::size_t arguments = 1;
  for (; std::holds_alternative<Expression::Apply>(head->form) && arguments < mostCounted;
       ++arguments) {
    head = std::get<Expression::Apply>(head->form).function;
  }
  return {head, arguments};
}

std::string_view nameOf(const Expression& expression) {
  const auto* identifier = std::get_if<Expression::Identifier>(&expression.form);
  return identifier != nullptr ? identifier->name.symbol->text : "";
}

const Expression* fieldOf(const Expression& expression, std::string_view label) {
  if (const auto* record = std::get_if<Expression::Record>(&expression.form)) {
    for (const auto& field : record->fields) {
      if (field.label->text == label) {
        return field.value;
      }
    }
  }
  return nullptr;
}

std::optional<core::VariableId> variableOf(const Value* value) {
  const auto* found = value != nullptr ? std::get_if<Value::Variable>(&value->denotation) : nullptr;
  return found != nullptr ? std::optional(found->id) : std::nullopt;
}

}  // namespace

const Value* LostUpdates::valueOf(const Expression& expression) {
  return scope_.find<Value>(std::get<Expression::Identifier>(expression.form).name);
}

bool LostUpdates::isLibrary(const Value* value, std::string_view structure,
                            std::string_view member) {
  const auto* found = context_.library->find<Environment>(context_.symbols.intern(structure));
  return found != nullptr && variableOf(value) &&
         variableOf(value) == variableOf(found->find<Value>(context_.symbols.intern(member)));
}

void LostUpdates::meet(const Expression::Apply& apply) {
  if (context_.library != nullptr) {
    noteShipped(apply);
  }
  if (!within_.empty() || !lost_.empty()) {
    noteTarget(apply);
  }
}

void LostUpdates::noteShipped(const Expression::Apply& apply) {
  auto [head, arguments] = headOf(apply);
  if (arguments == 3 && nameOf(*head) == "on") {
    // `Process.on cell Process.spawn f`
    head = std::get<Expression::Apply>(apply.function->form).argument;
    arguments = 1;
  }
  if (std::ranges::none_of(shippers, [&](const Shipper& shipper) {
        return shipper.member == nameOf(*head) && shipper.argument == arguments &&
               isLibrary(valueOf(*head), shipper.structure, shipper.member);
      })) {
    return;
  }
  std::vector<const Expression*> parts{apply.argument};
  if (const auto* record = std::get_if<Expression::Record>(&apply.argument->form)) {
    std::ranges::transform(record->fields, std::back_inserter(parts),
                           &ast::Field<Expression>::value);
  }
  for (const Expression* part : parts) {
    if (const auto* function = std::get_if<Expression::Function>(&part->form)) {
      shipped_.insert(function);
    }
  }
}

/// The library's functions that change an array go by the same names in every structure.
void LostUpdates::noteTarget(const Expression::Apply& apply) {
  const auto [head, arguments] = headOf(apply);
  const std::string_view name = nameOf(*head);
  const Expression* target = nullptr;
  if (name == ":=" || name == "update") {
    target = fieldOf(*apply.argument, "1");
  } else if (name == "copy" || name == "copyVec") {
    target = fieldOf(*apply.argument, "dst");
  } else if (name == "length" || (arguments >= 2 && (name == "modify" || name == "modifyi"))) {
    target = apply.argument;
  }
  const auto* named =
      target != nullptr ? std::get_if<Expression::Identifier>(&target->form) : nullptr;
  const Value* function = named != nullptr ? valueOf(*head) : nullptr;
  if (function == nullptr || function->declared.start.line != 0 ||
      std::ranges::any_of(distributed, [&](std::string_view structure) {
        return isLibrary(function, structure, name);
      })) {
    return;
  }
  // `Vector.update` changes nothing, and gives a vector.
  const Type* result = resolve(function->scheme.body);
  while (result->kind == Type::Kind::Function) {
    result = resolve(result->parts[1]);
  }
  (result->kind == Type::Kind::Record ? assigned_ : measured_).insert(named);
}

void LostUpdates::enter(const Expression::Function& function) {
  if (!shipped_.empty() && shipped_.erase(&function) > 0) {
    within_.push_back({&function, core::VariableId{context_.variables}});
  }
}

void LostUpdates::leave(const Expression::Function& function) {
  if (!within_.empty() && within_.back().function == &function) {
    within_.pop_back();
  }
}

std::optional<Problem> LostUpdates::meet(const Expression::Identifier& identifier,
                                         const Value& value) {
  const std::optional<core::VariableId> variable = variableOf(&value);
  if (!variable || (within_.empty() && lost_.empty()) || measured_.erase(&identifier) > 0) {
    return std::nullopt;
  }
  const bool captured = !within_.empty() && *variable < within_.back().firstOwn;
  if (assigned_.erase(&identifier) > 0) {
    if (captured) {
      lost_.emplace(*variable, identifier.name.span);
    }
    return std::nullopt;
  }
  const auto assignment = lost_.find(*variable);
  if (captured || assignment == lost_.end()) {
    return std::nullopt;
  }
  return Problem{
      Severity::Warning,
      lost_.extract(assignment).mapped(),
      fmt::format("this changes only a copy of `{}`, since the function runs in another process\n"
                  "  return the value, or send it on a channel",
                  identifier.name.symbol->text),
      {{identifier.name.span, "this reads the original, which has not changed"}}};
}

}  // namespace paraml::front
