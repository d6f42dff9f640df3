#include "interp/kernel/compiled.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "interp/kernel/neighbours.hpp"

namespace paraml::interp::kernel {
namespace {

constexpr std::int64_t stagedPoints = 256;
/// With room for the ends of a Window's rows, and for a whole vector.
constexpr std::size_t stageBytes = 2 * stagedPoints * sizeof(std::uint64_t) + 64;
constexpr std::size_t mostVariants = 32;
/// Rows of fewer points are faster staged than masked, if there are enough of them.
constexpr std::int64_t leastMasked = 3;
constexpr std::int64_t leastJoined = 16;
/// In vectors. Shorter rows do not repay the opening of windows.
constexpr std::int64_t longRow = 12;
/// Half of the smallest nearest cache.
constexpr std::int64_t stripBytes = 16384;

/// A tile beyond the second cache comes from memory faster in whole rows.
bool wantsStrips(const Tile& tile, std::int64_t stripColumns) {
  constexpr std::int64_t mostRowsOfStrips = 160;
  return tile.rows > 2 && 2 * tile.columns > 3 * stripColumns &&
         tile.points() <= mostRowsOfStrips * stripColumns;
}

}  // namespace

Compiled::Compiled(Target target, const Program& program, Workspace& workspace)
    : target_(target),
      program_(program),
      workspace_(workspace),
      lanes_(MachineCode::lanes(target, program)),
      routes_(program.accesses.size()) {}

std::int64_t Compiled::run(const Encoded& kernel, Box& box, std::int64_t point, std::int64_t end,
                           Tally& tally) {
  constants_ = kernel.constants.data();
  tally_ = &tally;
  std::int64_t limit = end - point;
  while (point < end) {
    const Tile tile = box.tileAt(point, std::min(limit, end - point));
    const Variant& variant = variantFor(tile);
    std::int64_t done = 0;
    if (variant.staged.empty()) {
      done = wantsStrips(tile, variant.stripColumns) ? runInStrips(variant, tile)
                                                     : runDirectly(variant, tile);
    } else if (tile.points() <= stagedPoints) {
      done = runStaged(variant, tile);
    } else {
      limit = stagedPoints;
      continue;
    }
    point += done;
    if (done < tile.points()) {
      break;
    }
  }
  return point;
}

bool Compiled::joinsRows(const Tile& tile) const {
  if (target_ == Target::Avx2) {
    return tile.columns < lanes_;
  }
  return tile.rows > leastJoined && tile.columns < (program_.loop ? 2 * lanes_ : leastMasked);
}

const Compiled::Variant& Compiled::variantFor(const Tile& tile) {
  const bool joins = joinsRows(tile);
  bool isStaged = false;
  const auto routeOf = [&](const Access& access, const Cursor& cursor) {
    if ((cursor.step == std::int64_t{1} << access.width && !joins) || access.op == Op::Gather) {
      return Route::Direct;
    }
    if (cursor.step == 0 && access.op != Op::Store && (!joins || cursor.rowStep == 0)) {
      return Route::Fixed;
    }
    isStaged = true;
    return Route::Staged;
  };
  std::transform(program_.accesses.begin(), program_.accesses.end(), tile.cursors, routes_.begin(),
                 routeOf);
  const bool isLong = tile.columns >= longRow * lanes_ && !isStaged && !program_.loop;
  const auto isHeld = [&](const Window& window) { return holds(window, tile.cursors); };
  for (const Variant& variant : variants_) {
    // The same code serves rows of any length, unless it has windows.
    const bool suitsLength = isLong ? variant.isForLongRows : variant.layout.windows.empty();
    if (suitsLength && std::memcmp(variant.routes.data(), routes_.data(), routes_.size()) == 0 &&
        std::ranges::all_of(variant.layout.windows, isHeld)) {
      return variant;
    }
  }
  if (variants_.size() == mostVariants) {
    variants_.erase(variants_.begin());
  }
  variants_.push_back(makeVariant(tile, isLong));
  workspace_.codeBytes += variants_.back().code->bytes();
  return variants_.back();
}

Compiled::Variant Compiled::makeVariant(const Tile& tile, bool isForLongRows) const {
  Variant variant{routes_, isForLongRows};
  std::vector<std::uint32_t> streams;
  std::vector<std::uint32_t> shiftable;
  std::vector<std::uint32_t> strided;
  for (std::uint32_t index = 0; index < routes_.size(); ++index) {
    const Access& access = program_.accesses[index];
    Walk walk = routes_[index] == Route::Fixed ? Walk::Fixed : Walk::Along;
    if (routes_[index] == Route::Staged) {
      walk = access.op == Op::Ramp ? Walk::Listed : walk;
      variant.staged.push_back(index);
      if (access.op == Op::Load && tile.cursors[index].step > 0 &&
          (strided.empty() || program_.accesses[strided[0]].width == access.width)) {
        strided.push_back(index);
      }
    } else if (walk == Walk::Along && (access.op == Op::Load || access.op == Op::Store)) {
      streams.push_back(index);
      if (access.op == Op::Load && MachineCode::canShift(target_, lanes_, access)) {
        shiftable.push_back(index);
      }
    }
    variant.layout.walks.push_back(walk);
  }
  variant.stagedWindows = findWindows(tile.cursors, strided);
  if (isForLongRows) {
    variant.layout.windows = findWindows(tile.cursors, shiftable);
    // After a fault, the evaluator goes on in row order.
    const bool checks = std::ranges::count(program_.instructions, Op::Check, &Instruction::op) != 0;
    if (const std::int64_t bytes = bytesKeptPerColumn(tile.cursors, streams);
        bytes != 0 && !checks) {
      variant.stripColumns = std::max(stripBytes / bytes, 32 * lanes_);
    }
  }
  variant.code = std::make_unique<MachineCode>(target_, program_, variant.layout);
  return variant;
}

std::int64_t Compiled::runDirectly(const Variant& variant, const Tile& tile) {
  Frame& frame = *new (workspace_.frame.atLeast(variant.code->frameBytes())) Frame;
  frame.rows = tile.rows;
  frame.columns = tile.columns;
  frame.cursors = tile.cursors;
  frame.constants = constants_;
  frame.turns = 0;
  frame.flagged = 0;
  variant.code->run(frame);
  tally_->turns += frame.turns;
  tally_->flagged = tally_->flagged || frame.flagged != 0;
  return frame.rows == 0 ? tile.points() : (tile.rows - frame.rows) * tile.columns + frame.column;
}

std::int64_t Compiled::runInStrips(const Variant& variant, const Tile& tile) {
  const std::int64_t strips = (tile.columns + variant.stripColumns - 1) / variant.stripColumns;
  const std::int64_t width = tile.columns / strips / lanes_ * lanes_;
  for (std::int64_t strip = 0; strip < strips; ++strip) {
    const std::int64_t first = strip * width;
    cursors_.assign(tile.cursors, tile.cursors + routes_.size());
    for (std::size_t index = 0; index < routes_.size(); ++index) {
      cursors_[index].at +=
          program_.accesses[index].op == Op::Gather ? 0 : first * cursors_[index].step;
    }
    runDirectly(variant,
                {tile.rows, strip + 1 < strips ? width : tile.columns - first, cursors_.data()});
  }
  return tile.points();
}

std::int64_t Compiled::runStaged(const Variant& variant, const Tile& tile) {
  std::byte* const stage = workspace_.stage.atLeast(routes_.size() * stageBytes);
  const auto stageOf = [&](std::uint32_t index) { return stage + index * stageBytes; };
  cursors_.assign(tile.cursors, tile.cursors + routes_.size());
  const bool joins = joinsRows(tile);
  for (const Window& window : variant.stagedWindows) {
    if (!joins && tile.columns > Window::widest && holds(window, tile.cursors)) {
      stageWindow(window, tile, stageOf(window.members.front().access));
    }
  }
  for (const std::uint32_t index : variant.staged) {
    if (routes_[index] == Route::Staged) {
      const Access& access = program_.accesses[index];
      const std::int64_t step = access.op == Op::Ramp ? sizeof(std::int64_t) : 1U << access.width;
      cursors_[index] = {reinterpret_cast<std::int64_t>(stageOf(index)), step, step * tile.columns};
      if (access.op != Op::Store) {
        pack(access, tile.cursors[index], tile, stageOf(index));
      }
    }
  }
  const std::int64_t done = runDirectly(
      variant, {joins ? 1 : tile.rows, joins ? tile.points() : tile.columns, cursors_.data()});
  for (const std::uint32_t index : variant.staged) {
    if (const Access& access = program_.accesses[index]; access.op == Op::Store) {
      unpack(access, tile.cursors[index], tile, done, stageOf(index));
    }
  }
  return done;
}

void Compiled::stageWindow(const Window& window, const Tile& tile, std::byte* elements) {
  const std::uint32_t first = window.members.front().access;
  const Tile wider{tile.rows, tile.columns + window.members.back().distance};
  pack(program_.accesses[first], tile.cursors[first], wider, elements);
  const std::int64_t step = 1U << program_.accesses[first].width;
  for (const auto [index, distance] : window.members) {
    cursors_[index] = {reinterpret_cast<std::int64_t>(elements + distance * step), step,
                       step * wider.columns};
    routes_[index] = Route::Direct;
  }
}

}  // namespace paraml::interp::kernel
