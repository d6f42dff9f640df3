// The abstract syntax, with infix resolved. Derived forms stay where messages or the code for them
// gain by it; the parser rewrites the others. Nodes live in an arena and are never changed, as a
// functor's body is elaborated many times. A pointer is null only where its comment says so.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "lang/front/problem.hpp"
#include "lang/front/symbol.hpp"
#include "lang/front/syntax/fixity.hpp"

namespace paraml::front::ast {

template <class T>
using Many = std::span<const T>;

struct Name {
  Symbol symbol = nullptr;
  Span span;
};

struct LongName {
  Many<Symbol> path;
  Symbol symbol = nullptr;
  Span span;
};

template <class Node>
struct Field {
  Symbol label = nullptr;
  const Node* value = nullptr;
};

struct Literal {
  enum class Kind : std::uint8_t { Integer, Word, Real, Character, String };
  Kind kind = Kind::Integer;
  Symbol text = nullptr;  ///< As in its token
};

struct Type {
  struct Variable {
    Symbol name;
  };
  struct Record {
    Many<Field<Type>> fields;
  };
  struct Constructed {
    Many<const Type*> arguments;
    LongName name;
  };
  struct Function {
    const Type* argument;
    const Type* result;
  };

  Span span;
  std::variant<Variable, Record, Constructed, Function> form;
};

struct Pattern {
  struct Wildcard {};
  /// A variable, or a constructor with or without (null) an argument.
  struct Named {
    LongName name;
    const Pattern* argument;
  };
  struct Record {
    Many<Field<Pattern>> fields;
    bool flexible = false;
  };
  struct Sequence {
    Many<const Pattern*> elements;
    bool vector;  ///< Else a list
  };
  struct Typed {
    const Pattern* pattern;
    const Type* type;
  };
  struct Layered {
    Name name;
    const Pattern* pattern;
  };

  Span span;
  std::variant<Wildcard, Literal, Named, Record, Sequence, Typed, Layered> form;
};

struct Expression;
struct Declaration;
using Declarations = Many<const Declaration*>;

/// A rule of a match has one pattern; a clause of `fun` has one for each curried argument.
struct Rule {
  Many<const Pattern*> patterns;
  const Expression* body = nullptr;
};

struct Expression {
  struct Identifier {
    LongName name;
  };
  struct Record {
    Many<Field<Expression>> fields;
  };
  struct Selector {
    Symbol label;
  };
  struct Sequence {
    Many<const Expression*> elements;
    bool vector;  ///< Else a list
  };
  /// `(a; b; c)`
  struct Block {
    Many<const Expression*> steps;
  };
  struct Let {
    Declarations declarations;
    const Expression* body;
  };
  struct Apply {
    const Expression* function;
    const Expression* argument;
  };
  struct Typed {
    const Expression* expression;
    const Type* type;
  };
  struct Logical {
    bool conjunction;
    const Expression* left;
    const Expression* right;
  };
  struct Handle {
    const Expression* body;
    Many<Rule> rules;
  };
  struct Raise {
    const Expression* exception;
  };
  struct If {
    const Expression* condition;
    const Expression* consequent;
    const Expression* alternative;
  };
  struct While {
    const Expression* condition;
    const Expression* body;
  };
  struct Case {
    const Expression* subject;
    Many<Rule> rules;
  };
  struct Function {
    Many<Rule> rules;
  };
  struct Primitive {
    Symbol name;
    const Type* type;
    Many<Name> typeVariables;  ///< All that occur in `type`
  };

