// Types, type schemes and type names.
//
// Types form a graph without cycles, which may share heavily, so every walk remembers where it has
// been. Unification turns nodes into links: look at a type only through `resolve`.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "lang/core/core.hpp"
#include "lang/front/arena.hpp"
#include "lang/front/symbol.hpp"

namespace paraml::front {

struct Span;
struct Type;
struct Value;
class TypeStore;

// clang-format off
enum class Builtin : std::uint8_t {
  Int, Real, Word,  // First, and in this order, as the defaults of overloading
  Int8, Int16, Int31, Int32, Int64, IntInf, Word8, Word16, Word31, Word32, Word64, Real32,
  Char, String, Exn, Bool, List, Ref, Array, Vector, ByteVector, ByteArray, CharArray, External,
  Exp,  // Among the choices of overloading: an `Exp.t` of any other choice that can be its element
  None,
};
// clang-format on

/// A set of built-in types, a bit each.
using BuiltinSet = std::uint32_t;

template <class... Builtins>
constexpr BuiltinSet setOf(Builtins... members) {
  return ((BuiltinSet{1} << static_cast<unsigned>(members)) | ...);
}

constexpr BuiltinSet integerTypes =
    setOf(Builtin::Int, Builtin::Int8, Builtin::Int16, Builtin::Int31, Builtin::Int32,
          Builtin::Int64, Builtin::IntInf);
constexpr BuiltinSet wordTypes = setOf(Builtin::Word, Builtin::Word8, Builtin::Word16,
                                       Builtin::Word31, Builtin::Word32, Builtin::Word64);
constexpr BuiltinSet realTypes = setOf(Builtin::Real, Builtin::Real32);
constexpr BuiltinSet elementTypes = realTypes | setOf(Builtin::Int, Builtin::Int32);

/// The parameters that a scheme binds. A parameter stands at the same index in every quantifier
/// that has it.
///
/// A flexible record may be generalised before its labels are known. Once they are, its entry
/// turns into the record, and the types of the fields that it had not named are appended here.
struct Quantifier {
  struct LateField {
    std::uint32_t record = 0;  ///< An index of `parameters`
    std::uint32_t field = 0;
  };
  std::vector<Type*> parameters;
  std::vector<LateField> lateFields;  ///< One for each of the last parameters
};

/// A type scheme, or a type function.
struct Scheme {
  const Quantifier* quantifier = nullptr;  ///< Null if it binds nothing
  Type* body = nullptr;

  std::span<Type* const> parameters() const {
    return quantifier != nullptr ? std::span<Type* const>(quantifier->parameters)
                                 : std::span<Type* const>();
  }
  std::size_t arity() const { return parameters().size(); }
};

struct NamedValue {
  Symbol name = nullptr;
  const Value* value = nullptr;
};

enum class Equality : std::uint8_t { Never, IfArgumentsDo, Always };

struct TypeName {
  std::string name;  ///< As it is printed
  std::uint32_t arity = 0;
  std::uint32_t stamp = 0;  ///< Younger names have larger ones; the library's have 0
  Equality equality = Equality::Never;
  std::uint32_t abstype = 0;  ///< The one, by its first stamp, at whose end it lost its equality
  Builtin builtin = Builtin::None;
  bool datatype = false;      ///< Declared or specified with constructors
  bool comparesBits = false;  ///< Its values are equal exactly if their 64 bits are

  /// What an opaque signature hides. Representations follow it, and the static semantics never.
  std::optional<Scheme> realisation;
  /// Set once the name merely abbreviates its realisation, which `resolve` then expands here. This
  /// is how sharing, `where type` and functor application substitute without copying.
  TypeStore* forwardedIn = nullptr;

  /// By which its values are printed, with schemes over the name's arguments; none if abstract.
  std::span<const NamedValue> constructors;
};

/// The labels that several flexible records have in common, as instances of one scheme do.
struct Spine {
  Spine* merged = nullptr;
  std::optional<std::span<const Symbol>> labels;
};

struct Type {
  enum class Kind : std::uint8_t {
    Unknown,    ///< A unification variable
    Parameter,  ///< An explicit or generalised type variable; equal only to itself
    Link,
    Constructed,
    Record,
    Function,  ///< Its parts are the argument and the result
  };
  static constexpr std::uint32_t unlimited = std::numeric_limits<std::uint32_t>::max();

  Kind kind = Kind::Unknown;
  bool equality = false;    ///< A variable that must admit equality
  bool closed = false;      ///< Known to contain no variable
  std::uint32_t level = 0;  ///< Of a variable: how many value declarations enclose its scope
  /// Every type name in a closed type, or that an Unknown may come to contain, has a lower stamp.
  std::uint32_t horizon = 0;
  BuiltinSet overloads = 0;         ///< Unless empty, an Unknown is one of these
  std::uint32_t index = unlimited;  ///< Of a Parameter, in its quantifiers
  std::uint32_t repVariable = 0;    ///< Of a Parameter
  /// Of an equality variable from the body of an `abstype`: that declaration, whose types it
  /// admits.
  std::uint32_t abstype = 0;
  std::uint64_t mark = 0;  ///< The last walk that came here
  Type* link = nullptr;    ///< Of a Link; otherwise that walk's copy of this type
  TypeName* name = nullptr;
  std::span<Type* const> parts;
  const Symbol* labelData = nullptr;
  /// Makes a variable a flexible record, whose `parts` are the fields that it is known to have.
  Spine* spine = nullptr;
  Symbol written = nullptr;     ///< An explicit type variable's name
  const Span* cause = nullptr;  ///< Of what was an Unknown: the phrase that decided it

