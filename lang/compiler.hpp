// Core to code units: instantiation by representation, optimisation and code generation.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lang/code/unit.hpp"
#include "lang/core/core.hpp"

namespace paraml::lang {

struct CompilerOptions {
  /// Checks the IR after each pass.
  bool check = false;
  /// Names of passes to leave out; "all" leaves out every optional one.
  std::vector<std::string> disabled;
  /// Names of passes after which the IR goes to standard error, or "input", "output", "bytecode".
  std::vector<std::string> dumped;
  /// If set, the declarations of this variable and all later ones get only the mandatory passes.
  std::optional<core::VariableId> unoptimisedFrom;
};

/// Top-level code passes values on through a table that only the host has. It must supply
///
///   binding_set (slot, value)       a Word
///   binding_set_raw (slot, value)   any other representation
///   binding_get (slot)              the bits that were set
struct CompiledInput {
  /// Each imports only earlier ones, of this input or of those before.
  std::vector<code::Unit> units;
  /// A static of the last unit: the closure that runs the input when applied to unit.
  std::uint32_t entry = 0;
  /// Where the run leaves each shown variable; a polymorphic one as its all-Word instance.
  std::map<core::VariableId, std::uint32_t> slots;
};

/// Recurses as deeply as its input nests: call it within `onDeepStack`.
class Compiler {
 public:
  /// `library`, if given, is what lang/ahead/writer.hpp made of the program's library.
  Compiler(core::Program& program, CompilerOptions options, std::string_view library = {});
  ~Compiler();

  /// If `moreFollows`, every binding stays in the table for later inputs.
  CompiledInput compile(std::span<const core::Declaration* const> declarations,
                        std::span<const core::VariableId> shown, bool moreFollows);

  /// Forgets the last input, which did not run to its end.
  void abandon();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace paraml::lang
