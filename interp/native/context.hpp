// What generated code shares with C++.
//
// Whenever generated code needs more than a primitive can do, it stops: it saves every register on
// the fiber's stack and returns to NativeFiber::resume. So all stopped stacks look alike:
//
//   top ->  saved registers    `savedWords` of them
//           return address     where to go on
//           frame              (interp/native/plan.hpp)
//           return address
//           ...
//           return address     Stubs::returned
//           handler record     for Stubs::raised
//   end ->
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <exception>

#include "gc/heap.hpp"
#include "interp/native/registers.hpp"
#include "interp/primitive.hpp"

namespace paraml::interp::native {

constexpr RegisterMask savedRegisters = generalRegisters | realRegisters | maskOf(scratchRegister);
constexpr std::size_t savedWords = std::popcount(savedRegisters);

constexpr std::size_t savedIndexOf(MachineRegister reg) {
  return static_cast<std::size_t>(std::popcount(savedRegisters & (maskOf(reg) - 1)));
}

/// Free below every frame: enough for a function that has no frame to call a stub that stops.
constexpr std::size_t reservedWords = savedWords + 4;

/// Why generated code has stopped.
enum class Request : std::uint8_t {
  Returned,        ///< With the result in the first argument register
  Raised,          ///< Likewise
  OutOfFuel,       ///< At a Fuel instruction
  Collect,         ///< The nursery is full
  AfterPrimitive,  ///< It parked, threw, or left the heap wanting a collection
  AfterSequence,   ///< Likewise for NewArray or NewBytes, whose result is in the scratch register
  GrowStack,       ///< For a frame of as many words as the scratch register says
  Trace,           ///< Of `origin`, which raises the first argument register, or else Overflow
  TraceOverflow,   ///< For both, the scratch register has the words of the frame
  Compile,         ///< The function whose descriptor is in the scratch register
};

/// Those fields that generated code uses most come first, where their offsets take one byte.
struct Context {
  gc::Word* stackLimit = nullptr;
  gc::Word* heapLimit = nullptr;  ///< A copy of Nursery::limit, renewed after C++ code has run
  gc::Word nurseryBase = 0;
  gc::Word* stackEnd = nullptr;
  std::ptrdiff_t handler = 0;  ///< The innermost handler record, in bytes from `stackEnd`
  std::uint32_t origin = 0;    ///< The latest raise's number (Program::origin), or 0
  Request request = Request::Returned;
  PrimitiveCall call{};  ///< Also carries the operands of the other calls to C++

  gc::Word* top = nullptr;  ///< The fiber's stack pointer, while C++ code runs
  void* hostTop = nullptr;  ///< The C stack's, while generated code runs
  const gc::Root* overflow = nullptr;
  std::exception_ptr* failure = nullptr;  ///< C++ exceptions cannot pass through generated code
};

}  // namespace paraml::interp::native
