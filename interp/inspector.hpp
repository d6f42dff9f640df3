// What a debugger is to the interpreter, and what it can see of a fiber.
//
// The debugger stops a program by not returning from one of its calls. So the fiber loses no turn
// and spends no fuel, and a simulation takes the same course with stops as without. It may allocate
// meanwhile, but must not collect. It may throw, and the machine is then good only to be destroyed.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "interp/machine.hpp"

namespace paraml::interp {

/// The statements (lang/code/marks.hpp) of the functions that have been called so far.
class Statements {
 public:
  /// Replaces those at which the inspector is called.
  void arm(std::set<std::uint32_t> marks, bool all);

  /// How often each has been reached, by mark.
  std::vector<std::uint64_t> counts() const;

  /// For the interpreter: a step of its code.
  void add(gc::Word* step);

 private:
  void update(gc::Word* step) const;

  std::vector<gc::Word*> steps_;
  std::set<std::uint32_t> armed_;
  bool all_ = false;
};

class Inspector {
 public:
  /// The running fiber is at an armed statement.
  virtual void reach(World& world, std::uint32_t mark, bool outermost) = 0;
  /// It has come back to a frame for which `trapReturn` was called.
  virtual void comeBack(World& world) = 0;
  /// An exception is leaving the last of its marked frames, or ending it. Until this returns, it
  /// shows its frames as they were at the raise.
  virtual void escape(World& world, gc::Value exception) = 0;

  /// Takes whole lines from the processes on cells, which are otherwise seen only some time later.
  virtual void print(StandardStream stream, std::string_view text) = 0;

  Statements statements;

 protected:
  ~Inspector() = default;
};

namespace portable {
struct Note;
}

/// A frame of code with marks.
struct MarkedFrame {
  struct Value {
    code::Rep rep = code::Rep::Word;
    std::optional<gc::Word> bits;  ///< Nothing if it is not at hand
  };

  std::uint32_t mark = 0;
  std::size_t depth = 0;  ///< Greater than its callers', and the same after a tail call

  /// Those that the mark names.
  std::vector<Value> values() const;

  const portable::Note* note = nullptr;
  const gc::Word* words = nullptr;
};

/// The innermost first, until `visit` gives false. A fiber that is running must be in a primitive,
/// or in a call of the inspector.
void visitMarkedFrames(const Fiber& fiber, const std::function<bool(const MarkedFrame&)>& visit);

/// Has the inspector called when the innermost marked frame has given way to the next. False if
/// there is none.
bool trapReturn(Fiber& fiber);

}  // namespace paraml::interp
