// The operations of lang/code/op.hpp that are more than a few instructions, for both engines.
// None collects. Those that take `fuel` subtract from it for work that grows with their operands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "gc/heap.hpp"
#include "lang/code/unit.hpp"

namespace paraml::interp {

/// The header of a record or closure with these fields.
gc::Header headerFor(gc::Kind kind, std::span<const code::Operand> fields, gc::Word tag);

/// Making or comparing an object costs one unit of fuel, and one more for each this many words.
constexpr std::size_t wordsPerFuel = 4;

/// Objects whose headers differ in any other bit are unequal, at no cost in fuel.
constexpr gc::Word bitsIgnoredByEquality =
    gc::Header::staticBit | gc::Header::deepBit | gc::Header::watchedBit | gc::Header::seenBit;

/// One of code::engineExceptions.
gc::Value makeException(gc::Heap& heap, std::int64_t stamp);

/// ML's `=`, in constant C stack. It does not allocate in the heap. Operands that have the same
/// bits, or of which one is immediate, cost no fuel, so an engine may settle those itself. Nor do
/// objects whose first words differ, if one of those is odd.
bool equalDeep(gc::Value left, gc::Value right, std::int64_t& fuel);

/// `length` is untagged, and `element` is the bits of a value of representation `rep`.
gc::Value newArray(gc::Heap& heap, std::int64_t length, gc::Word element, code::Rep rep,
                   std::int64_t& fuel);

gc::Value newBytes(gc::Heap& heap, std::int64_t length, std::int64_t& fuel);

}  // namespace paraml::interp
