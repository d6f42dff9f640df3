// Threaded code: what the interpreter turns a function into at its first call.
//
// A routine is a run of steps. A step names the C++ function that performs it, which ends by
// tail-calling that of the next step. Operands follow, each a slot or a constant; which it is, the
// function knows, since there is one for each mixture. interp/portable/handlers.hpp gives the rest.
//
//   | handler | a | b | operand ... | trailer ... | next step ...
//
// Wherever a frame can be suspended, the word before the step that it will go on with is a Site.
//
// Stacks grow downwards. A slot is an index from `frame`, so it is negative.
//
//   frame[0]           the step to return to; bit 0 says that the caller's frame, and all above
//                      it, have held nothing young since a minor collection saw them
//   frame[-1] ...      registers, the parameters first; then two words for each PushHandler
//   frame[-size]       the callee's frame[0], followed by its parameters
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "interp/code_store.hpp"
#include "interp/machine.hpp"

namespace paraml::interp::portable {

using gc::Word;
using Slot = std::int32_t;

struct Note;
struct Processor;
struct Step;

using Handler = Stop (*)(const Step* step, Word* frame, Processor& processor, std::int64_t fuel);

struct Step {
  static constexpr std::size_t words = 2;

  Handler handler;
  std::int32_t a;
  std::int32_t b;

  const Word* operands() const { return reinterpret_cast<const Word*>(this) + words; }
  static const Step* at(const Word* word) { return reinterpret_cast<const Step*>(word); }

  /// Distances are in words, from the start of the step.
  const Step* plus(std::ptrdiff_t distance) const {
    return at(reinterpret_cast<const Word*>(this) + distance);
  }
};

struct Site {
  std::vector<Slot> live;  ///< The slots that hold values which will be read
  std::int32_t frameSize = 0;
  CodePosition position;
  bool inProgram = false;  ///< Its function has the debugger's marks
  const Note* note = nullptr;

  static const Site& before(const Step* step) {
    return *reinterpret_cast<const Site* const*>(step)[-1];
  }
};

/// The word before a call's Site.
struct Linkage {
  std::int32_t frameSize;
  Slot result;  ///< For a sole result; several are left in the callee's first slots

  static Linkage before(const Step* step) { return reinterpret_cast<const Linkage*>(step)[-2]; }
};

/// Starts a routine, and is what `Descriptor::entry` points to.
struct Entry {
  std::int64_t stackWords;  ///< How far below `frame` the routine may write

  const Step* first() const { return reinterpret_cast<const Step*>(this + 1); }
};

constexpr Word seenBit = 1;

/// The most that a routine writes below its own frame.
constexpr std::size_t mostOutgoingWords = 2 + 2 * code::maxArguments;

constexpr Slot slotAt(std::size_t index) {
  return -1 - static_cast<Slot>(index);
}

}  // namespace paraml::interp::portable
