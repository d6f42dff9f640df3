// Primitives: the C++ functions that ML code calls, by name, on either engine.
//
// `_prim "name" : a * b -> c` calls the primitive `name` with two arguments. A primitive runs on
// the C stack, may allocate freely, never collects, and raises no ML exception: it reports failure
// in its result. Once it returns, the engine collects if the heap wants that. If it throws
// std::bad_alloc, as the heap does for an object that cannot fit, the engine raises OutOfMemory.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "gc/heap.hpp"

namespace paraml::interp {

class Machine;
class World;

constexpr unsigned maxPrimitiveArguments = 8;

struct PrimitiveCall {
  gc::Word arguments[maxPrimitiveArguments];
  Machine* machine;
  gc::Heap* heap;
  World* world;       ///< That of the running fiber
  std::int64_t fuel;  ///< What is left of the slice
  bool parked;

  gc::Value value(unsigned index) const { return gc::Value::fromBits(arguments[index]); }
  std::int64_t integer(unsigned index) const { return value(index).toInt(); }
  double real(unsigned index) const { return std::bit_cast<double>(arguments[index]); }

  /// Spends fuel for work that grows with the size of the arguments.
  void charge(std::int64_t units) { fuel -= units; }

  /// Stops the fiber once this primitive has returned. When it is run again, it goes on with the
  /// primitive's result, so ML code that waits for something asks again in a loop.
  void park() { parked = true; }
};

/// Gives the bits of its result, in the representation that its ML type implies.
using Primitive = gc::Word (*)(PrimitiveCall& call);

using PrimitiveTable = std::map<std::string, Primitive, std::less<>>;

}  // namespace paraml::interp
