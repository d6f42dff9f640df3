#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <span>
#include <vector>

#include "interp/basis/arrays/lane_scan.hpp"
#include "interp/basis/arrays/monoids.hpp"
#include "interp/basis/arrays/tree_total.hpp"

using namespace paraml::interp::basis;
using namespace paraml::interp::basis::arrays;

namespace {

template <class Real>
Real byPairs(std::span<const Real> values) {
  const std::size_t half = values.size() / 2;
  return half == 0 ? values[0] : byPairs(values.first(half)) + byPairs(values.last(half));
}

template <class Sum, std::size_t Bytes>
void checkMaskedScan() {
  constexpr Int count = 64;
  std::vector<Sum> values(count);
  std::vector<Bool> mask(count);
  std::vector<Sum> expected(count);
  Sum running = 5;
  for (Int i = 0; i < count; ++i) {
    values[i] = static_cast<Sum>((i * i) - 100);
    mask[i] = i % 3 != 0 && i % 7 != 0;
    expected[i] = running;
    running += mask[i] * values[i];
  }
  Sum sum = 5;
  Int excess = 0;
  CHECK(LaneScan<Sum, Bytes>::template run<false>(values.data(), mask.data(), values.data(), count,
                                                  sum, excess) == count);
  CHECK(values == expected);
  CHECK(sum == running);
  CHECK(excess >= 0);
}

}  // namespace

TEMPLATE_TEST_CASE("every width of vector adds reals by pairs", "", float, double) {
  using Sum = Rounding<TestType, std::plus<>, 0>;
  const Int size = GENERATE(128, 256, 2048);
  std::vector<TestType> values(size);
  std::ranges::generate(values, [i = 0]() mutable { return std::tan(TestType(++i)); });
  const auto expected = byPairs<TestType>(values);
  CHECK(VectorTree<Sum, 16>::total(values.data(), size) == expected);
  CHECK(VectorTree<Sum, 32>::total(values.data(), size) == expected);
  CHECK(VectorTree<Sum, 64>::total(values.data(), size) == expected);
}

TEMPLATE_TEST_CASE("every width of vector scans integers", "", std::int32_t, Int) {
  checkMaskedScan<TestType, 16>();
  checkMaskedScan<TestType, 32>();
  checkMaskedScan<TestType, 64>();
}
