// The kinds of step: for each, how to find its handler and what that expects after it.
//
// In the layouts below, `to` is a distance, `x y z` are operands and `...` is any number of them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "interp/portable/step.hpp"

namespace paraml::interp::portable {

/// Which of a step's operands are constants.
struct Shape {
  std::size_t count = 0;
  std::uint32_t constants = 0;  ///< A bit for each of the first operands, the first lowest

  /// A list of this shape has a handler of its own, and takes a word for each operand. Any other
  /// is written as its count, and then two words for each: whether it is a constant, and itself.
  constexpr bool isCommon() const { return count <= 4 || (count <= 8 && constants <= 1); }
};

/// For an operation with a fixed number of operands. `rep` is that of the real, element or
/// assigned value, if it has one.
///
///   most             a: result            x [y]
///   AddInt and such  a: result            x y Site
///   Field            a: result  b: index  x
///   SetRef, stores                        x y [z]
///   NewArray         a: result  b: rep    x y Site     and NewBytes, without y
///   Switch                                x to...
///   Raise                                 x Site       and Reraise, without the Site
Handler operationHandler(code::Op op, code::Rep rep, Shape shape);

/// a: to, if the test gives `outcome`; x [y]
Handler branchHandler(code::Op test, code::Rep rep, Shape shape, bool outcome);

enum class ListStep : std::uint8_t {
  Allocate,         ///< a: result; ... header Site
  Primitive,        ///< a: result; ... Primitive Site
  Call,             ///< ... Descriptor Linkage Site
  CallClosure,      ///< x y Linkage Site
  TailCall,         ///< ... Descriptor
  TailCallClosure,  ///< x y
  Return,           ///< ...
  Jump,             ///< a: to; ... and a slot for each
  FuelledJump,      ///< The same, and spends b units of fuel; does nothing if there are fewer
};

Handler listHandler(ListStep kind, Shape shape);

enum class PlainStep : std::uint8_t {
  Fuel,         ///< units Site
  PushHandler,  ///< a: to; b: the first of its two slots; the exception's slot
  PopHandler,
  Finish,  ///< a: the slot of the fiber's result
  // The rest are for the debugger.
  Statement,       ///< a: its mark; count Site
  ArmedStatement,  ///< The same, and calls the inspector
  Slide,    ///< a: the frame's size. Takes the place of the caller's, if that is a kept tail call's
  Landing,  ///< Site; calls the inspector, after a return
  Rejoin,   ///< the Step to go on with
};

Handler plainHandler(PlainStep kind);

/// The quickest for a Statement that is followed by a step with this handler.
Handler statementHandler(Handler next);

constexpr std::size_t fuelStepWords = Step::words + 2;
constexpr std::size_t statementStepWords = Step::words + 2;

}  // namespace paraml::interp::portable
