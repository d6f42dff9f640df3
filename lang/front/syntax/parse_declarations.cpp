#include <fmt/core.h>

#include <algorithm>

#include "lang/code/unit.hpp"
#include "lang/front/syntax/parser.hpp"

namespace paraml::front {

using enum TokenKind;
using ast::Declaration;

const Declaration* Parser::topDeclaration() {
  std::vector<const Declaration*> parsed;
  while (parsed.empty() && !at(EndOfInput)) {
    const Span first = peek().span;
    if (accept(Semicolon)) {
      atPhrase_ = true;
      return node<Declaration>(first, Declaration::Boundary{});
    }
    if (!declaration(Level::Top, parsed)) {
      if (!atPhrase_) {
        expected("a declaration or `;`");
      }
      return topLevelExpression();
    }
    atPhrase_ = false;
  }
  return parsed.empty() ? nullptr : parsed.front();
}

/// `e;` means `val it = e;`.
const Declaration* Parser::topLevelExpression() {
  const Span first = peek().span;
  const std::size_t mark = typeVariables_.size();
  const ast::ValueBinding binding{variablePattern({symbols_.intern("it"), first}), expression()};
  if (!at(Semicolon) && !at(EndOfInput)) {
    expected("`;` after an expression at top level");
  }
  return node<Declaration>(
      first, Declaration::Values{{}, takeTypeVariables(mark), arena_.list({binding}), {}});
}

ast::Declarations Parser::declarations(Level level) {
  Nesting nesting(*this);
  nesting.deepen();
  std::vector<const Declaration*> parsed;
  while (accept(Semicolon) || declaration(level, parsed)) {
  }
  return arena_.copy(parsed);
}

/// False if no declaration starts here.
bool Parser::declaration(Level level, std::vector<const Declaration*>& into) {
  const Token& first = peek();
  const auto add = [&](auto form) {
    into.push_back(node<Declaration>(first.span, form));
    return true;
  };
  const auto enter = [&](Level needed) {
    if (level < needed) {
      throw Refusal(first.span,
                    fmt::format("syntax error: {} is allowed only at top level{}", describe(first),
                                needed == Level::Top ? "" : " and in structures"));
    }
    next();
  };
  switch (first.kind) {
    case Infix:
    case Infixr:
    case Nonfix:
      fixityDeclaration();
      return true;
    case Structure:
      enter(Level::Structure);
      return add(structureBindings());
    case Signature:
      enter(Level::Top);
      return add(Declaration::Signatures{signatureBindings(Equals, "signature")});
    case Functor:
      enter(Level::Top);
      return add(functorBindings());
    case Overload:
      enter(Level::Structure);
      return add(overload());
    default:
      break;
  }
  const Declaration* core = coreDeclaration(level);
  if (core != nullptr) {
    into.push_back(core);
  }
  return core != nullptr;
}

/// Null if none starts here.
const Declaration* Parser::coreDeclaration(Level level) {
  const Token& first = peek();
  if (at(Val) || at(Fun)) {
    return node<Declaration>(first.span, values());
  }
  if (at(Local)) {
    return node<Declaration>(first.span, local(std::min(level, Level::Structure)));
  }
  if (accept(Type)) {
    DistinctNames names("type");
    return node<Declaration>(first.span, ast::Types{typeBindings(names, false)});
  }
  if (accept(Datatype)) {
    return atReplication() ? node<Declaration>(first.span, replication())
                           : node<Declaration>(first.span, datatypes());
  }
  if (accept(Abstype)) {
    const ast::Datatypes hidden = datatypes();
    close(With, first);
    const ast::Declarations body = declarations(Level::Core);
    close(End, first);
    return node<Declaration>(first.span, Declaration::Abstype{hidden, body});
  }
  if (accept(Exception)) {
    return node<Declaration>(first.span, exceptions(true));
  }
  if (accept(Open)) {
    std::vector<ast::LongName> names;
    do {
      names.push_back(longName("the name of a structure"));
    } while (atName());
    return node<Declaration>(first.span, Declaration::Open{arena_.copy(names)});
  }
  return nullptr;
}

Declaration::Values Parser::values() {
  const bool functions = next().kind == Fun;
  const std::size_t mark = typeVariables_.size();
  Declaration::Values result;
  result.explicitVariables = typeParameters();
  if (functions) {
    result.recursive = separated(And, [&] { return functionBinding(); });
    result.isFun = true;
  } else {
    valueBindings(result);
  }
  result.unguardedVariables = takeTypeVariables(mark);
  return result;
}

void Parser::valueBindings(Declaration::Values& values) {
  std::vector<ast::ValueBinding> bindings;
  std::size_t plain = 0;
  bool recursive = false;
  do {
    while (accept(Rec)) {
      recursive = true;
    }
    const ast::Pattern* left = pattern();
    expect(Equals);
    bindings.push_back({left, expression()});
    plain += recursive ? 0 : 1;
  } while (accept(And));
  const ast::Many<ast::ValueBinding> all = arena_.copy(bindings);
  values.plain = all.first(plain);
  values.recursive = all.subspan(plain);
}

ast::ValueBinding Parser::functionBinding() {
  const Span first = peek().span;
  ast::Name function;
  std::size_t arity = 0;
  const auto clauses = separated(Bar, [&] {
    std::vector<const ast::Pattern*> patterns;
    const ast::Name head = clauseHead(patterns);
    if (at(As) || (at(Identifier) && isInfix(peek()))) {
      throw Refusal(
          peek().span,
          fmt::format(
              "syntax error: an argument pattern with {} needs parentheses, as in `fun f (x {} y)`",
              describe(peek()), peek().symbol->text));
    }
    if (function.symbol == nullptr) {
      function = head;
      arity = patterns.size();
    } else if (head.symbol != function.symbol) {
      throw Refusal(head.span, fmt::format("this clause defines `{}`, but the first defines `{}`",
                                           head.symbol->text, function.symbol->text));
    } else if (patterns.size() != arity) {
      throw Refusal(head.span, fmt::format("the clauses of `{}` differ in their number of "
                                           "arguments: {} here, but {} in the first",
                                           head.symbol->text, patterns.size(), arity));
    }
    const ast::Type* result = accept(Colon) ? type() : nullptr;
    expect(Equals);
    const ast::Expression* body = expression();
    if (result != nullptr) {
      body = node<ast::Expression>(body->span, ast::Expression::Typed{body, result});
    }
    return ast::Rule{arena_.copy(patterns), body};
  });
  return {variablePattern(function),
          node<ast::Expression>(first, ast::Expression::Function{clauses})};
}

/// `f p1 ... pn`, `p1 f p2` or `(p1 f p2) p3 ... pn`. Gives the function's name.
ast::Name Parser::clauseHead(std::vector<const ast::Pattern*>& patterns) {
  const auto infixAt = [&](std::size_t ahead) {
    return at(Identifier, ahead) && isInfix(peek(ahead));
  };
  const std::size_t nameLength = at(Op) ? 2 : 1;
  ast::Name function;
  if (at(LeftParenthesis) && !infixAt(afterParentheses())) {
    const Token& opening = next();
    function = infixClauseHead(patterns);
    close(RightParenthesis, opening);
  } else if (at(Identifier, nameLength - 1) && !infixAt(nameLength)) {
    const ast::LongName written = valueName();
    function = {written.symbol, written.span};
    patterns.push_back(atomicPattern());
  } else {
    return infixClauseHead(patterns);
  }
  Nesting nesting(*this);
  while (atAtomicPattern()) {
    nesting.deepen();
    patterns.push_back(atomicPattern());
  }
  return function;
}

ast::Name Parser::infixClauseHead(std::vector<const ast::Pattern*>& patterns) {
  const ast::Pattern* left = atomicPattern();
  if (!isInfix(peek()) || at(Equals)) {
    throw Refusal(left->span, "syntax error: a clause must begin with the name of its function");
  }
  const ast::Name function = name("the name of a function");
  patterns.push_back(pair(left, atomicPattern()));
  return function;
}

/// How far ahead the token is that follows the parentheses that open here.
std::size_t Parser::afterParentheses() const {
  std::size_t ahead = 1;
  for (std::size_t depth = 1; depth > 0 && !at(EndOfInput, ahead); ++ahead) {
    depth += at(LeftParenthesis, ahead) ? 1 : 0;
    depth -= at(RightParenthesis, ahead) ? 1 : 0;
  }
  return ahead;
}

ast::Many<ast::TypeBinding> Parser::typeBindings(DistinctNames& names, bool mayBeAbstract) {
  return separated(And, [&] {
    ast::TypeBinding binding{typeParameters(), typeConstructorName()};
    names.add(binding.name);
    if (!mayBeAbstract || at(Equals)) {
      expect(Equals);
      const std::size_t mark = typeVariables_.size();
      binding.definition = type();
      dropTypeVariables(mark, binding.parameters);
    }
    return binding;
  });
}

/// Forgets the occurrences, since `mark`, of the variables in `bound`.
void Parser::dropTypeVariables(std::size_t mark, ast::Many<ast::Name> bound) {
  for (const ast::Name& variable : takeTypeVariables(mark)) {
    if (std::ranges::find(bound, variable.symbol, &ast::Name::symbol) == bound.end()) {
      typeVariables_.push_back(variable);
    }
  }
}

bool Parser::atReplication() const {
  return at(Identifier) && at(Equals, 1) && at(Datatype, 2);
}

ast::Replication Parser::replication() {
  const ast::Name bound = typeConstructorName();
  expect(Equals);
  expect(Datatype);
  return {bound, longName("the name of a type")};
}

ast::Datatypes Parser::datatypes() {
  DistinctNames types("type");
  DistinctNames constructors("constructor");
  ast::Datatypes result;
  result.bindings = separated(And, [&] {
    ast::DatatypeBinding binding{typeParameters(), typeConstructorName()};
    types.add(binding.name);
    expect(Equals);
    const std::size_t mark = typeVariables_.size();
    binding.constructors = separated(Bar, [&] { return constructorBinding(constructors); });
    dropTypeVariables(mark, binding.parameters);
    if (binding.constructors.size() > code::maxFields) {
      throw Refusal(
          binding.name.span,
          fmt::format("this datatype has more constructors than the limit of {}", code::maxFields));
    }
    return binding;
  });
  if (accept(Withtype)) {
    result.abbreviations = typeBindings(types, false);
  }
  return result;
}

ast::ConstructorBinding Parser::constructorBinding(DistinctNames& names) {
  accept(Op);
  const ast::Name bound = name("the name of a constructor");
  checkBindable(bound);
  if (bound.symbol->text == "it") {
    throw Refusal(bound.span, "`it` cannot be a constructor");
  }
  names.add(bound);
  return {bound, accept(Of) ? type() : nullptr};
}

ast::Exceptions Parser::exceptions(bool mayRename) {
  DistinctNames names("exception");
  return {separated(And, [&] {
    const ast::ConstructorBinding constructor = constructorBinding(names);
    ast::ExceptionBinding binding{constructor.name, constructor.argument};
    if (mayRename && binding.argument == nullptr && accept(Equals)) {
      accept(Op);
      binding.original = longName("the name of an exception");
    }
    return binding;
  })};
}

Declaration::Local Parser::local(Level level) {
  const Token& opening = next();
  const std::size_t outside = fixities_.mark();
  const ast::Declarations hidden = declarations(level);
  close(In, opening);
  const std::size_t inside = fixities_.mark();
  const ast::Declarations body = declarations(level);
  close(End, opening);
  const std::vector<FixityDirective> exported = fixities_.since(inside);
  fixities_.leave(outside);
  fixities_.setAll(exported);
  return {hidden, body};
}

Declaration::Overload Parser::overload() {
  accept(Op);
  const ast::Name overloaded = name("an identifier");
  expect(Colon);
  const std::size_t mark = typeVariables_.size();
  const ast::Type* declared = type();
  const ast::Many<ast::Name> variables = takeTypeVariables(mark);
  if (variables.size() != 1) {
    throw Refusal(declared->span, "an overloaded type has exactly one type variable");
  }
  expect(As);
  return {overloaded, declared, variables.front(), separated(And, [&] {
            accept(Op);
            return longName("an instance");
          })};
}

}  // namespace paraml::front