  bool isVariable() const { return kind == Kind::Unknown || kind == Kind::Parameter; }
  std::span<const Symbol> labels() const { return {labelData, parts.size()}; }
  bool isTuple() const;
  std::optional<std::uint32_t> fieldIndex(Symbol label) const;
};

Type* resolveSlowly(Type* type);

/// The node that `type` now stands for: no link, and no application of a forwarded name.
inline Type* resolve(Type* type) {
  const bool stale = type->kind == Type::Kind::Link ||
                     (type->kind == Type::Kind::Constructed && type->name->forwardedIn != nullptr);
  return stale ? resolveSlowly(type) : type;
}

inline void link(Type* from, Type* to) {
  from->kind = Type::Kind::Link;
  from->link = to;
}

/// The outermost node of `type`, seen through every abstraction. Its parts may mean nothing.
Type* revealHead(Type* type);

core::RepTerm repOf(Type* type);

/// Whether `=` at this type need only compare 64 bits.
bool comparesBits(Type* type);

/// The name that a type function does nothing but apply; null if there is none.
TypeName* nameOf(const Scheme& function);

/// Maps type names to type functions of their arity.
using Realisation = std::unordered_map<const TypeName*, Scheme>;

/// Makes and copies types. They live as long as the arena.
class TypeStore {
 public:
  TypeStore(Arena& arena, SymbolTable& symbols) : arena_(arena), symbols_(symbols) {}

  Type* unknown(std::uint32_t level);
  Type* parameter(bool equality, std::uint32_t level = Type::unlimited);
  Type* constructed(TypeName* name, std::span<Type* const> arguments = {});
  Type* function(Type* argument, Type* result);
  /// The labels are in order, and outlive the type.
  Type* record(std::span<const Symbol> labels, std::span<Type* const> fields);
  Type* tuple(std::span<Type* const> fields);

  /// Turns an Unknown or an unquantified Parameter into the next parameter of `quantifier`.
  void quantify(Type* variable, Quantifier& quantifier);
  /// Of `arity` new parameters; null for none.
  const Quantifier* quantifier(std::size_t arity);

  TypeName* name(std::string printed, std::size_t arity, Equality equality);
  Scheme functionOf(TypeName* name);
  /// Makes `name` an abbreviation, wherever it already occurs.
  void forward(TypeName* name, Scheme function);

  /// Replaces the parameters of `scheme` in its body.
  Type* apply(const Scheme& scheme, std::span<Type* const> arguments);
  Type* realise(Type* type, const Realisation& realisation);
  /// `type`, with abstractions expanded until its outermost node is none.
  Type* reveal(Type* type);

  bool equal(Type* left, Type* right);
  bool equal(const Scheme& left, const Scheme& right);
  /// Takes it that the parameters admit equality.
  bool admitsEquality(const Scheme& function);

  /// A number with which to mark the nodes of one walk.
  std::uint64_t beginWalk() { return ++walks_; }
  std::uint32_t nextStamp() const { return nextStamp_; }

  std::uint32_t repVariables() const { return repVariables_; }
  void reserveRepVariables(std::uint32_t count) { repVariables_ = count; }

 private:
  Type* compound(Type::Kind kind, TypeName* name, const Symbol* labels,
                 std::span<Type* const> parts);
  template <class Rewrite>
  Type* rebuild(Type* type, Rewrite rewrite);
  Type* substitute(Type* type, const Scheme& scheme, std::span<Type* const> arguments,
                   std::uint64_t walk);
  Type* realise(Type* type, const Realisation& realisation, std::uint64_t walk);

  Arena& arena_;
  SymbolTable& symbols_;
  std::vector<Type*> scratch_;  ///< A stack of the parts of the nodes being rebuilt
  std::uint64_t walks_ = 0;
  std::size_t substituted_ = 0;  ///< Nodes, by the latest `apply`
  std::uint32_t nextStamp_ = 1;
  std::uint32_t repVariables_ = 0;
};

/// Notes in `type` what its resolved parts say about `closed` and `horizon`.
void summarise(Type* type);

/// Whether a resolved type is a parameter of `scheme`.
inline bool binds(const Scheme& scheme, const Type* type) {
  return type->kind == Type::Kind::Parameter && type->index < scheme.arity() &&
         scheme.parameters()[type->index] == type;
}

/// Calls `visit` once with each variable in `type`, and those in flexible records.
template <class Visit>
void forEachVariable(Type* type, std::uint64_t walk, const Visit& visit) {
  type = resolve(type);
  if (type->closed || type->mark == walk) {
    return;
  }
  type->mark = walk;
  for (Type* part : type->parts) {
    forEachVariable(part, walk, visit);
  }
  if (type->isVariable()) {
    visit(type);
  } else {
    summarise(type);
  }
}

}  // namespace paraml::front
