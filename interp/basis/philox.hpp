// Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw (2011).
#pragma once

#include <cstddef>
#include <cstdint>

namespace paraml::interp::basis::philox {

/// stdlib/monte-carlo/stream.sml has the same figure.
constexpr std::size_t batchSize = 32;

/// A batch of consecutive counters from (low, high), which count up in the one half or the other,
/// and where their blocks go: as pairs of words, `stride` apart.
struct Batch {
  std::uint64_t* out;
  std::size_t stride;
  std::uint64_t key;
  std::uint64_t low;
  std::uint64_t high;
  bool stepsHigh;
};

/// Uses the widest vectors that the processor has, of at most `mostLanes` lanes. All widths give
/// the same blocks.
void makeBlocks(const Batch& batch, int mostLanes = 8);

}  // namespace paraml::interp::basis::philox
