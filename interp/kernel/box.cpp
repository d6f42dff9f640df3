#include "interp/kernel/box.hpp"

#include <algorithm>

#include "interp/kernel/range.hpp"

namespace paraml::interp::kernel {

/// Stands for an empty buffer, since a gather may read the first element in place of any other.
constexpr std::uint64_t noElements = 0;

bool Box::assign(const Program& program, Integers extents, std::span<const View> views) {
  accesses_ = program.accesses;
  views_ = views;
  if (extents.size == 0 || views.size() < program.viewCount) {
    return false;
  }
  points_ = 1;
  for (std::size_t axis = 0; axis < extents.size; ++axis) {
    if (extents[axis] < 0 || __builtin_mul_overflow(points_, extents[axis], &points_)) {
      return false;
    }
  }
  if (points_ == 0) {
    return true;
  }
  const auto isSound = [&](const Access& access) { return fits(access, extents); };
  if (points_ > mlInts.high || !std::ranges::all_of(accesses_, isSound)) {
    return false;
  }
  axes_.clear();
  for (std::size_t axis = extents.size; axis-- > 0;) {
    if (extents[axis] == 1) {
      continue;
    }
    if (!axes_.empty() && continues(axes_.back(), axis)) {
      axes_.back().extent *= extents[axis];
    } else {
      axes_.push_back({extents[axis], axis});
    }
  }
  if (axes_.empty()) {
    axes_.push_back({1, extents.size - 1});
  }
  cursors_.resize(accesses_.size());
  return true;
}

bool Box::fits(const Access& access, Integers extents) const {
  const View& view = views_[access.view];
  if (view.strides.size != extents.size) {
    return false;
  }
  // The extents less one add up to less than the points, so this cannot overflow.
  Range positions{view.offset, view.offset};
  for (std::size_t axis = 0; axis < extents.size; ++axis) {
    const Range::Bound reach = Range::Bound{view.strides[axis]} * (extents[axis] - 1);
    (reach < 0 ? positions.low : positions.high) += reach;
  }
  const bool touches = access.op == Op::Load || access.op == Op::Store;
  return positions.isWithin(touches ? Range{0, (view.bytes >> access.width) - 1} : ramps);
}

bool Box::continues(const Axis& inner, std::size_t outer) const {
  return std::ranges::all_of(accesses_, [&](const Access& access) {
    const Integers strides = views_[access.view].strides;
    return strides[outer] == strides[inner.strides] * inner.extent;
  });
}

Tile Box::tileAt(std::int64_t point, std::int64_t limit) {
  const Axis inner = axes_[0];
  const Axis outer = axes_.size() > 1 ? axes_[1] : Axis{1, inner.strides};
  for (std::size_t index = 0; index < accesses_.size(); ++index) {
    const Access& access = accesses_[index];
    const View& view = views_[access.view];
    const auto start = reinterpret_cast<std::int64_t>(view.buffer);
    if (access.op == Op::Gather) {
      const std::int64_t length = view.bytes >> access.width;
      cursors_[index] = {length == 0 ? reinterpret_cast<std::int64_t>(&noElements) : start, length};
    } else {
      cursors_[index] = {(access.op == Op::Ramp ? 0 : start) + (view.offset << access.width),
                         (points_ == 1 ? 1 : view.strides[inner.strides]) << access.width,
                         view.strides[outer.strides] << access.width};
    }
  }
  std::array<std::int64_t, 2> corner{};
  for (std::size_t axis = 0; point != 0; ++axis) {
    const std::int64_t along = point % axes_[axis].extent;
    point /= axes_[axis].extent;
    for (std::size_t index = 0; index < accesses_.size() && along != 0; ++index) {
      if (const Access& access = accesses_[index]; access.op != Op::Gather) {
        cursors_[index].at += along * views_[access.view].strides[axes_[axis].strides]
                              << access.width;
      }
    }
    if (axis < corner.size()) {
      corner[axis] = along;
    }
  }
  if (corner[0] != 0 || limit < inner.extent) {
    return {1, std::min(inner.extent - corner[0], limit), cursors_.data()};
  }
  const std::int64_t rows = outer.extent - corner[1];
  return {rows * inner.extent <= limit ? rows : limit / inner.extent, inner.extent,
          cursors_.data()};
}

}  // namespace paraml::interp::kernel
