// Expressions: rules 1 to 12, and the derived forms of appendix A.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "lang/front/elaborate/elaborator.hpp"
#include "lang/front/types/type_printer.hpp"

namespace paraml::front {

using typed::Expression;
using Written = ast::Expression;

namespace {

bool mayBeUnit(Type* type) {
  type = resolve(type);
  return type->kind != Type::Kind::Constructed && type->overloads == 0 && type->parts.empty();
}

}  // namespace

const Expression* Elaborator::expression(const Written& written) {
  return std::visit([&](const auto& form) { return expression(form, written.span); }, written.form);
}

const Expression* Elaborator::expressionOf(Builtin wanted, const Written& written,
                                           std::string_view complaint) {
  const Expression* result = expression(written);
  require(builtins_.type(wanted), result->type, written.span, complaint);
  return result;
}

const Expression* Elaborator::expression(const ast::Literal& written, const Span& span) {
  const typed::Literal* constant = literal(written, span);
  if ((constant->type->overloads & elementTypes) != 0) {
    constant->type->overloads |= setOf(Builtin::Exp);
  }
  return node(constant->type, span, constant);
}

const Expression* Elaborator::expression(const Written::Identifier& identifier, const Span& span) {
  const auto* value = scope_.find<Value>(identifier.name);
  if (value == nullptr) {
    report(unbound("variable or constructor", identifier.name,
                   Entry::probe<Value>(identifier.name.symbol)));
    return node(unifier_.unknown(), span, Expression::Record{});
  }
  if (std::optional<Problem> warning = lostUpdates_.meet(identifier, *value)) {
    report(std::move(*warning));
  }
  if (value == watched_ && !*mention_) {
    *mention_ = span;
  }
  return use(*value, span);
}

const Expression* Elaborator::use(const Value& value, const Span& span) {
  const Instantiation instance = unifier_.instantiate(value.scheme, span);
  if (const auto* overloaded = std::get_if<Value::Overloaded>(&value.denotation)) {
    BuiltinSet choices = 0;
    for (const Value::Instance& choice : overloaded->instances) {
      choices |= setOf(choice.type);
    }
    unifier_.overload(instance.arguments.front(), choices);
  }
  return node(instance.type, span, Expression::Use{&value, instance.arguments});
}

const Expression* Elaborator::expression(const Written::Record& record, const Span& span) {
  const auto fields = scratch_.array<typed::Field<Expression>>(record.fields.size());
  std::vector<std::pair<Symbol, Type*>> fieldTypes;
  fieldTypes.reserve(fields.size());
  for (std::size_t index = 0; index < fields.size(); ++index) {
    fields[index] = {record.fields[index].label, expression(*record.fields[index].value)};
    fieldTypes.emplace_back(fields[index].label, fields[index].value->type);
  }
  return node(recordType(fieldTypes), span, Expression::Record{fields});
}

const Expression* Elaborator::expression(const Written::Selector& selector, const Span& span) {
  Type* field = unifier_.unknown();
  std::vector<std::pair<Symbol, Type*>> fields{{selector.label, field}};
  return node(types_.function(recordType(fields, &span), field), span,
              Expression::Selector{selector.label});
}

const Expression* Elaborator::expression(const Written::Sequence& sequence, const Span& span) {
  Type* element = unifier_.unknown();
  const auto elements = scratch_.array<const Expression*>(sequence.elements.size());
  for (std::size_t index = 0; index < elements.size(); ++index) {
    elements[index] = expression(*sequence.elements[index]);
    if (index == 0) {
      element = elements[0]->type;
    }
    require(element, elements[index]->type, sequence.elements[index]->span,
            "this element differs from those before it", &sequence.elements[0]->span);
  }
  Type* whole = sequenceType(element, sequence.vector);
  return sequence.vector ? node(whole, span, Expression::Vector{elements})
                         : node(whole, span, Expression::List{elements});
}

const Expression* Elaborator::expression(const Written::Block& block, const Span& span) {
  const auto steps = scratch_.array<const Expression*>(block.steps.size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    steps[index] = expression(*block.steps[index]);
    if (policy_.sequenceNonUnit && index + 1 < steps.size() && !mayBeUnit(steps[index]->type)) {
      grade(policy_.sequenceNonUnit, block.steps[index]->span,
            "this value is discarded, but is not of type unit");
    }
  }
  return node(steps.back()->type, span, Expression::Block{steps});
}

const Expression* Elaborator::expression(const Written::Let& let, const Span& span) {
  const std::uint32_t firstStamp = types_.nextStamp();
  const Scope::Mark mark = scope_.mark();
  std::vector<const typed::Declaration*> outer = std::exchange(output_, {});
  declareAll(let.declarations);
  const typed::Declarations declarations = scratch_.copy(output_);
  output_ = std::move(outer);
  const Expression* body = expression(*let.body);
  scope_.leave(mark);
  if (types_.nextStamp() != firstStamp) {
    // Rule 4: the result mentions no type that was declared here.
    Type* outside = unifier_.unknown();
    outside->horizon = firstStamp;
    if (const std::optional<Conflict> conflict = unifier_.unify(body->type, outside, span)) {
      error(let.body->span, fmt::format("the type of this result, {}, would escape its scope",
                                        TypePrinter(builtins_).print(body->type)));
      return node(unifier_.unknown(), span, Expression::Let{declarations, body});
    }
  }
  return node(body->type, span, Expression::Let{declarations, body});
}

const Expression* Elaborator::expression(const Written::Apply& apply, const Span& span) {
  lostUpdates_.meet(apply);
  const Expression* function = expression(*apply.function);
  const Expression* argument = expression(*apply.argument);
  Type* arrow = resolve(function->type);
  if (arrow->kind != Type::Kind::Function) {
    Type* result = unifier_.unknown();
    require(types_.function(argument->type, result), arrow, apply.function->span,
            "this is applied to an argument, but is not such a function");
    return node(result, span, Expression::Apply{function, argument});
  }
  passArgument(apply, arrow->parts[0], argument->type);
  return node(arrow->parts[1], span, Expression::Apply{function, argument});
}

/// A tuple or a record that is written out is passed field by field, so that blame is exact.
void Elaborator::passArgument(const Written::Apply& apply, Type* parameter, Type* argument) {
  const auto pass = [&](Type* expected, Type* found, const Span& span) {
    const std::optional<Conflict> conflict = unifier_.unify(expected, found, span);
    if (!conflict) {
      return true;
    }
    const Written* head = apply.function;
    while (const auto* partial = std::get_if<Written::Apply>(&head->form)) {
      head = partial->function;
    }
    const auto* named = std::get_if<Written::Identifier>(&head->form);
    const Value* callee = named != nullptr ? scope_.find<Value>(named->name) : nullptr;
    const std::string name = callee != nullptr ? "`" + spell(named->name) + "`" : "its function";
    Problem problem =
        mismatch(expected, found, *conflict, span, "this argument does not fit " + name,
                 callee != nullptr ? &callee->declared : nullptr);
    if (callee != nullptr && !std::holds_alternative<Value::Overloaded>(callee->denotation)) {
      problem.message += fmt::format("\n  {} has the type {}", name,
                                     TypePrinter(builtins_).print(callee->scheme.body));
    }
    report(std::move(problem));
    return false;
  };
  const auto* written = std::get_if<Written::Record>(&apply.argument->form);
  const Type* wanted = resolve(parameter);
  const Type* given = resolve(argument);
  if (written == nullptr || wanted->kind != Type::Kind::Record ||
      !std::ranges::equal(wanted->labels(), given->labels())) {
    pass(parameter, argument, apply.argument->span);
    return;
  }
  for (const auto& [label, field] : written->fields) {
    const std::uint32_t index = wanted->fieldIndex(label).value_or(0);
    if (!pass(wanted->parts[index], given->parts[index], field->span)) {
      return;
    }
  }
}

const Expression* Elaborator::expression(const Written::Typed& typed, const Span& /*span*/) {
  const Expression* inner = expression(*typed.expression);
  require(type(*typed.type), inner->type, typed.expression->span,
          "this expression does not fit its annotation", &typed.type->span);
  return inner;
}

const Expression* Elaborator::expression(const Written::Logical& logical, const Span& span) {
  const std::string_view complaint = logical.conjunction ? "an operand of `andalso` must be a bool"
                                                         : "an operand of `orelse` must be a bool";
  const Expression* left = expressionOf(Builtin::Bool, *logical.left, complaint);
  const Expression* right = expressionOf(Builtin::Bool, *logical.right, complaint);
  return node(builtins_.type(Builtin::Bool), span,
              logical.conjunction ? Expression::If{left, right, use(*builtins_.falsity, span)}
                                  : Expression::If{left, use(*builtins_.truth, span), right});
}

const Expression* Elaborator::expression(const Written::Handle& handle, const Span& span) {
  checkLimit(++enclosingHandlers_, maxNestedHandlers, "handlers within one another");
  const Expression* body = expression(*handle.body);
  --enclosingHandlers_;
  const typed::Match* handler = match(typed::Match::Use::Handler, span, handle.rules,
                                      std::array{builtins_.type(Builtin::Exn)}, body->type);
  return node(body->type, span, Expression::Handle{body, handler});
}

const Expression* Elaborator::expression(const Written::Raise& raise, const Span& span) {
  const Expression* exception =
      expressionOf(Builtin::Exn, *raise.exception, "only an exception can be raised");
  return node(unifier_.unknown(), span, Expression::Raise{exception});
}

const Expression* Elaborator::expression(const Written::If& written, const Span& span) {
  const Expression* condition =
      expressionOf(Builtin::Bool, *written.condition, "the condition of `if` must be a bool");
  const Expression* consequent = expression(*written.consequent);
  const Expression* alternative = expression(*written.alternative);
  require(consequent->type, alternative->type, written.alternative->span,
          "the `else` branch differs from the `then` branch", &written.consequent->span);
  return node(consequent->type, span, Expression::If{condition, consequent, alternative});
}

const Expression* Elaborator::expression(const Written::While& loop, const Span& span) {
  ++enclosingFunctions_;
  const Expression* condition =
      expressionOf(Builtin::Bool, *loop.condition, "the condition of `while` must be a bool");
  const Expression* body = expression(*loop.body);
  --enclosingFunctions_;
  return node(builtins_.unit, span, Expression::While{condition, body});
}

const Expression* Elaborator::expression(const Written::Case& written, const Span& span) {
  const Expression* subject = expression(*written.subject);
  Type* result = unifier_.unknown();
  const typed::Match* rules =
      match(typed::Match::Use::Function, span, written.rules, std::array{subject->type}, result);
  return node(result, span, Expression::Case{subject, rules});
}

const Expression* Elaborator::expression(const Written::Function& written, const Span& span) {
  lostUpdates_.enter(written);
  const Expression* result = function(written, span, nullptr);
  lostUpdates_.leave(written);
  return result;
}

/// `expected` is the type by which a recursive function is already known, or null.
const Expression* Elaborator::function(const Written::Function& written, const Span& span,
                                       Type* expected) {
  const auto arguments = scratch_.array<Type*>(written.rules.front().patterns.size());
  Type* result = unifier_.unknown();
  Type* whole = result;
  for (std::size_t index = arguments.size(); index-- > 0;) {
    arguments[index] = unifier_.unknown();
    whole = types_.function(arguments[index], whole);
  }
  if (expected != nullptr) {
    require(expected, whole, span, "this function does not fit its annotation or its earlier uses");
  }
  ++enclosingFunctions_;
  const typed::Match* rules =
      match(typed::Match::Use::Function, span, written.rules, arguments, result);
  --enclosingFunctions_;
  return node(whole, span, Expression::Function{rules});
}

const Expression* Elaborator::expression(const Written::Primitive& primitive, const Span& span) {
  const Scope::Mark mark = scope_.mark();
  for (const ast::Name& name : primitive.typeVariables) {
    if (scope_.find<Type>(name.symbol) == nullptr) {
      Type* unknown = unifier_.unknown();
      unknown->equality = name.symbol->text.starts_with("''");
      scope_.bind({name.symbol, unknown});
    }
  }
  Type* declared = resolve(type(*primitive.type));
  scope_.leave(mark);
  const auto* arrow = std::get_if<ast::Type::Function>(&primitive.type->form);
  if (arrow == nullptr) {
    throw Refusal(primitive.type->span, "a primitive must be written with a function type");
  }
  const Type* argument = resolve(declared->parts[0]);
  const bool spread =
      argument->kind == Type::Kind::Record &&
      (argument->parts.empty() ||
       (argument->isTuple() && std::holds_alternative<ast::Type::Record>(arrow->argument->form)));
  const auto operands = static_cast<std::uint32_t>(spread ? argument->parts.size() : 1);
  return use(*scratch_.make(Value{{nullptr, declared},
                                  Value::Status::Variable,
                                  Value::Primitive{primitive.name, operands}}),
             span);
}

}  // namespace paraml::front
