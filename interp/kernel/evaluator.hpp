// The portable engine. It takes each instruction in turn through a block of points.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "interp/kernel/operators.hpp"
#include "interp/kernel/program.hpp"
#include "interp/kernel/tile.hpp"

namespace paraml::interp::kernel {

class Evaluator {
 public:
  /// The program must outlast it.
  explicit Evaluator(const Program& program);

  /// The most points in a tile.
  std::int64_t blockPoints() const { return blockPoints_; }
  std::size_t scratchBytes() const { return slotCount_ * slotBytes(); }

  /// Comes before `run`, whenever the constants or the scratch memory may have changed.
  void prepare(const Encoded& kernel, std::int64_t points, std::byte* scratch);

  /// `firstPoint` is the number of the tile's first point.
  void run(const Tile& tile, std::int64_t firstPoint, Tally& tally);

 private:
  std::size_t slotBytes() const { return blockPoints_ * sizeof(std::uint64_t); }
  std::byte* slot(ValueId value) const { return scratch_ + slots_[value] * slotBytes(); }
  void assignSlots();
  void runRange(ValueId first, ValueId end, std::int64_t turn);
  void runLoop();
  void execute(ValueId value, std::int64_t turn);
  void gather(const Instruction& instruction, std::byte* result) const;

  const Program& program_;
  std::int64_t blockPoints_;
  std::vector<std::uint32_t> slots_;  ///< By instruction
  std::vector<BlockFunction> functions_;
  std::size_t slotCount_ = 0;

  Encoded kernel_{};
  std::byte* scratch_ = nullptr;
  Tile tile_{};
  std::int64_t firstPoint_ = 0;
  Tally* tally_ = nullptr;
};

}  // namespace paraml::interp::kernel