  Span span;
  std::variant<Literal, Identifier, Record, Selector, Sequence, Block, Let, Apply, Typed, Logical,
               Handle, Raise, If, While, Case, Function, Primitive>
      form;
};

struct ValueBinding {
  const Pattern* pattern = nullptr;
  const Expression* value = nullptr;
};

struct TypeBinding {
  Many<Name> parameters;
  Name name;
  const Type* definition = nullptr;  ///< Null in the specification of an abstract type
};

struct ConstructorBinding {
  Name name;
  const Type* argument = nullptr;  ///< May be null
};

struct DatatypeBinding {
  Many<Name> parameters;
  Name name;
  Many<ConstructorBinding> constructors;
};

struct ExceptionBinding {
  Name name;
  const Type* argument = nullptr;  ///< May be null
  std::optional<LongName> original;
};

// These four are both declarations and specifications.

struct Types {
  Many<TypeBinding> bindings;
  bool equality = false;  ///< `eqtype`
};

struct Datatypes {
  Many<DatatypeBinding> bindings;
  Many<TypeBinding> abbreviations;  ///< `withtype`
};

struct Replication {
  Name name;
  LongName original;
};

struct Exceptions {
  Many<ExceptionBinding> bindings;
};

struct Specification;

struct Signature {
  struct Basic {
    Many<const Specification*> specifications;
  };
  struct Named {
    Symbol name;
  };
  struct Where {
    const Signature* signature;
    Many<Name> parameters;
    LongName name;
    const Type* definition;
  };

  Span span;
  std::variant<Basic, Named, Where> form;
};

struct ValueDescription {
  Name name;
  const Type* type = nullptr;
  Many<Name> typeVariables;  ///< All that occur in `type`
};

struct SignatureBinding {
  Name name;
  const Signature* signature = nullptr;
};

struct Specification {
  struct Values {
    Many<ValueDescription> descriptions;
  };
  struct Structures {
    Many<SignatureBinding> descriptions;
  };
  struct Include {
    Many<const Signature*> signatures;
  };
  struct Sharing {
    bool types;  ///< Else structures
    Many<LongName> names;
  };

  Span span;
  std::variant<Values, Types, Datatypes, Replication, Exceptions, Structures, Include, Sharing>
      form;
};

struct Structure {
  struct Basic {
    Declarations declarations;
  };
  struct Named {
    LongName name;
  };
  struct Constrained {
    const Structure* structure;
    const Signature* signature;
    bool opaque;
  };
  struct Apply {
    Name functor;
    const Structure* argument;
  };
  struct Let {
    Declarations declarations;
    const Structure* body;
  };

  Span span;
  std::variant<Basic, Named, Constrained, Apply, Let> form;
};

struct StructureBinding {
  Name name;
  const Structure* structure = nullptr;
};

/// All that is needed to parse a functor's body again: what follows its parameter.
struct FunctorText {
  std::string_view text;
  core::Position start;
  Many<FixityDirective> fixities;
};

struct FunctorBinding {
  Name name;
  Symbol parameterName = nullptr;  ///< Null if the parameter is written as specifications
  const Signature* parameter = nullptr;
  const Structure* body = nullptr;
  FunctorText text;  ///< Only in the library
};

struct Declaration {
  /// `val` and `fun`.
  struct Values {
    Many<Name> explicitVariables;
    Many<Name> unguardedVariables;  ///< In the sense of the Definition's section 4.6
    Many<ValueBinding> plain;
    Many<ValueBinding> recursive;
    bool isFun = false;
  };
  struct Abstype {
    Datatypes datatypes;
    Declarations body;
  };
  struct Local {
    Declarations hidden;
    Declarations body;
  };
  struct Open {
    Many<LongName> structures;
  };
  struct Structures {
    Many<StructureBinding> bindings;
  };
  struct Signatures {
    Many<SignatureBinding> bindings;
  };
  struct Functors {
    Many<FunctorBinding> bindings;
  };
  struct Overload {
    Name name;
    const Type* type;
    Name variable;
    Many<LongName> instances;
  };
  /// A semicolon at top level.
  struct Boundary {};

  Span span;
  std::variant<Values, Types, Datatypes, Replication, Abstype, Exceptions, Local, Open, Structures,
               Signatures, Functors, Overload, Boundary>
      form;
};

}  // namespace paraml::front::ast
