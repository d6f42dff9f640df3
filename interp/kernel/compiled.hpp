// One program's machine code, which is specialised to the way that each view moves along a row.
//
// That code only steps by one element or by none. Other strides, and rows too short for vectors,
// are staged: copied, a block at a time, to and from consecutive elements. A stencil over long
// rows goes in upright strips, so that each row is still in the nearest cache for the next.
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
  enum class Route : std::uint8_t { Direct, Fixed, Staged };

  struct Variant {
    std::vector<Route> routes;  ///< By Access
    bool isForLongRows;
    Layout layout;
    std::vector<std::uint32_t> staged;  ///< Accesses
    std::vector<Window> stagedWindows;  ///< Each is copied once, for any tile in which it holds
    std::int64_t stripColumns = 0;      ///< Wider tiles are cut into strips, unless this is 0
    std::unique_ptr<MachineCode> code;
  };

  bool joinsRows(const Tile& tile) const;
  const Variant& variantFor(const Tile& tile);
  Variant makeVariant(const Tile& tile, bool isForLongRows) const;

  // Each gives the points that it has done.
  std::int64_t runDirectly(const Variant& variant, const Tile& tile);
  std::int64_t runInStrips(const Variant& variant, const Tile& tile);
  std::int64_t runStaged(const Variant& variant, const Tile& tile);

  void stageWindow(const Window& window, const Tile& tile, std::byte* elements);

  Target target_;
  const Program& program_;
  Workspace& workspace_;
  std::int64_t lanes_;
  std::vector<Variant> variants_;

  // Of the current call.
  const char* constants_ = nullptr;
  Tally* tally_ = nullptr;
  std::vector<Route> routes_;
  std::vector<Cursor> cursors_;
};

}  // namespace paraml::interp::kernel
