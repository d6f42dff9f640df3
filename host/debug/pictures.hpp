// An expression over a stopped program's arrays, read at just the points that a picture shows.
#pragma once

#include "host/debug/debugger.hpp"
#include "host/debug/pictures_formula.hpp"

namespace paraml::host::debug {

/// Where names are looked up: in a frame, then in those that called it, and then at the top level.
struct Scope {
  ProcessName process;
  std::size_t frame = 0;
};

/// All of it throws Refusal for what the user should mend. It is good until the program moves.
class Picture {
 public:
  Picture(Debugger& debugger, const Scope& scope, std::string_view expression);

  const std::vector<std::uint64_t>& shape() const { return shape_; }

  /// Row by row. With a `fold`, one dimension is seen as rows of that length, and has two ranges.
  Column sample(const std::vector<Range>& ranges, std::uint64_t fold, bool wraps) const;

  /// What each of the expression's arrays holds there, under that array's name.
  std::vector<Variable> elements(const std::vector<std::uint64_t>& index) const;

 private:
  std::vector<double> read(const std::optional<Variable>& operand,
                           const std::vector<Range>& ranges) const;
  std::vector<double> readFolded(const std::optional<Variable>& operand, Range rows, Range columns,
                                 std::uint64_t fold) const;

  Debugger& debugger_;
  Formula formula_;
  /// For each of the formula's names. None stands for POSITION, if the program has no such name.
  std::vector<std::optional<Variable>> operands_;
  std::vector<std::uint64_t> shape_;
};

}  // namespace paraml::host::debug
