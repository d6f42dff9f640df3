#include "host/debug/literals.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lang/front/elaborate/literal.hpp"
#include "lang/front/syntax/lexer.hpp"
#include "lang/front/types/type_printer.hpp"

namespace paraml::host::debug {
namespace {

using front::Builtin;
using front::TokenKind;
using front::Type;
using LiteralKind = front::ast::Literal::Kind;

struct Form {
  TokenKind token;
  LiteralKind kind;
  front::BuiltinSet types;
  std::string_view example;
};

constexpr std::array forms{
    Form{TokenKind::Integer, LiteralKind::Integer, front::integerTypes, "~3"},
    Form{TokenKind::Word, LiteralKind::Word, front::wordTypes, "0w3"},
    Form{TokenKind::Real, LiteralKind::Real, front::realTypes, "~2.5"},
    Form{TokenKind::Character, LiteralKind::Character, front::setOf(Builtin::Char), "#\"a\""},
    Form{TokenKind::String, LiteralKind::String, front::setOf(Builtin::String), "\"text\""}};

const Form* formOf(const Type* type) {
  const auto* found = std::ranges::find_if(forms, [&](const Form& form) {
    return (form.types & front::setOf(type->name->builtin)) != 0;
  });
  return found != forms.end() ? found : nullptr;
}

bool isConstant(const front::NamedValue& named) {
  return named.value->constructor()->layout == front::Constructor::Layout::Constant;
}

std::optional<front::Token> soleToken(std::string text, front::Context& context) {
  const std::size_t first = text.find_first_not_of(" \t");
  if (first != std::string::npos && text[first] == '-') {
    text[first] = '~';
  }
  try {
    const std::vector<front::Token> tokens =
        front::tokenize(text == "[]" ? "nil" : text, {{}, 1, 1}, false, context.symbols);
    return tokens.size() == 2 ? std::optional(tokens.front()) : std::nullopt;
  } catch (const front::Refusal&) {
    return std::nullopt;
  }
}

}  // namespace

bool hasLiterals(const Type* type) {
  return type->kind == Type::Kind::Constructed &&
         (formOf(type) != nullptr || std::ranges::any_of(type->name->constructors, isConstant));
}

void readLiteral(const std::string& text, Type* type, front::Context& context,
                 protocol::Write& write) {
  const front::Token token = soleToken(text, context).value_or(front::Token());
  const std::string typeText = front::TypePrinter(context.builtins).print(type);
  const Form* form = formOf(type);
  std::string_view example = form != nullptr ? form->example : "";
  for (const front::NamedValue& named : type->name->constructors) {
    if (isConstant(named) && token.kind == TokenKind::Identifier && token.symbol == named.name) {
      write.bits = code::tagged(named.value->constructor()->number);
      return;
    }
    example = isConstant(named) ? named.name->text : example;
  }
  // A real may be given without its point.
  const bool isWhole =
      form != nullptr && form->kind == LiteralKind::Real && token.kind == TokenKind::Integer;
  if (form == nullptr || (token.kind != form->token && !isWhole)) {
    throw Refusal(fmt::format("expected a constant of type {}, such as {}", typeText, example));
  }
  front::typed::Literal literal{{form->kind, token.symbol}, token.span, type};
  if (!front::evaluate(literal, context.symbols)) {
    throw Refusal(fmt::format("that is out of the range of {}", typeText));
  }
  write.bits = literal.bits;
  if (literal.bytes != nullptr) {
    write.bytes = front::textOf(literal.bytes);
  }
}

}  // namespace paraml::host::debug
