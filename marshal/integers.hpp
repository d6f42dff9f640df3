// A long sequence that holds only integers travels as flat data, in the least width that fits all.
#pragma once

#include <optional>
#include <span>

#include "gc/value.hpp"

namespace paraml::marshal::integers {

constexpr std::size_t leastLength = 64;

/// A width is 2^scale bytes, from 1 to 8.
constexpr unsigned scales = 4;

/// Nothing if some value is no integer.
std::optional<unsigned> scaleFor(std::span<const gc::Word> values);

void pack(std::span<const gc::Word> values, unsigned scale, char* out);
void unpack(const char* in, unsigned scale, std::span<gc::Word> values);

}  // namespace paraml::marshal::integers
