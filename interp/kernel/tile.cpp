#include "interp/kernel/tile.hpp"

#include <cstring>

namespace paraml::interp::kernel {
namespace {

/// Rows of fewer points than this are not worth a loop of their own.
constexpr std::int64_t shortRow = 8;

/// Calls `visit(point, place)` for each point, in the order that makes the inner loop long.
template <class Visit>
void forEachPlace(Cursor cursor, std::int64_t rows, std::int64_t columns, Visit visit) {
  const auto line = [&](std::int64_t point, std::int64_t by, std::int64_t place, std::int64_t step,
                        std::int64_t count) {
#pragma GCC unroll 4
    for (std::int64_t index = 0; index < count; ++index) {
      visit(point + index * by, place + index * step);
    }
  };
  if (columns < shortRow && rows > columns) {
    for (std::int64_t column = 0; column < columns; ++column) {
      line(column, columns, cursor.at + column * cursor.step, cursor.rowStep, rows);
    }
  } else {
    for (std::int64_t row = 0; row < rows; ++row) {
      line(row * columns, 1, cursor.at + row * cursor.rowStep, cursor.step, columns);
    }
  }
}

/// Calls `copy(offset, place, bytes)` for each row, if the rows are worth copying whole.
template <class Copy>
bool copiesRows(const Access& access, const Cursor& cursor, std::int64_t rows, std::int64_t columns,
                Copy copy) {
  if (cursor.step != std::int64_t{1} << access.width || columns < shortRow) {
    return false;
  }
  const std::int64_t bytes = columns * cursor.step;
  for (std::int64_t row = 0; row < rows; ++row) {
    copy(row * bytes, reinterpret_cast<void*>(cursor.at + row * cursor.rowStep), bytes);
  }
  return true;
}

void unpackRows(const Access& access, const Cursor& cursor, std::int64_t rows, std::int64_t columns,
                const std::byte* elements) {
  const auto copy = [=](std::int64_t offset, void* place, std::int64_t bytes) {
    std::memcpy(place, elements + offset, bytes);
  };
  if (!copiesRows(access, cursor, rows, columns, copy)) {
    withElement(access.width, [&]<class T>(T /*zero*/) {
      forEachPlace(cursor, rows, columns, [=](std::int64_t point, std::int64_t place) {
        *reinterpret_cast<T*>(place) = reinterpret_cast<const T*>(elements)[point];
      });
    });
  }
}

}  // namespace

void pack(const Access& access, const Cursor& cursor, const Tile& tile, std::byte* elements) {
  const auto copy = [=](std::int64_t offset, const void* place, std::int64_t bytes) {
    std::memcpy(elements + offset, place, bytes);
  };
  if (access.op == Op::Ramp) {
    forEachPlace(cursor, tile.rows, tile.columns, [=](std::int64_t point, std::int64_t place) {
      reinterpret_cast<std::int64_t*>(elements)[point] = place;
    });
  } else if (!copiesRows(access, cursor, tile.rows, tile.columns, copy)) {
    withElement(access.width, [&]<class T>(T /*zero*/) {
      forEachPlace(cursor, tile.rows, tile.columns, [=](std::int64_t point, std::int64_t place) {
        reinterpret_cast<T*>(elements)[point] = *reinterpret_cast<const T*>(place);
      });
    });
  }
}

void unpack(const Access& access, const Cursor& cursor, const Tile& tile, std::int64_t count,
            const std::byte* elements) {
  const std::int64_t rows = count == tile.points() ? tile.rows : count / tile.columns;
  const std::int64_t whole = rows * tile.columns;
  unpackRows(access, cursor, rows, tile.columns, elements);
  if (whole < count) {
    const Cursor last{cursor.at + rows * cursor.rowStep, cursor.step, 0};
    unpackRows(access, last, 1, count - whole, elements + (whole << access.width));
  }
}

}  // namespace paraml::interp::kernel
