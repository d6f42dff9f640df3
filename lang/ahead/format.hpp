// The library as it is compiled when paraML is built, so that a run need not optimise it again.
//
//   records | pieces | index | the number of pieces | the length of the index
//
// A piece is one instance of one declaration: its optimised steps, from which later code inlines,
// and a unit with the code of the steps that are static. Those are the closed functions and literal
// records. The other steps are emitted by the run that needs them.
//
// `pieces` has the offsets of each piece's two records. `index` pairs each variable with the pieces
// that define it, sorted. Only the build that wrote them reads these bytes.
#pragma once

#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/vector.hpp>
#include <cstdint>
#include <utility>
#include <vector>

#include "lang/opt/top_level.hpp"
#include "lang/support/archive.hpp"

namespace paraml::ahead {

using PieceNumber = std::uint32_t;

struct Offsets {
  std::uint32_t steps = 0;  ///< A Head, and then the steps and values
  std::uint32_t unit = 0;   ///< The pieces that it imports, and then its bytes
};

struct IndexEntry {
  std::uint32_t variable = 0;
  PieceNumber piece = 0;
  auto operator<=>(const IndexEntry&) const = default;
};

struct Head {
  opt::Arguments arguments;
  std::vector<core::VariableId> variables;
  std::vector<PieceNumber> needs;  ///< Those whose variables its steps mention
  code::UnitId unit;

  void serialize(auto& archive) { archive(arguments, variables, needs, unit.hash); }
};

/// Where a static variable is, in its piece's unit.
struct Place {
  std::uint64_t index = 0;  ///< Of a function, or else of a static
  bool takesClosure = false;

  void serialize(auto& archive) { archive(index, takesClosure); }
};

/// One order of the IR's parts, for writing and for reading. The port transfers each in its own
/// direction. When it reads, the IR starts out empty.
template <class Port>
class Walk {
 public:
  explicit Walk(Port& port) : port_(port) {}

  void step(opt::Step& step) {
    bool isCall = step.statement == nullptr;
    port_(isCall);
    isCall ? walk(step.call) : statement(step.statement);
    each(step.defines, [&](ir::Variable*& variable) { port_.variable(variable); });
  }

  void atoms(std::vector<ir::Atom>& atoms) {
    each(atoms, [&](ir::Atom& atom) { port_.atom(atom); });
  }

 private:
  void each(auto& items, auto visit) {
    std::size_t count = items.size();
    port_(count);
    items.resize(count);
    for (auto& item : items) {
      visit(item);
    }
  }

  template <class Object>
  static Object& own(std::unique_ptr<Object>& pointer) {
    if (!pointer) {
      pointer = std::make_unique<Object>();
    }
    return *pointer;
  }

  template <class... Forms>
  void alternative(std::variant<Forms...>& variant) {
    std::size_t index = variant.index();
    port_(index);
    if (index != variant.index()) {
      std::size_t number = 0;
      ((number++ == index ? void(variant.template emplace<Forms>()) : void()), ...);
    }
    std::visit([&](auto& form) { walk(form); }, variant);
  }

  void statement(std::unique_ptr<ir::Statement>& statement) { alternative(own(statement)); }

  void block(ir::Block& block) {
    each(block.statements, [&](auto& one) { statement(one); });
    alternative(block.exit);
  }

  void label(std::unique_ptr<ir::Label>& label) {
    port_.bind(label);
    port_(label->uses);
    each(label->parameters, [&](ir::Variable*& parameter) { port_.variable(parameter); });
  }

  void function(ir::Function& function) {
    port_.variable(function.self);
    function.self->function = &function;
    port_.text(function.name);
    port_.position(function.position);
    port_(function.wrapper, function.partial, function.recursive, function.leaf, function.size);
    each(function.parameters, [&](ir::Variable*& parameter) { port_.variable(parameter); });
    label(function.exit);
    if (port_.hasBody(function)) {
      block(function.body);
    }
  }

  void walk(ir::Operation& operation) {
    port_.variable(operation.result);
    operation.result->definition = &operation;
    port_(operation.op, operation.number, operation.hasHole);
    atoms(operation.operands);
    port_.shape(operation.shape);
    port_.text(operation.primitive);
    port_.position(operation.position);
  }

  void walk(ir::Functions& group) {
    each(group.members, [&](auto& member) { function(own(member)); });
  }

  void walk(ir::Labels& labels) {
    port_(labels.loop, labels.written);
    each(labels.members, [&](auto& member) {
      label(member);
      block(member->body);
    });
  }

  void walk(ir::Jump& jump) {
    port_.label(jump.target);
    atoms(jump.arguments);
  }

  void walk(ir::Call& call) {
    port_.atom(call.callee);
    atoms(call.arguments);
    port_.label(call.continuation);
    port_.position(call.position);
  }

  void walk(ir::Switch& choice) {
    port_.atom(choice.subject);
    port_(choice.constants, choice.boxed);
    each(choice.arms, [&](ir::Arm& arm) {
      port_(arm.key);
      block(own(arm.body));
    });
  }

  void walk(ir::Raise& raise) {
    port_.atom(raise.exception);
    port_(raise.again);
    port_.position(raise.position);
  }

  void walk(ir::Handle& handle) {
    block(own(handle.body));
    port_.label(handle.handler);
  }

  Port& port_;
};

/// Variables, labels, texts and positions are numbered within a piece in the order of their first
/// mention, at which their parts follow. A mention is one of these, or `firstKnown` + the number.
enum Mention : std::uint8_t { absent, fresh, foreign, firstKnown };

enum class AtomKind : std::uint8_t { Variable, Immediate, Literal };

void transferCensus(auto& archive, ir::Census& census) {
  archive(census.uses, census.calls, census.selections, census.usedByWrapper);
}

}  // namespace paraml::ahead
