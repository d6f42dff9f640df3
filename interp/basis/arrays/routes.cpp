// The loops of stdlib/arrays/routes.sml, which says what each does. Each takes a buffer of
// addresses, as stdlib/arrays/plan.sml defines them.
#include <algorithm>
#include <span>
#include <vector>

#include "interp/basis/arrays/elements.hpp"
#include "interp/basis/arrays/groups.hpp"

namespace paraml::interp::basis::arrays {
namespace {

constexpr unsigned cellBits = 16;

template <class T>
T* elementsOf(Value buffer) {
  return reinterpret_cast<T*>(buffer.bytes());
}

/// Calls `visit (point, cell, position)` for each point that has an address.
void forEachAddress(PrimitiveCall& call, Value buffer, auto visit) {
  constexpr Int fuelPerAddress = 6;
  const std::span addresses(elementsOf<const Int>(buffer), buffer.header().length() / sizeof(Int));
  call.charge(fuelPerAddress * std::ssize(addresses));
  for (std::size_t point = 0; point < addresses.size(); ++point) {
    if (const Int address = addresses[point]; address >= 0) {
      visit(point, address & ((1 << cellBits) - 1), address >> cellBits);
    }
  }
}

template <class T>
std::vector<T*> startsOf(Value buckets) {
  std::vector<T*> starts;
  for (std::size_t cell = 0; cell < buckets.header().length(); ++cell) {
    starts.push_back(elementsOf<T>(buckets.field(cell)));
  }
  return starts;
}

void count(PrimitiveCall& call, Value addresses, Value buffer) {
  beforeFilling(call, buffer);
  Int* counts = elementsOf<Int>(buffer);
  forEachAddress(call, addresses, [&](std::size_t, Int cell, Int) { ++counts[cell]; });
}

/// The buckets are new, and so no farm watches them.
void deal(PrimitiveCall& call, Kind kind, Value addresses, Value buffer, Value buckets) {
  withWidth(kind, [&]<class T>(T) {
    const T* values = elementsOf<T>(buffer);
    std::vector<T*> next = startsOf<T>(buckets);
    forEachAddress(call, addresses,
                   [&](std::size_t point, Int cell, Int) { *next[cell]++ = values[point]; });
  });
}

void collect(PrimitiveCall& call, Kind kind, Value addresses, Value buffer, Value buckets) {
  beforeFilling(call, buffer);
  withWidth(kind, [&]<class T>(T) {
    T* values = elementsOf<T>(buffer);
    std::vector<T*> next = startsOf<T>(buckets);
    forEachAddress(call, addresses,
                   [&](std::size_t point, Int cell, Int) { values[point] = *next[cell]++; });
  });
}

void read(PrimitiveCall& call, Kind kind, Value addresses, Value buffer, Value piece) {
  beforeFilling(call, buffer);
  withWidth(kind, [&]<class T>(T) {
    T* values = elementsOf<T>(buffer);
    const T* elements = elementsOf<T>(piece);
    forEachAddress(call, addresses, [&](std::size_t point, Int, Int position) {
      values[point] = elements[position];
    });
  });
}

void write(PrimitiveCall& call, Kind kind, Value addresses, Value buffer, Value piece) {
  beforeFilling(call, piece);
  withWidth(kind, [&]<class T>(T) {
    const T* values = elementsOf<T>(buffer);
    T* elements = elementsOf<T>(piece);
    forEachAddress(call, addresses, [&](std::size_t point, Int, Int position) {
      elements[position] = values[point];
    });
  });
}

bool mark(PrimitiveCall& call, Value addresses, Value buffer) {
  beforeFilling(call, buffer);
  auto* seen = elementsOf<std::uint8_t>(buffer);
  unsigned repeated = 0;
  forEachAddress(call, addresses, [&](std::size_t, Int, Int position) {
    const unsigned bit = 1U << (position & 7);
    repeated |= seen[position >> 3] & bit;
    seen[position >> 3] |= bit;
  });
  return repeated != 0;
}

Int firstDifference(PrimitiveCall& call, Kind kind, Value addresses, Value buffer, Value piece) {
  return withWidth(kind, [&]<class T>(T) {
    const T* values = elementsOf<T>(buffer);
    const T* elements = elementsOf<T>(piece);
    Int least = static_cast<Int>(piece.header().length() / sizeof(T));
    forEachAddress(call, addresses, [&](std::size_t point, Int, Int position) {
      least = elements[position] == values[point] ? least : std::min(least, position);
    });
    return least;
  });
}

}  // namespace

void addRoutePrimitives(PrimitiveTable& table) {
  table["route_count"] = adapt<count>;
  table["route_deal"] = adapt<deal>;
  table["route_collect"] = adapt<collect>;
  table["route_read"] = adapt<read>;
  table["route_write"] = adapt<write>;
  table["route_mark"] = adapt<mark>;
  table["route_first_difference"] = adapt<firstDifference>;
}

}  // namespace paraml::interp::basis::arrays
