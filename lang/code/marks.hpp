// The marks in code that is compiled for the debugger. They are written as primitives, so that no
// pass need know of them, and the interpreter takes them out (interp/portable/notes.hpp).
//
//   debug_values (value, ...)        any number of these give the values for the mark that follows
//   debug_statement (number, flags)  a statement starts here
//   debug_site (number, flags)       describes the frame at the call or operation before it
//
// The number is an index of the front end's table (lang/front/marks.hpp).
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace paraml::code::marks {

constexpr std::string_view values = "debug_values";
constexpr std::string_view statement = "debug_statement";
constexpr std::string_view site = "debug_site";

constexpr std::size_t valuesAtOnce = 8;

/// The statement is outside every function.
constexpr std::int64_t outermost = 1;
/// The call stands for a `while` loop, whose own frame takes the place of this one.
constexpr std::int64_t entersLoop = 2;
/// The call is in tail position, and keeps its frame only so that it can be seen.
constexpr std::int64_t keptTail = 4;
/// The site is instead that of the raise or tail call which ends its block.
constexpr std::int64_t ahead = 8;

}  // namespace paraml::code::marks
