// The primitive of stdlib/formats/binary.sml: the numbers of binary files, as elements.
#include <algorithm>
#include <array>
#include <charconv>

#include "interp/basis/arrays/groups.hpp"
#include "interp/basis/arrays/holding.hpp"

namespace paraml::interp::basis::arrays {
namespace {

/// Numbered as InternalBinaryNumbers.sort.
enum class Sort : std::uint8_t { Truth, Signed, Unsigned, Float };

struct Truth {
  std::uint8_t byte;
};
struct Half {
  std::uint16_t bits;
};

template <class Number>
Number widen(Number number) {
  return number;
}

int widen(std::int8_t number) {
  return +number;
}

int widen(Truth truth) {
  return truth.byte != 0;
}

float widen(Half half) {
  constexpr int fractionBits = 10;
  constexpr int bias = 15 + fractionBits;
  constexpr int special = 31;
  const int exponent = half.bits >> fractionBits & special;
  const int fraction = half.bits & ((1 << fractionBits) - 1);
  const float size = exponent == special ? (fraction == 0 ? INFINITY : NAN)
                     : exponent == 0
                         ? std::ldexp(float(fraction), 1 - bias)
                         : std::ldexp(float(fraction + (1 << fractionBits)), exponent - bias);
  return half.bits >> 15U != 0 ? -size : size;
}

template <class One, class Two, class Four, class Eight, class Visit>
Value withSize(Int width, Visit visit) {
  return width == 1   ? visit(One{})
         : width == 2 ? visit(Two{})
         : width == 4 ? visit(Four{})
                      : visit(Eight{});
}

template <class Visit>
Value withStored(Sort sort, Int width, Visit visit) {
  switch (sort) {
    case Sort::Truth:
      return visit(Truth{});
    case Sort::Signed:
      return withSize<std::int8_t, std::int16_t, std::int32_t, std::int64_t>(width, visit);
    case Sort::Unsigned:
      return withSize<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(width, visit);
    default:
      return withSize<Half, Half, float, double>(width, visit);
  }
}

template <std::size_t Width>
void reverseEach(char* bytes, Int count) {
  for (Int i = 0; i < count; ++i) {
    std::reverse(bytes + (i * Width), bytes + ((i + 1) * Width));
  }
}

/// The constructors of InternalBinaryNumbers.decoded.
constexpr gc::Word elementsTag = 0;
constexpr gc::Word refusedTag = 1;

template <class Stored, class T>
Value convert(gc::Heap& heap, Value bytes, Int count) {
  const auto number = [first = bytes.bytes()](Int i) {
    return widen(loadBytes<Stored>(first + (i * sizeof(Stored))));
  };
  for (Int i = 0; i < count; ++i) {
    if (!holds<T>(number(i))) [[unlikely]] {
      std::array<char, 32> text{};
      std::to_chars(text.data(), &text.back(), number(i));
      const std::string cause = text.data() + std::string(" is not ") + kindName<T>;
      return heap.makeRecord({Value::fromInt(i), heap.makeString(cause)}, refusedTag);
    }
  }
  Value elements = bytes;
  if constexpr (!std::is_same_v<Stored, T>) {
    elements = makeBuffer(heap, count * sizeof(T));
    auto* out = reinterpret_cast<T*>(elements.bytes());
    for (Int i = 0; i < count; ++i) {
      out[i] = static_cast<T>(number(i));
    }
  }
  return heap.makeRecord({elements}, elementsTag);
}

/// Uses up the bytes, which are fresh from the file.
Value decode(PrimitiveCall& call, Sort sort, Int width, bool bigEndian, Kind kind, Value bytes) {
  const Int count = static_cast<Int>(bytes.header().length()) / width;
  call.charge(count);
  return withStored(sort, width, [&]<class Stored>(Stored) {
    if (bigEndian != (std::endian::native == std::endian::big)) {
      reverseEach<sizeof(Stored)>(bytes.bytes(), count);
    }
    return withKind(kind, [&]<class T>(T) { return convert<Stored, T>(*call.heap, bytes, count); });
  });
}

}  // namespace

void addBinaryPrimitives(PrimitiveTable& table) {
  table["binary_decode"] = adapt<decode>;
}

}  // namespace paraml::interp::basis::arrays
