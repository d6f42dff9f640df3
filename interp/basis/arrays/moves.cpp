// The primitives of stdlib/arrays/moves.sml, which says what each does.
#include <algorithm>
#include <span>
#include <vector>

#include "interp/basis/arrays/elements.hpp"
#include "interp/basis/arrays/groups.hpp"

namespace paraml::interp::basis::arrays {
namespace {

struct Axis {
  Int count;
  Int fromStride;
  Int intoStride;
};

/// The same walk, with as few axes as will do, and at least two.
std::vector<Axis> mergedAxes(Value list) {
  std::vector<Axis> axes(2, {1, 0, 0});
  forEachItem(list, [&](Value item) {
    const Axis axis{item.field(0).toInt(), item.field(1).toInt(), item.field(2).toInt()};
    Axis& outer = axes.back();
    if (axis.count == 1) {
      return;
    }
    if (outer.count == 1 || (outer.fromStride == axis.count * axis.fromStride &&
                             outer.intoStride == axis.count * axis.intoStride)) {
      outer = {outer.count * axis.count, axis.fromStride, axis.intoStride};
    } else {
      axes.push_back(axis);
    }
  });
  return axes;
}

/// In strips, so that a transposition uses all of each cache line that it reads.
template <class T>
void copyPlane(const T* from, T* into, const Axis rows, const Axis columns) {
  const bool contiguous = columns.fromStride == 1 && columns.intoStride == 1;
  const Int strip = rows.fromStride < columns.fromStride ? 64 : columns.count;
  for (Int first = 0; first < columns.count; first += strip) {
    const Int past = std::min(columns.count, first + strip);
    for (Int row = 0; row < rows.count; ++row) {
      const T* source = from + (row * rows.fromStride);
      T* target = into + (row * rows.intoStride);
      if (contiguous) {
        std::copy(source + first, source + past, target + first);
        continue;
      }
      for (Int column = first; column < past; ++column) {
        target[column * columns.intoStride] = source[column * columns.fromStride];
      }
    }
  }
}

template <class T>
void copyAlong(const T* from, T* into, std::span<const Axis> axes) {
  if (axes.size() == 2) {
    copyPlane(from, into, axes[0], axes[1]);
    return;
  }
  for (Int i = 0; i < axes[0].count; ++i) {
    copyAlong(from + (i * axes[0].fromStride), into + (i * axes[0].intoStride), axes.subspan(1));
  }
}

void copyBox(PrimitiveCall& call, Kind kind, Value from, Value into, Value list) {
  const std::vector<Axis> axes = mergedAxes(list);
  Int count = 1;
  for (const Axis& axis : axes) {
    count *= axis.count;
  }
  call.charge(count);
  beforeFilling(call, into.field(0));
  withWidth(kind, [&]<class T>(T) { copyAlong(elementsAt<T>(from), elementsAt<T>(into), axes); });
}

void pack(PrimitiveCall& call, Kind kind, Value from, Value flags, Int count, Value into) {
  call.charge(2 * count);
  beforeFilling(call, into.field(0));
  withWidth(kind, [&]<class T>(T) {
    const T* values = elementsAt<T>(from);
    const Bool* mask = elementsAt<Bool>(flags);
    T* out = elementsAt<T>(into);
    // Every value is stored, and the next covers it unless it is wanted. So the last must be.
    const auto* last = static_cast<const Bool*>(memrchr(mask, 1, count));
    const Int past = last == nullptr ? 0 : last - mask + 1;
    Int packed = 0;
#pragma GCC unroll 8
    for (Int i = 0; i < past; ++i) {
      out[packed] = values[i];
      packed += mask[i];
    }
  });
}

}  // namespace

void addMovePrimitives(PrimitiveTable& table) {
  table["buffer_copy_box"] = adapt<copyBox>;
  table["buffer_pack"] = adapt<pack>;
}

}  // namespace paraml::interp::basis::arrays
