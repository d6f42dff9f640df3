// The points of a call, with as few axes as its strides allow, cut into tiles in row order.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "interp/kernel/program.hpp"
#include "interp/kernel/tile.hpp"

namespace paraml::interp::kernel {

/// An `int vector` of ML's, where it lies.
struct Integers {
  const std::int64_t* tagged = nullptr;
  std::size_t size = 0;

  std::int64_t operator[](std::size_t index) const { return tagged[index] >> 1; }
};

struct View {
  std::byte* buffer;
  std::int64_t bytes;
  std::int64_t offset;
  Integers strides;
};

/// It is used again for each call, and so seldom allocates.
class Box {
 public:
  /// False if an access would leave its buffer, or if the sizes make no sense.
  bool assign(const Program& program, Integers extents, std::span<const View> views);

  std::int64_t points() const { return points_; }
  std::int64_t columns() const { return axes_[0].extent; }

  /// The largest tile that starts at this point and has at most `limit` points. It is good until
  /// the next one is asked for.
  Tile tileAt(std::int64_t point, std::int64_t limit);

 private:
  struct Axis {
    std::int64_t extent;
    std::size_t strides;  ///< Which of each view's
  };

  void mergeAxes(Integers extents);
  bool continues(const Axis& inner, std::size_t outer) const;
  Axis rowAxis() const { return axes_.size() > 1 ? axes_[1] : Axis{1, axes_[0].strides}; }
  bool startCursors(Integers extents);
  /// Gives the point's column and row.
  std::array<std::int64_t, 2> moveCursors(std::int64_t point);

  std::span<const Access> accesses_;
  std::span<const View> views_;
  std::vector<Axis> axes_;  ///< The innermost first
  std::vector<Cursor> cursors_;
  std::vector<std::int64_t> origins_;  ///< Each cursor's `at` for the first point
  bool isAtOrigin_ = false;
  std::int64_t points_ = 0;
};

}  // namespace paraml::interp::kernel
