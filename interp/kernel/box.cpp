#include "interp/kernel/box.hpp"

#include <algorithm>

#include "interp/kernel/range.hpp"

namespace paraml::interp::kernel {
namespace {

/// Stands for an empty buffer, since a gather may read the first element in place of any other.
constexpr std::uint64_t noElements = 0;

/// No position is further from zero.
constexpr auto farthest = static_cast<std::int64_t>(ramps.high);

/// Whether all of a view's positions lie in [least, most].
bool isWithin(const View& view, Integers extents, std::int64_t least, std::int64_t most) {
  std::int64_t low = view.offset;
  std::int64_t high = view.offset;
  for (std::size_t axis = 0; axis < extents.size; ++axis) {
    // Fewer than 63 extents are above 1, so the sums cannot overflow.
    std::int64_t reach = 0;
    if (__builtin_mul_overflow(view.strides[axis], extents[axis] - 1, &reach) ||
        reach < -2 * farthest || reach > 2 * farthest) {
      return false;
    }
    low += std::min<std::int64_t>(reach, 0);
    high += std::max<std::int64_t>(reach, 0);
  }
  return low >= least && high <= most;
}

}  // namespace

bool Box::assign(const Program& program, Integers extents, std::span<const View> views) {
  accesses_ = program.accesses;
  views_ = views;
  if (extents.size == 0 || views.size() < program.viewCount) {
    return false;
  }
  std::int64_t points = 1;
  for (std::size_t axis = 0; axis < extents.size; ++axis) {
    if (extents[axis] < 0 || __builtin_mul_overflow(points, extents[axis], &points)) {
      return false;
    }
  }
  points_ = points;
  if (points == 0) {
    return true;
  }
  const auto hasRank = [&](const Access& access) {
    return views[access.view].strides.size == extents.size;
  };
  if (points > mlInts.high || !std::ranges::all_of(accesses_, hasRank)) {
    return false;
  }
  mergeAxes(extents);
  return startCursors(extents);
}

void Box::mergeAxes(Integers extents) {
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
}

bool Box::continues(const Axis& inner, std::size_t outer) const {
  return std::ranges::all_of(accesses_, [&](const Access& access) {
    const Integers strides = views_[access.view].strides;
    return strides[outer] == Range::Bound{strides[inner.strides]} * inner.extent;
  });
}

bool Box::startCursors(Integers extents) {
  cursors_.resize(std::max(cursors_.size(), accesses_.size()));
  origins_.resize(cursors_.size());
  const std::size_t inner = axes_[0].strides;
  const std::size_t outer = rowAxis().strides;
  const bool isOnePoint = points_ == 1;
  Cursor* cursor = cursors_.data();
  std::int64_t* origin = origins_.data();
  for (const auto [op, width, number] : accesses_) {
    const View view = views_[number];
    const std::int64_t length = view.bytes >> width;
    const bool touches = op == Op::Load || op == Op::Store;
    if (!isWithin(view, extents, touches ? 0 : -farthest, touches ? length - 1 : farthest)) {
      return false;
    }
    const auto start = op == Op::Ramp ? 0 : reinterpret_cast<std::int64_t>(view.buffer);
    if (op == Op::Gather) {
      *cursor = {length == 0 ? reinterpret_cast<std::int64_t>(&noElements) : start, length, 0};
    } else {
      *cursor = {start + (view.offset << width), (isOnePoint ? 1 : view.strides[inner]) << width,
                 view.strides[outer] << width};
    }
    *origin++ = cursor++->at;
  }
  isAtOrigin_ = true;
  return true;
}

std::array<std::int64_t, 2> Box::moveCursors(std::int64_t point) {
  for (std::size_t index = 0; index < accesses_.size(); ++index) {
    cursors_[index].at = origins_[index];
  }
  std::array<std::int64_t, 2> corner{};
  for (std::size_t axis = 0; point != 0; ++axis) {
    const auto [extent, which] = axes_[axis];
    const std::int64_t along = point % extent;
    point /= extent;
    for (std::size_t index = 0; index < accesses_.size() && along != 0; ++index) {
      if (const Access& access = accesses_[index]; access.op != Op::Gather) {
        cursors_[index].at += along * views_[access.view].strides[which] << access.width;
      }
    }
    if (axis < corner.size()) {
      corner[axis] = along;
    }
  }
  return corner;
}

Tile Box::tileAt(std::int64_t point, std::int64_t limit) {
  const auto [column, row] =
      point == 0 && isAtOrigin_ ? std::array<std::int64_t, 2>{} : moveCursors(point);
  isAtOrigin_ = false;
  if (column != 0 || limit < columns()) {
    return {1, std::min(columns() - column, limit), cursors_.data()};
  }
  const std::int64_t rows = rowAxis().extent - row;
  return {rows * columns() <= limit ? rows : limit / columns(), columns(), cursors_.data()};
}

}  // namespace paraml::interp::kernel
