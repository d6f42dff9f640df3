// The plain loops that reductions and scans are measured against.
//
//   loops SIZE
//
// prints each operation's name, its nanoseconds for one element, and its answer.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static long size;
static double *reals, *realsOut;
static int64_t *ints, *intsOut;
static bool *mask, *starts;

static double sumReal(void) {
  double sum = 0;
  for (long i = 0; i < size; i++) {
    sum += reals[i];
  }
  return sum;
}

static double sumInt(void) {
  int64_t sum = 0;
  for (long i = 0; i < size; i++) {
    sum += ints[i];
  }
  return (double)sum;
}

static double maxReal(void) {
  double most = reals[0];
  for (long i = 0; i < size; i++) {
    most = reals[i] > most ? reals[i] : most;
  }
  return most;
}

static double greatest(void) {
  long where = 0;
  double most = reals[0];
  for (long i = 0; i < size; i++) {
    if (reals[i] > most) {
      most = reals[i];
      where = i;
    }
  }
  return (double)where;
}

static double maskedSum(void) {
  double sum = 0;
  for (long i = 0; i < size; i++) {
    sum += mask[i] ? reals[i] : 0;
  }
  return sum;
}

static double count(void) {
  const unsigned char* bytes = (const unsigned char*)mask;
  long total = 0;
  for (long i = 0; i < size; i++) {
    total += bytes[i];
  }
  return (double)total;
}

static double scanReal(void) {
  double sum = 0;
  for (long i = 0; i < size; i++) {
    realsOut[i] = sum += reals[i];
  }
  return sum;
}

static double scanInt(void) {
  int64_t sum = 0;
  for (long i = 0, past = size; i < past; i++) {
    intsOut[i] = sum += ints[i];
  }
  return (double)sum;
}

static double newScan(void) {
  free(intsOut);
  intsOut = malloc(size * sizeof *intsOut);
  return scanInt();
}

static double maskedScan(void) {
  int64_t sum = 0;
  for (long i = 0, past = size; i < past; i++) {
    intsOut[i] = sum += mask[i] * ints[i];
  }
  return (double)sum;
}

static double segmentedReal(void) {
  double sum = 0;
  for (long i = 0; i < size; i++) {
    realsOut[i] = sum = starts[i] ? reals[i] : sum + reals[i];
  }
  return sum;
}

static double segmentedInt(void) {
  int64_t sum = 0;
  for (long i = 0, past = size; i < past; i++) {
    intsOut[i] = sum = (starts[i] ? 0 : sum) + ints[i];
  }
  return (double)sum;
}

static double enumerate(void) {
  free(intsOut);
  intsOut = malloc(size * sizeof *intsOut);
  int64_t next = 0;
  for (long i = 0, past = size; i < past; i++) {
    intsOut[i] = next;
    next += mask[i];
  }
  return (double)intsOut[size - 1];
}

static double pack(void) {
  free(realsOut);
  realsOut = malloc(size * sizeof *realsOut);
  long next = 0;
  for (long i = 0; i < size; i++) {
    realsOut[next] = reals[i];
    next += mask[i];
  }
  return (double)next;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

// The best of several batches, as in work.sml.
static void measure(const char* name, double (*volatile operation)(void)) {
  const long turns = 1 + 2000000 / (size + 10000);
  double best = 1e18, answer = 0;
  for (int batch = 0; batch < 9; batch++) {
    const double began = now();
    for (long turn = 0; turn < turns; turn++) {
      answer = operation();
    }
    const double taken = now() - began;
    best = taken < best ? taken : best;
  }
  printf("%s %.4f %.0f\n", name, best / (double)turns / (double)size, answer);
}

int main(int argc, char** argv) {
  size = argc > 1 ? atol(argv[1]) : 1000000;
  reals = malloc(size * sizeof *reals);
  realsOut = malloc(size * sizeof *realsOut);
  ints = malloc(size * sizeof *ints);
  intsOut = malloc(size * sizeof *intsOut);
  mask = malloc(size);
  starts = malloc(size);
  for (long i = 0; i < size; i++) {
    const int64_t noise = (i * i + 12345 * i) % 1000003;
    ints[i] = noise;
    reals[i] = (double)noise / 4;
    mask[i] = noise % 2 == 0;
    starts[i] = noise % 50 == 0;
  }
  measure("sum-real", sumReal);
  measure("sum-int", sumInt);
  measure("max-real", maxReal);
  measure("greatest", greatest);
  measure("masked-sum", maskedSum);
  measure("count", count);
  measure("scan-real", scanReal);
  measure("scan-int", scanInt);
  measure("masked-scan", maskedScan);
  measure("segmented-real", segmentedReal);
  measure("segmented-int", segmentedInt);
  measure("new-scan", newScan);
  measure("enumerate", enumerate);
  measure("pack", pack);
}
