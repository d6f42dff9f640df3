// One program's machine code, which is specialised to the way that each view moves along a row.
//
// That code only steps by one element or by none. Other strides, and rows too short for vectors,
// are staged: copied, a block at a time, to and from consecutive elements.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "interp/kernel/box.hpp"
#include "interp/kernel/machine_code.hpp"
#include "interp/kernel/scratch.hpp"

namespace paraml::interp::kernel {

class Compiled {
 public:
  /// What all programs share.
  struct Workspace {
    Scratch frame;
    Scratch stage;
    std::size_t codeBytes = 0;  ///< All that has been compiled
  };

  /// The program and the workspace must outlast it.
  Compiled(Target target, const Program& program, Workspace& workspace);

  /// Gives the point that it has reached, which is `end` unless a fault may be near.
  std::int64_t run(const Encoded& kernel, Box& box, std::int64_t point, std::int64_t end,
                   Tally& tally);

 private:
  struct Variant {
    std::vector<Walk> walks;
    std::unique_ptr<MachineCode> code;
  };

  bool joinsRows(const Tile& tile) const;
  void plan(const Tile& tile);
  const MachineCode& variant();
  std::int64_t runDirectly(const Encoded& kernel, const Tile& tile, Tally& tally);
  std::int64_t runStaged(const Encoded& kernel, const Tile& tile, Tally& tally);

  Target target_;
  const Program& program_;
  Workspace& workspace_;
  std::int64_t lanes_;
  std::vector<Variant> variants_;

  // Of the current tile.
  const MachineCode* code_ = nullptr;
  std::vector<std::int64_t> steps_;  ///< Of its cursors, unless its rows are joined
  std::vector<Walk> walks_;
  std::vector<std::uint32_t> staged_;  ///< Accesses
  std::vector<Cursor> cursors_;
};

}  // namespace paraml::interp::kernel
