// A plain scalar reading of stdlib/kernel/operator.sml, and the means to run kernels in tests.
#pragma once

#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "interp/kernel/builder.hpp"
#include "interp/kernel/runner.hpp"

namespace paraml::interp::kernel::test {

using Bits = std::uint64_t;
using Random = std::mt19937_64;

constexpr std::array kinds{Kind::Bool, Kind::Int32, Kind::Int, Kind::Real32, Kind::Real};

/// `kind` is that of the last operand.
Bits expected(Op op, Kind kind, std::span<const Bits> operands);
bool raises(Hazard hazard, Op op, Kind kind, std::span<const Bits> operands);

/// Equal bits, or both NaN.
bool agree(Kind kind, Bits x, Bits y);

const std::vector<Bits>& awkwardValues(Kind kind);
Bits randomValue(Kind kind, Random& random);
Bits bitsOf(Kind kind, std::int64_t n);

/// The kinds of an operator's operands, if the last may be of this kind, and otherwise none.
std::vector<Kind> operandKinds(Op op, Kind kind);

std::vector<Target> availableTargets();

struct Array {
  Kind kind;
  std::vector<Bits> elements;
  std::int64_t offset = 0;
  std::vector<std::int64_t> strides{1};
  std::optional<std::size_t> owner{};  ///< An earlier array, whose buffer this one has

  bool operator==(const Array&) const = default;
};

struct Outcome {
  std::vector<Array> arrays;
  std::optional<Fault> fault;
  bool flagged = false;
  std::vector<std::int64_t> fuel;  ///< By piece
  bool isRefused = false;

  bool operator==(const Outcome&) const = default;
};

Runner& runnerFor(Target target);

/// Each array is a view, whose buffer touches unmapped memory at its start or at its end.
Outcome run(Target target, const std::string& kernel, const std::vector<std::int64_t>& extents,
            std::vector<Array> arrays, bool guardsStart = false);

}  // namespace paraml::interp::kernel::test
