// The optimiser's IR: monomorphic, typed by representation, in continuation-passing style.
//
// A block is a list of statements and an exit. A statement's variables and labels are in scope in
// the rest of its block, and in all that is nested there. Each is bound once. Labels are local to
// their function; a function returns by jumping to its `exit` label, and a call that continues at
// `exit`, outside any handler, is a tail call.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "lang/code/op.hpp"
#include "lang/code/rep.hpp"
#include "lang/core/core.hpp"

namespace paraml::ir {

using code::Op;
using code::Rep;

/// Unordered: never iterate over one, or the output would depend on addresses.
template <class Key, class Value>
using Map = boost::unordered_flat_map<Key, Value>;

struct Block;
struct Function;
struct Operation;

struct Position {
  core::Position place;
  const std::string* function = nullptr;  ///< The innermost that has a name, round it
  const Position* inlinedAt = nullptr;
};

/// How a variable is used. `tidy` counts; other passes leave the counts stale.
struct Census {
  std::uint32_t epoch = 0;
  std::uint32_t uses = 0;
  std::uint32_t calls = 0;       ///< Those uses that call it
  std::uint32_t selections = 0;  ///< Those that take one of its fields
  std::uint32_t firstTick = 0;   ///< All uses lie between these two ticks of tidy's walk
  std::uint32_t lastTick = 0;
  bool usedByWrapper = false;
};

struct Variable {
  std::uint32_t serial = 0;
  Rep rep = Rep::Word;
  const std::string* name = nullptr;      ///< In the user's program, if it has one there
  const Operation* definition = nullptr;  ///< If an operation binds it
  Function* function = nullptr;           ///< If it is bound to a function
  Census census;
};

/// A variable, an immediate or a literal byte vector.
class Atom {
 public:
  Atom() = default;
  Atom(Variable* variable) : variable_(variable), rep_(variable->rep) {}  // NOLINT: implicit

  static Atom immediate(Rep rep, std::uint64_t bits) {
    Atom atom;
    atom.rep_ = rep;
    atom.bits_ = bits;
    return atom;
  }
  static Atom integer(std::int64_t n) { return immediate(Rep::Word, code::tagged(n)); }
  static Atom literal(const std::string& bytes) {
    Atom atom;
    atom.bytes_ = &bytes;
    return atom;
  }

  Rep rep() const { return rep_; }
  Variable* variable() const { return variable_; }
  const std::string* bytes() const { return bytes_; }
  bool isImmediate() const { return variable_ == nullptr && bytes_ == nullptr; }
  std::uint64_t bits() const { return bits_; }

  Function* function() const { return variable_ != nullptr ? variable_->function : nullptr; }

  /// The operation that made this value, if it is known to be an `op`.
  const Operation* madeBy(Op op) const;

  bool operator==(const Atom&) const = default;

 private:
  Variable* variable_ = nullptr;
  const std::string* bytes_ = nullptr;
  std::uint64_t bits_ = code::tagged(0);
  Rep rep_ = Rep::Word;
};

/// The representations of a record's fields, as stored.
using Shape = std::vector<Rep>;

/// An operation up to Primitive, other than Closure and TagOf. A store's result is unit.
struct Operation {
  Variable* result = nullptr;
  Op op = Op::Move;
  std::vector<Atom> operands;
  std::uint32_t number = 0;                ///< Record: the tag. Field: the index, as stored
  const Shape* shape = nullptr;            ///< Field, of a value that is of a record type
  const std::string* primitive = nullptr;  ///< Primitive
  const Position* position = nullptr;
  /// Record: a Store is yet to fill one of its fields, so nothing may be assumed of them.
  bool hasHole = false;
};

inline const Operation* Atom::madeBy(Op op) const {
  const Operation* definition = variable_ != nullptr ? variable_->definition : nullptr;
  return definition != nullptr && definition->op == op && !definition->hasHole ? definition
                                                                               : nullptr;
}

/// A set of the kinds of mutable place. Places of different kinds never overlap.
using Memory = std::uint8_t;
constexpr Memory refMemory = 1;
constexpr Memory valueMemory = 2;  ///< The elements of arrays of Words
constexpr Memory bitMemory = 4;    ///< Those of all other arrays
constexpr Memory allMemory = refMemory | valueMemory | bitMemory;

Memory readBy(const Operation& operation);
Memory writtenBy(const Operation& operation);

struct Label;

/// Functions that may refer to one another. After `tidy`, a strongly connected component.
struct Functions {
  std::vector<std::unique_ptr<Function>> members;
};

/// Labels whose bodies may jump to later members, and in a loop to any.
struct Labels {
  bool loop = false;
  std::vector<std::unique_ptr<Label>> members;
  /// What may be written from here to the start of a member, as `tidy` has found.
  Memory written = allMemory;
};

using Statement = std::variant<Operation, Functions, Labels>;

struct Jump {
  Label* target = nullptr;
  std::vector<Atom> arguments;
};

/// Only a known function may take other than one argument, or give other than one result.
struct Call {
  Atom callee;
  std::vector<Atom> arguments;
  Label* continuation = nullptr;
  const Position* position = nullptr;
};

struct Arm {
  std::optional<std::int64_t> key;  ///< Absent in the last arm, if that takes all other keys
  std::unique_ptr<Block> body;
};

/// As core::Switch.
struct Switch {
  Atom subject;
  std::uint32_t constants = 0;
  std::uint32_t boxed = 0;
  std::vector<Arm> arms;

