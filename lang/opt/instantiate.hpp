// Core to IR: one instance of a declaration, with its polymorphism resolved by representation.
#pragma once

#include <memory>
#include <vector>

#include "lang/core/core.hpp"
#include "lang/ir/ir.hpp"

namespace paraml::opt {

/// What the parameters of a polymorphic binding stand for: terms that are no variables.
using Arguments = std::vector<core::RepTerm>;

/// Without what `binding` has no use for, so that as few instances as possible are made.
Arguments narrowed(const core::Binding& binding, Arguments arguments);

/// What a declaration may refer to.
class Surroundings {
 public:
  /// The value of another declaration's variable, at the given representations.
  virtual ir::Atom global(core::VariableId variable, const Arguments& arguments) = 0;
  virtual bool isLibrary(core::FileId file) = 0;

 protected:
  ~Surroundings() = default;
};

/// A function of no arguments that returns the values of the declaration's definitions. A curried
/// function becomes a wrapper round a worker that takes all the arguments at once.
std::unique_ptr<ir::Function> instantiate(const core::Declaration& declaration,
                                          const Arguments& arguments, ir::Store& store,
                                          Surroundings& surroundings);

}  // namespace paraml::opt
