// The options of examples/option.sml in C: the same Philox streams, the same ziggurat and the C
// library's exp. It keeps plain sums, which are cheaper than a stable variance.
//
//   option european|asian PATHS    prints the price and its standard error
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { LAYERS = 256 };
static const double tail = 3.65415288536100877;
static double widths[LAYERS + 1], heights[LAYERS + 1];

typedef struct {
  uint64_t index, block, spare;
  int has_spare;
} Stream;

static inline uint64_t next(Stream* stream) {
  if (stream->has_spare) {
    stream->has_spare = 0;
    return stream->spare;
  }
  uint32_t a = stream->block, b = stream->block >> 32, c = stream->index, d = stream->index >> 32;
  uint32_t first_key = 1, second_key = 0;
  for (int round = 0; round < 10; round++) {
    const uint64_t first = 0xD2511F53ULL * a, second = 0xCD9E8D57ULL * c;
    a = (uint32_t)(second >> 32) ^ b ^ first_key;
    b = second;
    c = (uint32_t)(first >> 32) ^ d ^ second_key;
    d = first;
    first_key += 0x9E3779B9;
    second_key += 0xBB67AE85;
  }
  stream->block++;
  stream->spare = c | (uint64_t)d << 32;
  stream->has_spare = 1;
  return a | (uint64_t)b << 32;
}

static inline double uniform(Stream* stream) {
  return (int64_t)(next(stream) >> 11 | 1) * 0x1p-53;
}

static inline double normal(Stream* stream) {
  for (;;) {
    const uint64_t word = next(stream);
    const int layer = word & (LAYERS - 1);
    const double x = ((int64_t)word >> 10 | 1) * 0x1p-53 * widths[layer];
    if (__builtin_expect(fabs(x) < widths[layer + 1], 1)) {
      return x;
    }
    while (layer == 0) {
      const double beyond = -log(uniform(stream)) / tail;
      if (-2 * log(uniform(stream)) > beyond * beyond) {
        return copysign(tail + beyond, x);
      }
    }
    const double height = heights[layer] + (heights[layer + 1] - heights[layer]) * uniform(stream);
    if (height < exp(-0.5 * x * x)) {
      return x;
    }
  }
}

static void build_ziggurat(void) {
  const double area = 0.00492867323397465535;
  widths[1] = tail;
  heights[1] = exp(-0.5 * tail * tail);
  widths[0] = area / heights[1];
  for (int layer = 2; layer < LAYERS; layer++) {
    heights[layer] = heights[layer - 1] + area / widths[layer - 1];
    widths[layer] = sqrt(-2 * log(heights[layer]));
  }
  heights[LAYERS] = 1;
}

// A call on the average of the prices at so many dates. With one date it is the European option.
static inline __attribute__((always_inline)) void price(const int dates, const long paths) {
  const double spot = 100, strike = 105, rate = 0.05, volatility = 0.2, time = 1.0 / dates;
  const double drift = (rate - volatility * volatility / 2) * time;
  const double spread = volatility * sqrt(time), discount = exp(-rate);
  double sum = 0, squares = 0;
  for (long path = 0; path < paths; path++) {
    Stream stream = {.index = path};
    double now = spot, total = 0;
    for (int date = 0; date < dates; date++) {
      now *= exp(drift + spread * normal(&stream));
      total += now;
    }
    const double gain = total / dates - strike;
    const double payoff = discount * 0.5 * (gain + fabs(gain));
    sum += payoff;
    squares += payoff * payoff;
  }
  const double mean = sum / paths;
  printf("%.4f %.4f\n", mean, sqrt((squares / paths - mean * mean) / paths));
}

int main(int count, char** arguments) {
  if (count != 3) {
    return 2;
  }
  build_ziggurat();
  if (arguments[1][0] == 'e') {
    price(1, atol(arguments[2]));
  } else {
    price(12, atol(arguments[2]));
  }
}
