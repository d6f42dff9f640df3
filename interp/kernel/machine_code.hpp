// What the code generator makes, and how it is called. x86/ has the only one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "interp/kernel/program.hpp"
#include "interp/kernel/tile.hpp"

namespace paraml::interp::kernel {

enum class Target : std::uint8_t { Portable, Avx2, Avx512 };

bool isAvailable(Target target);

/// The fastest one here, unless the environment's PARAML_KERNELS names another.
Target bestTarget();

/// How an Access moves along a row.
enum class Walk : std::uint8_t {
  Along,   ///< By one element
  Fixed,   ///< Not at all; never a Store
  Listed,  ///< A Ramp whose positions are loaded, from consecutive elements
};

/// Loads a few elements apart in one row, as a stencil has. Loading each would cross a cache line
/// every time, so the code loads the row once, and shifts it in registers.
struct Window {
  struct Member {
    std::uint32_t access;
    std::int32_t distance;  ///< In elements, from the first member
  };
  static constexpr std::int32_t widest = 6;

  std::vector<Member> members;  ///< From left to right
};

/// What machine code is specialised to.
struct Layout {
  std::vector<Walk> walks;  ///< By Access
  std::vector<Window> windows;
};

/// The start of the memory that machine code works in.
struct alignas(64) Frame {
  std::int64_t rows;  ///< Those that are left, including any that has a fault
  std::int64_t columns;
  Cursor* cursors;  ///< The code spoils their `at`
  const char* constants;
  std::int64_t turns;
  std::int64_t flagged;
  std::int64_t column;  ///< If rows are left: nothing has been stored from here on

  // The code's own.
  std::int64_t lastWhole;
  std::int64_t edgeEnd;
  std::int64_t saved;
  alignas(64) std::byte lanes[3][64];
};

class MachineCode {
 public:
  /// Throws std::bad_alloc if the OS gives no memory for it.
  MachineCode(Target target, const Program& program, const Layout& layout);
  MachineCode(const MachineCode&) = delete;
  MachineCode& operator=(const MachineCode&) = delete;
  ~MachineCode();

  /// The points in one vector.
  static std::int64_t lanes(Target target, const Program& program);

  /// Whether a Window may have this Load.
  static bool canShift(Target target, std::int64_t lanes, const Access& load);

  std::size_t bytes() const { return bytes_; }
  std::size_t frameBytes() const { return frameBytes_; }

  /// Stops ahead of the first vector that may have a fault. On AVX2, a row that is shorter than a
  /// vector must have room for one.
  void run(Frame& frame) const { reinterpret_cast<void (*)(Frame*)>(address_)(&frame); }

 private:
  void* address_ = nullptr;
  std::size_t bytes_ = 0;
  std::size_t frameBytes_ = 0;
};

}  // namespace paraml::interp::kernel
