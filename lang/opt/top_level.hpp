// The optimised top level of a run: one long sequence of steps.
//
// Each declaration is optimised by itself, after all that it refers to, and then cut into steps.
// The variables of a step are free in later ones, whose optimisation sees their definitions. A
// step is compiled, and runs, only once something needs it.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "lang/compiler.hpp"
#include "lang/ir/free_variables.hpp"
#include "lang/ir/ir.hpp"
#include "lang/opt/instantiate.hpp"

namespace paraml::opt {

struct Step {
  std::size_t sequence = 0;
  /// An operation or a group of functions; null for a call.
  std::unique_ptr<ir::Statement> statement;
  ir::Call call;  ///< With no continuation
  std::vector<ir::Variable*> defines;
  bool hasEffect = false;
  /// The latest earlier step of the same declaration that has an effect.
  Step* after = nullptr;
  /// The last such step of the whole declaration: its values are not ready before that has run.
  Step* lastEffect = nullptr;
  bool scheduled = false;
};

/// A declaration at some representations, and what it has become.
struct Instance {
  std::vector<core::VariableId> variables;
  Arguments arguments;
  std::vector<ir::Atom> values;  ///< Of the variables
  std::vector<Step*> steps;
};

class TopLevel : private Surroundings {
 public:
  TopLevel(core::Program& program, const lang::CompilerOptions& options)
      : program_(program), options_(options) {}

  /// If set, this is asked for an instance before one is made. It may `adopt` steps.
  std::function<std::optional<ir::Atom>(core::VariableId, const Arguments&)> findCompiled;
  /// If set, this is shown each instance that is made, after all that it refers to.
  std::function<void(const Instance&)> onInstance;

  /// Adds the steps of a declaration that was optimised elsewhere.
  void adopt(std::vector<Step> steps);

  /// Adds a declaration that must run in order.
  void add(const core::Declaration& declaration);

  ir::Atom global(core::VariableId variable, const Arguments& arguments) override;

  /// The value of a variable, at its all-Word instance, which the next schedule will compute.
  ir::Atom require(core::VariableId variable);

  /// In order, the steps that must now run: those with effects, and those that they need.
  std::vector<Step*> schedule();

  /// Marks the steps of the latest schedule as never run.
  void unschedule();

  std::vector<ir::Variable*> usesOf(const Step& step);
  const Step& stepOf(const ir::Variable* variable) const { return *steps_.at(variable); }
  ir::Store& store() { return store_; }
  ir::FreeVariables& freeVariables() { return freeVariables_; }

 private:
  bool isLibrary(core::FileId file) override;

  void instantiateAndAdd(const core::Declaration& declaration, const Arguments& arguments);
  std::vector<ir::Atom> cut(ir::Function& function);
  void addStatements(ir::Block& block, std::size_t count);
  void addThunk(ir::Block block, std::unique_ptr<ir::Label> exit);
  void addCall(ir::Call call, std::vector<ir::Variable*> results);
  void addStep(Step given);
  void finishDeclaration(std::size_t firstStep);

  core::Program& program_;
  const lang::CompilerOptions& options_;
  ir::Store store_;
  ir::FreeVariables freeVariables_;
  std::deque<Step> sequence_;
  ir::Map<const ir::Variable*, Step*> steps_;
  std::map<std::pair<core::VariableId, Arguments>, ir::Atom> instances_;
  ir::Map<core::FileId, bool> libraryFiles_;
  Step* lastEffect_ = nullptr;  ///< Of the declaration being cut
  std::vector<Step*> required_;
  std::vector<Step*> latest_;
};

}  // namespace paraml::opt
