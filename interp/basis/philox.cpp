#include "interp/basis/philox.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <array>

namespace paraml::interp::basis::philox {
namespace {

// Each 64-bit lane holds one 32-bit word of Philox, and rubbish above it. `multiply` turns that
// word into its whole product.
using OneLane [[gnu::vector_size(8)]] = std::uint64_t;

void multiply(OneLane& lanes, std::uint32_t factor) {
  lanes[0] = std::uint64_t{factor} * static_cast<std::uint32_t>(lanes[0]);
}

#ifdef __x86_64__
using FourLanes [[gnu::vector_size(32)]] = std::uint64_t;
using EightLanes [[gnu::vector_size(64)]] = std::uint64_t;

[[gnu::target("avx2")]] inline void multiply(FourLanes& lanes, std::uint32_t factor) {
  lanes = FourLanes(_mm256_mul_epu32(__m256i(lanes), _mm256_set1_epi64x(factor)));
}

[[gnu::target("avx512f")]] inline void multiply(EightLanes& lanes, std::uint32_t factor) {
  constexpr __mmask8 all = 0xFF;
  lanes = EightLanes(_mm512_maskz_mul_epu32(all, __m512i(lanes), _mm512_set1_epi64(factor)));
}
#endif

/// A round is a chain of slow steps, so `Groups` vectors go through it side by side: as many as the
/// registers hold.
template <class Lanes, std::size_t Groups>
[[gnu::always_inline]] inline void makeWith(const Batch batch) {
  constexpr std::size_t width = sizeof(Lanes) / sizeof(std::uint64_t);
  constexpr int rounds = 10;
  constexpr std::array<std::uint32_t, 2> multipliers{0xD2511F53, 0xCD9E8D57};
  constexpr std::array<std::uint64_t, 2> keySteps{0x9E3779B9, 0xBB67AE85};
  constexpr std::uint64_t lowHalf = 0xFFFFFFFF;

  Lanes numbers;
  for (std::size_t lane = 0; lane < width; ++lane) {
    numbers[lane] = lane;
  }
  const std::uint64_t highMask = batch.stepsHigh ? ~std::uint64_t{0} : 0;
  for (std::size_t first = 0; first < batchSize; first += Groups * width) {
    Lanes words[Groups][4];
#pragma GCC unroll 4
    for (std::size_t group = 0; group < Groups; ++group) {
      const Lanes steps = numbers + (first + (group * width));
      words[group][0] = batch.low + (steps & ~highMask);
      words[group][1] = words[group][0] >> 32U;
      words[group][2] = batch.high + (steps & highMask);
      words[group][3] = words[group][2] >> 32U;
    }
    Lanes firstKey = Lanes{} + batch.key;
    Lanes secondKey = firstKey >> 32U;
    for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 4
      for (auto& [a, b, c, d] : words) {
        multiply(a, multipliers[0]);
        multiply(c, multipliers[1]);
        const Lanes nextA = (c >> 32U) ^ b ^ firstKey;
        b = c;
        c = (a >> 32U) ^ d ^ secondKey;
        d = a;
        a = nextA;
      }
      firstKey += keySteps[0];
      secondKey += keySteps[1];
    }
    std::uint64_t* out = batch.out + (first * batch.stride);
#pragma GCC unroll 4
    for (const auto& [a, b, c, d] : words) {
      const Lanes low = (a & lowHalf) | (b << 32U);
      const Lanes high = (c & lowHalf) | (d << 32U);
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < width; ++lane, out += batch.stride) {
        out[0] = low[lane];
        out[1] = high[lane];
      }
    }
  }
}

#ifdef __x86_64__
[[gnu::target("avx2"), gnu::flatten]] void makeWithAvx2(const Batch& batch) {
  makeWith<FourLanes, 2>(batch);
}

[[gnu::target("avx512f"), gnu::flatten]] void makeWithAvx512(const Batch& batch) {
  makeWith<EightLanes, 4>(batch);
}
#endif

}  // namespace

void makeBlocks(const Batch& batch, [[maybe_unused]] int mostLanes) {
#ifdef __x86_64__
  if (mostLanes >= 8 && __builtin_cpu_supports("avx512f")) {
    makeWithAvx512(batch);
    return;
  }
  if (mostLanes >= 4 && __builtin_cpu_supports("avx2")) {
    makeWithAvx2(batch);
    return;
  }
#endif
  makeWith<OneLane, 2>(batch);
}

}  // namespace paraml::interp::basis::philox
