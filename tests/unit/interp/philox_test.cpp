#include "interp/basis/philox.hpp"

#include <array>
#include <catch2/catch.hpp>

namespace philox = paraml::interp::basis::philox;

// The known answer for the digits of pi, from tests/kat_vectors of Random123 (D. E. Shaw Research).
TEST_CASE("every width of vector gives Philox in every lane") {
  constexpr std::uint64_t low = 0x85A308D3243F6A88;
  constexpr std::uint64_t high = 0x0370734413198A2E;
  constexpr std::uint64_t key = 0x299F31D0A4093822;
  constexpr std::size_t stride = 3;
  const int lanes = GENERATE(1, 4, 8);
  const bool stepsHigh = GENERATE(false, true);
  for (std::size_t lane = 0; lane < philox::batchSize; ++lane) {
    std::array<std::uint64_t, stride * philox::batchSize> words{};
    philox::makeBlocks({words.data(), stride, key, stepsHigh ? low : low - lane,
                        stepsHigh ? high - lane : high, stepsHigh},
                       lanes);
    CHECK(words[lane * stride] == 0x94FDCCEBD16CFE09);
    CHECK(words[(lane * stride) + 1] == 0x24126EA15001E420);
    CHECK(words[(lane * stride) + 2] == 0);
  }
}
