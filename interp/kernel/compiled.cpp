#include "interp/kernel/compiled.hpp"

#include <algorithm>
#include <new>

namespace paraml::interp::kernel {
namespace {

constexpr std::int64_t stagedPoints = 256;
constexpr std::size_t stageBytes = stagedPoints * sizeof(std::uint64_t) + 64;
constexpr std::size_t mostVariants = 32;
/// Rows of fewer points are faster staged than masked, if there are enough of them.
constexpr std::int64_t leastMasked = 3;
constexpr std::int64_t leastJoined = 16;

}  // namespace

Compiled::Compiled(Target target, const Program& program, Workspace& workspace)
    : target_(target),
      program_(program),
      workspace_(workspace),
      lanes_(MachineCode::lanes(target, program)),
      walks_(program.accesses.size()) {}

std::int64_t Compiled::run(const Encoded& kernel, Box& box, std::int64_t point, std::int64_t end,
                           Tally& tally) {
  std::int64_t limit = end - point;
  while (point < end) {
    const Tile tile = box.tileAt(point, std::min(limit, end - point));
    plan(tile);
    if (!staged_.empty() && tile.points() > stagedPoints) {
      limit = stagedPoints;
      continue;
    }
    const std::int64_t done =
        staged_.empty() ? runDirectly(kernel, tile, tally) : runStaged(kernel, tile, tally);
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

void Compiled::plan(const Tile& tile) {
  const bool joins = joinsRows(tile);
  const auto isAsBefore = [](const Cursor& cursor, std::int64_t step) { return cursor.step == step; };
  if (!joins && code_ != nullptr && !steps_.empty() &&
      std::equal(tile.cursors, tile.cursors + steps_.size(), steps_.begin(), isAsBefore)) {
    return;
  }
  code_ = nullptr;
  staged_.clear();
  steps_.clear();
  for (std::uint32_t index = 0; index < walks_.size(); ++index) {
    const Access& access = program_.accesses[index];
    const Cursor& cursor = tile.cursors[index];
    const bool isFixed = cursor.step == 0 && (!joins || cursor.rowStep == 0);
    if (access.op == Op::Gather || (!joins && cursor.step == std::int64_t{1} << access.width)) {
      walks_[index] = Walk::Along;
    } else if (isFixed && access.op != Op::Store) {
      walks_[index] = Walk::Fixed;
    } else {
      walks_[index] = access.op == Op::Ramp ? Walk::Listed : Walk::Along;
      staged_.push_back(index);
    }
    if (!joins) {
      steps_.push_back(cursor.step);
    }
  }
  code_ = &variant();
}

const MachineCode& Compiled::variant() {
  const auto found = std::ranges::find(variants_, walks_, &Variant::walks);
  if (found != variants_.end()) {
    return *found->code;
  }
  if (variants_.size() == mostVariants) {
    variants_.erase(variants_.begin());
  }
  variants_.push_back({walks_, std::make_unique<MachineCode>(target_, program_, walks_)});
  workspace_.codeBytes += variants_.back().code->bytes();
  return *variants_.back().code;
}

std::int64_t Compiled::runDirectly(const Encoded& kernel, const Tile& tile, Tally& tally) {
  Frame& frame = *new (workspace_.frame.atLeast(code_->frameBytes())) Frame;
  frame.rows = tile.rows;
  frame.columns = tile.columns;
  frame.cursors = tile.cursors;
  frame.constants = kernel.constants.data();
  frame.turns = 0;
  frame.flagged = 0;
  code_->run(frame);
  tally.turns += frame.turns;
  tally.flagged = tally.flagged || frame.flagged != 0;
  return frame.rows == 0 ? tile.points() : (tile.rows - frame.rows) * tile.columns + frame.column;
}

std::int64_t Compiled::runStaged(const Encoded& kernel, const Tile& tile, Tally& tally) {
  std::byte* const stage = workspace_.stage.atLeast(staged_.size() * stageBytes);
  cursors_.assign(tile.cursors, tile.cursors + walks_.size());
  std::byte* elements = stage;
  for (const std::uint32_t index : staged_) {
    const Access& access = program_.accesses[index];
    const std::int64_t step = access.op == Op::Ramp ? sizeof(std::int64_t) : 1U << access.width;
    cursors_[index] = {reinterpret_cast<std::int64_t>(elements), step, step * tile.columns};
    if (access.op != Op::Store) {
      pack(access, tile.cursors[index], tile, elements);
    }
    elements += stageBytes;
  }
  const Tile copy = joinsRows(tile) ? Tile{1, tile.points(), cursors_.data()}
                                    : Tile{tile.rows, tile.columns, cursors_.data()};
  const std::int64_t done = runDirectly(kernel, copy, tally);
  elements = stage;
  for (const std::uint32_t index : staged_) {
    if (const Access& access = program_.accesses[index]; access.op == Op::Store) {
      unpack(access, tile.cursors[index], tile, done, elements);
    }
    elements += stageBytes;
  }
  return done;
}

}  // namespace paraml::interp::kernel