  /// The last arm takes any key that no other does: without a default, there is none.
  std::size_t armFor(std::int64_t key) const;
};

struct Raise {
  Atom exception;
  bool again = false;
  const Position* position = nullptr;
};

/// Runs `body`, and passes what it raises to `handler`. The handler is removed on the way to any
/// label that was bound outside `body`.
struct Handle {
  std::unique_ptr<Block> body;
  Label* handler = nullptr;
};

using Exit = std::variant<Jump, Call, Switch, Raise, Handle>;

struct Block {
  std::vector<std::unique_ptr<Statement>> statements;
  Exit exit;
  std::uint32_t firstTick = 0;  ///< As in Census, for the arm of a Switch
  std::uint32_t lastTick = 0;

  /// Appends an operation, and makes it the definition of its result.
  Variable* add(Operation operation);
  /// Appends a Field operation.
  Variable* select(Variable* result, const Atom& record, std::uint32_t index, const Shape* shape);
  Functions& addFunctions();
  Labels& addLabels();
  /// The same as `add`, before all other statements.
  void prepend(Operation operation);
};

struct Label {
  std::vector<Variable*> parameters;
  Block body;  ///< Unused in a function's `exit`
  std::uint32_t epoch = 0;
  std::uint32_t uses = 0;  ///< Counted by `tidy`
};

struct Function {
  Variable* self = nullptr;
  const std::string* name = nullptr;
  const Position* position = nullptr;
  std::vector<Variable*> parameters;
  std::unique_ptr<Label> exit;
  Block body;
  /// Only adapts its arguments for another function: always inlined, and kept small.
  bool wrapper = false;
  /// A wrapper that inlining has left of a partial application. If nothing here calls it, it
  /// becomes an ordinary function, which can be specialised to the arguments that it has.
  bool partial = false;
  bool recursive = false;
  bool leaf = false;  ///< Makes no call, as `tidy` has found
  /// In instructions, roughly; absent until `tidy` has measured this body.
  std::optional<std::uint32_t> size;

  /// Whether `call` has this function's type. It may not, in a branch that cannot be reached.
  bool accepts(const Call& call) const {
    return accepts(call.arguments, call.continuation->parameters);
  }
  bool accepts(std::span<const Atom> arguments, std::span<Variable* const> results) const;
  /// Whether it can be called through a closure.
  bool isUnary() const { return parameters.size() == 1 && exit->parameters.size() == 1; }
};

/// How much may be inlined into one declaration, over all rounds: without a bound, a few lines can
/// unfold exponentially.
struct InliningBudget {
  std::uint64_t allowed = 0;
  std::uint64_t spent = 0;

  /// Then only wrappers and the smallest functions are inlined, and at last none.
  bool isLow() const { return spent > allowed; }
  bool isExhausted() const { return spent > 2 * allowed; }
};

/// Owns what the IR refers to but does not contain.
class Store {
 public:
  Variable* variable(Rep rep, const std::string* name = nullptr);
  Variable* copyOf(const Variable* original) { return variable(original->rep, original->name); }
  std::vector<Variable*> copiesOf(std::span<Variable* const> originals);

  /// A function, bound to `self`, with no parameters yet and the given results.
  std::unique_ptr<Function> function(Variable* self, std::span<Variable* const> results);

  /// Hands the name, parameters and body of `function` to a new function, which is given. What is
  /// left is for the caller to fill.
  std::unique_ptr<Function> takeBody(Function& function);

  const Position* position(const Position& position);
  const Shape* shape(Shape shape) { return &*shapes_.insert(std::move(shape)).first; }

  /// A number that no earlier census has had.
  std::uint32_t newEpoch() { return ++epoch_; }

  InliningBudget inlining;

 private:
  std::deque<Variable> variables_;
  std::deque<Position> positions_;
  std::set<Shape> shapes_;
  std::uint32_t epoch_ = 0;
};

inline std::vector<Atom> atomsOf(std::span<Variable* const> variables) {
  return {variables.begin(), variables.end()};
}

std::vector<Rep> repsOf(std::span<Variable* const> variables);

/// Whether these values can be the arguments or the results of a call. One place is kept for
/// the closure.
bool fitsRegisters(std::span<const Rep> reps);

/// The label that an exit names, if it names one.
Label** labelIn(Exit& exit);

/// The head of the loop that is the last statement of `block`, if the block ends by entering it and
/// it has no other member.
Label* loopEnteredBy(const Block& block);

void forEachAtom(const Exit& exit, const std::function<void(const Atom&)>& visit);

/// Visits `block` and those nested in it, outer ones first, but not the bodies of its functions.
/// `handlers` counts the Handles that lie between `block` and the one visited.
void forEachBlock(Block& block, const std::function<void(Block&, unsigned handlers)>& visit);

/// The same, with the bodies of functions at any depth.
void forEachBlockWithin(Block& block, const std::function<void(Block&)>& visit);

/// Visits each group of functions at any depth below `block`, inner ones first.
void forEachGroup(Block& block, const std::function<void(Functions&)>& visit);

}  // namespace paraml::ir
