// ML values as text, led by their static types. Depth and width are bounded, cycles are cut, and
// most abstract types are shown as `-`. Nothing here allocates in the ML heap.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "cellrt/network.hpp"
#include "gc/value.hpp"
#include "lang/front/frontend.hpp"

namespace paraml::front {
struct Type;
}

namespace paraml::host {

class Objects;

/// Gives the bits of a variable among `Input::shown`.
using BitsOfVariable = std::function<std::uint64_t(core::VariableId)>;

/// What the REPL answers once `input` has run: `val x = [1, 2] : int list`, and likewise its types,
/// exceptions, structures, signatures and functors. Every line ends in a newline, and is broken
/// to fit `columns` where it can be.
std::string describeInput(front::Frontend& frontend, const cellrt::Shape& shape,
                          const front::Input& input, const BitsOfVariable& bitsOf,
                          std::optional<std::size_t> columns);

/// An exception's name and argument, as in `Fail "x"`, with no newline.
std::string describeException(front::Frontend& frontend, const cellrt::Shape& shape,
                              gc::Value exception);

/// For the debugger, which also sees through the program's own abstract types. On one line.
std::string describeValue(front::Frontend& frontend, Objects& objects, gc::Word bits,
                          front::Type* type);

}  // namespace paraml::host
