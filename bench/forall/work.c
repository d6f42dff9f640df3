// The plain loops for work.sml, with the same arguments and output.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static long n;
static int64_t *ints, *places, *intResults;
static double *reals, *realResults;
static bool* flags;

static void scanInts(void) {
  int64_t sum = 0;
  for (long i = 0, end = n; i < end; ++i) {
    intResults[i] = sum += ints[i];
  }
}

static void scanReals(void) {
  double sum = 0;
  for (long i = 0; i < n; ++i) {
    realResults[i] = sum += reals[i];
  }
}

static void scanMasked(void) {
  int64_t sum = 0;
  for (long i = 0, end = n; i < end; ++i) {
    intResults[i] = sum += flags[i] ? ints[i] : 0;
  }
}

static void scanSegments(void) {
  int64_t sum = 0;
  for (long i = 0, end = n; i < end; ++i) {
    intResults[i] = sum = (flags[i] ? 0 : sum) + ints[i];
  }
}

static void gather(void) {
  for (long i = 0; i < n; ++i) {
    realResults[i] = reals[places[i]];
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

int main(int count, char** arguments) {
  static const struct {
    const char* name;
    void (*run)(void);
  } works[] = {{"scan-int", scanInts},
               {"scan-real", scanReals},
               {"scan-masked", scanMasked},
               {"scan-segments", scanSegments},
               {"gather", gather}};
  if (count != 4) {
    return 2;
  }
  n = atol(arguments[2]);
  const long times = atol(arguments[3]);
  ints = calloc(n, 8), places = calloc(n, 8), intResults = calloc(n, 8);
  reals = calloc(n, 8), realResults = calloc(n, 8), flags = calloc(n, 1);
  for (long i = 0; i < n; ++i) {
    const int64_t mixed = (i * 48271 + 11) % 2147483647;
    const int64_t random = mixed * mixed % 2147483647;
    ints[i] = random % 100;
    reals[i] = (double)ints[i];
    places[i] = random % n;
    flags[i] = random % 7 == 0;
  }
  for (size_t which = 0; which < sizeof works / sizeof *works; ++which) {
    if (strcmp(works[which].name, arguments[1]) == 0) {
      works[which].run();
      const double began = now();
      for (long turn = 0; turn < times; ++turn) {
        works[which].run();
      }
      const double each = (now() - began) / (double)(times * n);
      int64_t check = 0;
      for (long i = 0; i < n; ++i) {
        check += (intResults[i] + (int64_t)realResults[i]) % 1000;
      }
      printf("%.4f %ld\n", each, check);
      return 0;
    }
  }
  return 2;
}
