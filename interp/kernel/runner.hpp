// Runs kernels for one OS process, a bounded piece at a time, and keeps what it has compiled.
// Where a piece ends, and what it costs, is the same for every Target.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "interp/kernel/box.hpp"
#include "interp/kernel/compiled.hpp"
#include "interp/kernel/program.hpp"
#include "interp/kernel/tile.hpp"

namespace paraml::interp::kernel {

struct Piece {
  std::optional<Fault> fault;
  bool flagged = false;
  std::int64_t next = 0;  ///< The point at which to go on, or 0 after the last piece
  std::int64_t fuel = 0;
};

class Runner {
 public:
  explicit Runner(Target target);
  ~Runner();

  /// Makes this the kernel to run. Null if it is not valid.
  const Program* select(std::string_view kernel);

  /// Runs the piece that starts at point `first`. Nothing if a view does not fit its buffer.
  std::optional<Piece> run(Integers extents, std::span<const View> views, std::int64_t first);

  /// The machine code that has been made since the cache was last emptied.
  std::size_t codeBytes() const { return workspace_.codeBytes; }

  /// Room for a caller's views.
  std::vector<View> views;

 private:
  struct Entry;

  Entry* admit();
  std::int64_t endOfStretch(std::int64_t first) const;
  void evaluate(std::int64_t point, std::int64_t end, Tally& tally);

  Target target_;
  Compiled::Workspace workspace_;
  std::unordered_map<std::uint64_t, std::unique_ptr<Entry>> entries_;
  std::size_t cachedBytes_ = 0;
  Entry* entry_ = nullptr;
  Encoded kernel_{};
  Box box_;
};

}  // namespace paraml::interp::kernel
