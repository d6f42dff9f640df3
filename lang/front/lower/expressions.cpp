#include <algorithm>
#include <utility>

#include "lang/front/elaborate/literal.hpp"
#include "lang/front/lower/lowering.hpp"
#include "lang/support/overloaded.hpp"

namespace paraml::front {
namespace {

using core::ExprId;
using typed::Expression;

/// The value that a use stands for, which for an overloaded identifier depends on its type.
const Value& chosenValue(const Expression::Use& use) {
  const auto* overloaded = std::get_if<Value::Overloaded>(&use.value->denotation);
  if (overloaded == nullptr) {
    return *use.value;
  }
  const Builtin type = resolve(use.arguments.front())->name->builtin;
  return *std::ranges::find(overloaded->instances, type, &Value::Instance::type)->value;
}

}  // namespace

ExprId Lowering::lower(const Expression& expression) {
  const core::Position outer = std::exchange(position_, expression.position);
  const ExprId result =
      std::visit([&](const auto& form) { return lower(form, expression); }, expression.form);
  position_ = outer;
  return result;
}

ExprId Lowering::constant(const typed::Literal& literal) {
  return literal.bytes != nullptr ? add(word, core::Bytes{textOf(literal.bytes)})
                                  : add(repOf(scalarType(literal)), core::Constant{literal.bits});
}

ExprId Lowering::lower(const typed::Literal* literal, const Expression& /*whole*/) {
  if (resolve(literal->type)->name->builtin != Builtin::Exp) {
    return constant(*literal);
  }
  // The first constructors of the datatype in stdlib/forall/typed.sml.
  constexpr std::array forms{Builtin::Int, Builtin::Real, Builtin::Int32, Builtin::Real32};
  const auto form = std::ranges::find(forms, scalarType(*literal)->name->builtin) - forms.begin();
  return add(word, core::Record{static_cast<std::uint32_t>(form), {constant(*literal)}});
}

ExprId Lowering::lower(const Expression::Use& use, const Expression& whole) {
  const Value& value = chosenValue(use);
  if (const auto* bound = std::get_if<Value::Variable>(&value.denotation)) {
    if (const auto group = defining_.find(bound->id); group != defining_.end()) {
      *group->second = true;
    }
    if (marking_) {
      marking_->noteUse(value, use.arguments);
    }
    return add(repOf(whole.type), core::Variable{bound->id, repArguments(value, use.arguments)});
  }
  if (value.constructor() != nullptr &&
      value.constructor()->layout == Constructor::Layout::Constant) {
    return integer(value.constructor()->number);
  }
  if (value.exception() != nullptr && value.exception()->argument == nullptr) {
    return exceptionValue(*value.exception(), std::nullopt);
  }
  return asFunction(whole);
}

/// For the parameters of the Core binding of `value`, when its scheme has these `arguments`.
std::vector<core::RepTerm> Lowering::repArguments(const Value& value,
                                                  std::span<Type* const> arguments) {
  const Scheme& scheme = value.scheme;
  const auto argumentAt = [&](std::size_t index) {
    if (index < arguments.size()) {
      return arguments[index];
    }
    const std::vector<Quantifier::LateField>& late = scheme.quantifier->lateFields;
    const auto [record, field] = late[index + late.size() - scheme.arity()];
    return resolve(arguments[record])->parts[field];
  };
  std::vector<RepTerm> reps;
  for (Type* argument :
       std::get<Value::Variable>(value.denotation).arguments.value_or(scheme.parameters())) {
    Type* head = revealHead(argument);
    reps.push_back(comparisonOf(binds(scheme, head) ? argumentAt(head->index) : argument));
  }
  return reps;
}

/// `fn x => operation x`, for what is a function only when it is applied.
ExprId Lowering::asFunction(const Expression& operation) {
  const std::span<Type* const> arrow = types_.reveal(operation.type)->parts;
  const core::Binder parameter{context_.newVariable(), repOf(arrow[0]), ""};
  const Value value{
      {nullptr, arrow[0]}, Value::Status::Variable, Value::Variable{parameter.id, std::nullopt}};
  const Expression argument{arrow[0], position_, Expression::Use{&value, {}}};
  const ExprId body = lower({arrow[1], position_, Expression::Apply{&operation, &argument}});
  return add(word, core::Lambda{parameter, body});
}

/// The fields of a record in label order, to be evaluated in that order after `bindings`. A
/// record that is written out is never built.
std::vector<ExprId> Lowering::fieldsOf(const Expression& record, Bindings& bindings) {
  const auto* written = std::get_if<Expression::Record>(&record.form);
  if (written == nullptr) {
    return selectAll(name(lower(record), bindings), record.type, true);
  }
  const Type* type = resolve(record.type);
  const bool inOrder =
      std::ranges::equal(written->fields, type->labels(), {}, &typed::Field<Expression>::label);
  std::vector<ExprId> fields(written->fields.size());
  for (std::size_t index = 0; index < fields.size(); ++index) {
    const auto& [label, value] = written->fields[index];
    if (inOrder) {
      fields[index] = lower(*value);
    } else {
      fields[type->fieldIndex(label).value_or(0)] = named(lower(*value), bindings);
    }
  }
  return fields;
}

ExprId Lowering::lower(const Expression::Record& record, const Expression& whole) {
  if (record.fields.empty()) {
    return integer(0);
  }
  Bindings bindings;
  const ExprId built = add(word, core::Record{0, fieldsOf(whole, bindings)});
  return let(std::move(bindings), built);
}

ExprId Lowering::lower(const Expression::Selector& /*selector*/, const Expression& whole) {
  return asFunction(whole);
}

/// A long list is built in pieces from its end, so that Core never nests deeply.
ExprId Lowering::lower(const Expression::List& list, const Expression& /*whole*/) {
  constexpr std::size_t piece = 64;
  Bindings bindings;
  std::vector<ExprId> elements;
  for (const Expression* element : list.elements) {
    const ExprId value = lower(*element);
    elements.push_back(list.elements.size() > piece ? named(value, bindings) : value);
  }
  const std::uint32_t cons = context_.builtins.cons->constructor()->number;
  ExprId rest = integer(context_.builtins.nil->constructor()->number);
  for (std::size_t index = elements.size(); index-- > 0;) {
    rest = add(word, core::Record{cons, {elements[index], rest}});
    if (index > 0 && index % piece == 0) {
      rest = named(rest, bindings);
    }
  }
  return let(std::move(bindings), rest);
}

ExprId Lowering::lower(const Expression::Vector& vector, const Expression& whole) {
  Bindings bindings;
  const ExprId length = integer(std::ssize(vector.elements));
  const ExprId filler = vector.elements.empty() ? add(repOf(resolve(whole.type)->parts[0]),
                                                      core::Constant{code::tagged(0)})
                                                : lower(*vector.elements.front());
  const core::VariableId array =
      name(operation(code::Op::NewArray, word, {length, filler}), bindings);
  for (std::int64_t index = 1; index < std::ssize(vector.elements); ++index) {
    name(operation(code::Op::Store, word,
                   {variable(array, word), integer(index), lower(*vector.elements[index])}),
         bindings);
  }
  return let(std::move(bindings), operation(code::Op::Freeze, word, {variable(array, word)}));
}

ExprId Lowering::lower(const Expression::Block& block, const Expression& /*whole*/) {
  Bindings bindings;
  for (const Expression* step : block.steps.first(block.steps.size() - 1)) {
    name(statement(*step, Mark::Kind::Step), bindings);
  }
  return let(std::move(bindings), statement(*block.steps.back(), Mark::Kind::Step));
}

ExprId Lowering::lower(const Expression::Let& let, const Expression& /*whole*/) {
  Bindings bindings;
  for (const typed::Declaration* declaration : let.declarations) {
    declare(*declaration, &bindings);
  }
  return this->let(std::move(bindings), statement(*let.body, Mark::Kind::Step));
}

ExprId Lowering::lower(const Expression::Apply& apply, const Expression& whole) {
  const Expression& argument = *apply.argument;
  const RepTerm rep = repOf(whole.type);
  if (const auto* selector = std::get_if<Expression::Selector>(&apply.function->form)) {
    const std::uint32_t index = resolve(argument.type)->fieldIndex(selector->label).value_or(0);
    return add(rep, core::Select{lower(argument), index, layoutOf(argument.type), true});
  }
  const auto call = [&] { return add(rep, core::Apply{lower(*apply.function), lower(argument)}); };
  const auto* use = std::get_if<Expression::Use>(&apply.function->form);
  if (use == nullptr) {
    return call();
  }
  return std::visit(
      Overloaded{
          [&](const Constructor* constructor) { return construct(*constructor, argument); },
          [&](const Exception* exception) { return exceptionValue(*exception, lower(argument)); },
          [&](const Value::Primitive& primitive) {
            return callPrimitive(primitive, argument, rep);
          },
          [&](const Value::Comparison& comparison) { return compare(comparison, argument); },
          [&](const auto&) { return call(); }},
      chosenValue(*use).denotation);
}

ExprId Lowering::construct(const Constructor& constructor, const Expression& argument) {
  switch (constructor.layout) {
    case Constructor::Layout::Transparent:
      return lower(argument);
    case Constructor::Layout::Reference:
      return operation(code::Op::NewRef, word, {lower(argument)});
    case Constructor::Layout::Flattened: {
      Bindings bindings;
      const ExprId built =
          add(word, core::Record{constructor.number, fieldsOf(argument, bindings)});
      return let(std::move(bindings), built);
    }
    default:
      return add(word, core::Record{constructor.number, {lower(argument)}});
  }
}

ExprId Lowering::stampOf(const Exception& exception) {
  return exception.stamp ? variable(*exception.stamp, word) : integer(exception.declaration);
}

ExprId Lowering::exceptionValue(const Exception& exception, std::optional<ExprId> argument) {
  const ExprId description =
      add(word,
          core::Record{
              0, {add(word, core::Bytes{textOf(exception.name)}), integer(exception.declaration)}});
  std::vector<ExprId> fields{stampOf(exception), description};
  if (argument) {
    fields.push_back(*argument);
  }
  return add(word, core::Record{0, std::move(fields)});
}

ExprId Lowering::callPrimitive(const Value::Primitive& primitive, const Expression& argument,
                               RepTerm rep) {
  Bindings bindings;
  std::vector<ExprId> operands =
      primitive.operands == 1 ? std::vector{lower(argument)} : fieldsOf(argument, bindings);
  const std::optional<code::Op> op = code::libraryOp(primitive.name->text);
  return let(std::move(bindings),
             op ? operation(*op, rep, std::move(operands))
                : add(rep, core::Primitive{textOf(primitive.name), std::move(operands)}));
}

ExprId Lowering::compare(const Value::Comparison& comparison, const Expression& argument) {
  Bindings bindings;
  const std::vector<ExprId> operands = fieldsOf(argument, bindings);
  ExprId test = equality(types_.reveal(argument.type)->parts[0], operands[0], operands[1]);
  if (comparison.negated) {
    const ExprId falsity = integer(0);
    test = conditional(test, falsity, integer(1));
  }
  return let(std::move(bindings), test);
}

ExprId Lowering::lower(const Expression::Raise& raise, const Expression& whole) {
  const ExprId exception = lower(*raise.exception);
  const auto* variable = std::get_if<core::Variable>(&at(exception).form);
  return add(repOf(whole.type),
             core::Raise{exception, variable != nullptr && caught_.contains(variable->id)});
}

ExprId Lowering::lower(const Expression::If& written, const Expression& whole) {
  // The constant that `andalso` or `orelse` adds has the place of the whole.
  const auto isAdded = [&](const Expression* branch) {
    return branch->position.line == whole.position.line &&
           branch->position.column == whole.position.column;
  };
  const bool logical = isAdded(written.consequent) || isAdded(written.alternative);
  const auto branch = [&](const Expression& body, Mark::Kind kind) {
    return logical ? lower(body) : statement(body, kind);
  };
  const ExprId condition = lower(*written.condition);
  const ExprId consequent = branch(*written.consequent, Mark::Kind::Then);
  return conditional(condition, consequent, branch(*written.alternative, Mark::Kind::Else));
}

ExprId Lowering::lower(const Expression::While& loop, const Expression& /*whole*/) {
  const core::Binder function{context_.newVariable(), word, "while"};
  const auto again = [&] {
    return add(word, core::Apply{variable(function.id, word), integer(0)});
  };
  if (marking_) {
    marking_->noteLoop(function.id);
  }
  const ExprId condition = statement(*loop.condition, Mark::Kind::Condition);
  Bindings step;
  name(statement(*loop.body, Mark::Kind::Turn), step);
  const ExprId round = let(std::move(step), again());
  const ExprId lambda = add(word, core::Lambda{{context_.newVariable(), word, ""},
                                               conditional(condition, round, integer(0))});
  return let({{true, {}, {{function, lambda}}}}, again());
}

}  // namespace paraml::front
