#include "marshal/integers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace paraml::marshal::integers {

using gc::Value;
using gc::Word;

namespace {

template <class Narrow>
void packAs(std::span<const Word> values, char* __restrict out) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    const auto narrow = static_cast<Narrow>(values[index] >> 1U);
    std::memcpy(out + (index * sizeof narrow), &narrow, sizeof narrow);
  }
}

template <class Narrow>
void unpackAs(const char* __restrict in, std::span<Word> values) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    Narrow narrow = 0;
    std::memcpy(&narrow, in + (index * sizeof narrow), sizeof narrow);
    values[index] = Value::fromInt(narrow).bits();
  }
}

}  // namespace

std::optional<unsigned> scaleFor(std::span<const Word> values) {
  // A sequence of objects mostly shows that at once.
  if (!Value::fromBits(values.front()).isImmediate()) {
    return std::nullopt;
  }
  Word tags = 1;
  Word changes = 0;  // Has a bit wherever some value's differs from the one below it
  for (const Word value : values) {
    tags &= value;
    changes |= value ^ (value << 1U);
  }
  if (tags == 0) {
    return std::nullopt;
  }
  // With its sign, and without its tag.
  const unsigned bits = std::max<unsigned>(std::bit_width(changes) - 1, 8);
  return std::bit_width((bits - 1) / 8);
}

void pack(std::span<const Word> values, unsigned scale, char* out) {
  constexpr std::array packers{packAs<std::uint8_t>, packAs<std::uint16_t>, packAs<std::uint32_t>,
                               packAs<std::uint64_t>};
  packers.at(scale)(values, out);
}

void unpack(const char* in, unsigned scale, std::span<Word> values) {
  constexpr std::array unpackers{unpackAs<std::int8_t>, unpackAs<std::int16_t>,
                                 unpackAs<std::int32_t>, unpackAs<std::int64_t>};
  unpackers.at(scale)(in, values);
}

}  // namespace paraml::marshal::integers
