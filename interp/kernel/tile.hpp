// A rectangle of points: the unit in which either engine works.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "interp/kernel/program.hpp"

namespace paraml::interp::kernel {

/// Where an Access is at a tile's first point, and how it moves. These are addresses and bytes,
/// or a Ramp's positions. A Gather has its buffer's address, and its length as `step`.
struct Cursor {
  std::int64_t at;
  std::int64_t step;
  std::int64_t rowStep;
};

struct Tile {
  std::int64_t rows;
  std::int64_t columns;
  Cursor* cursors;  ///< By Access

  std::int64_t points() const { return rows * columns; }
};

struct Fault {
  std::int64_t turn;
  std::int64_t site;
  std::int64_t point;

  auto operator<=>(const Fault&) const = default;
};

/// What the points so far have come to.
struct Tally {
  std::optional<Fault> fault;
  bool flagged = false;
  std::int64_t turns = 0;  ///< The sum of those in which each point went on
};

/// Copies what a Load or a Ramp reads in a tile to consecutive elements.
void pack(const Access& access, const Cursor& cursor, const Tile& tile, std::byte* elements);

/// The reverse, for a Store, of the tile's first `count` points.
void unpack(const Access& access, const Cursor& cursor, const Tile& tile, std::int64_t count,
            const std::byte* elements);

/// Calls `visit` with a zero of the unsigned type whose width is that power of two.
template <class Visit>
void withElement(unsigned width, Visit visit) {
  if (width == 0) {
    visit(std::uint8_t{});
  } else if (width == 2) {
    visit(std::uint32_t{});
  } else {
    visit(std::uint64_t{});
  }
}

}  // namespace paraml::interp::kernel
