// The hand-written routines that join generated code to C++. Unless it says otherwise, each is
// called, and changes only the scratch register and the flags.
#pragma once

#include <array>

#include "interp/native/code_space.hpp"
#include "interp/native/context.hpp"
#include "interp/native/frame_table.hpp"

namespace paraml::interp::native {

/// Those that may call C++ without stopping. All but the first take operands in `Context::call`.
struct Helpers {
  /// Adds the slot whose address is in the scratch register to the remembered set.
  CodeAddress remember = 0;
  /// Of two distinct objects of one shape: leaves zero in the scratch register if they are equal.
  CodeAddress differ = 0;
  /// These leave the array in the scratch register, and then stop if the heap is full.
  std::array<CodeAddress, 4> newArray{};  ///< By code::Rep
  CodeAddress newBytes = 0;
  /// Takes a watched object, a tagged index and the element's width.
  CodeAddress saveWatched = 0;
};

struct Stubs {
  Stubs(CodeSpace& space, FrameTable& frames, gc::Nursery& nursery);

  /// Runs the stopped stack at `Context::top` until it stops again.
  void (*enter)(Context& context) = nullptr;

  // These stop, with the Request of the same name.
  CodeAddress outOfFuel = 0;
  CodeAddress collect = 0;
  CodeAddress growStack = 0;
  CodeAddress trace = 0;
  CodeAddress traceOverflow = 0;
  CodeAddress returned = 0;  ///< Returned to
  CodeAddress raised = 0;    ///< Raised to

  /// Stands for a function that is not yet compiled, whose descriptor is in the scratch register.
  CodeAddress firstEntry = 0;
  /// Returned to: applies the closure in the first argument register to the second.
  CodeAddress apply = 0;
  /// Returned to: raises the exception in the first argument register.
  CodeAddress raise = 0;
  /// Puts Overflow in the first argument register.
  CodeAddress overflow = 0;
  /// Calls the Primitive in the scratch register on the operands in `Context::call`, as if it were
  /// an ML function that gives a Word.
  CodeAddress primitive = 0;

  Helpers keepingReals;
  Helpers losingReals;  ///< Quicker, for functions that have none
};

}  // namespace paraml::interp::native
