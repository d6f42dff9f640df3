// life SIZE GENERATIONS: as life.l, on the same 32-bit integers. Prints the last grid.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

static inline int32_t next(const int32_t* above, const int32_t* row, const int32_t* below,
                           long left, long here, long right) {
  const int32_t around = above[left] + above[here] + above[right] + row[left] + row[right] +
                         below[left] + below[here] + below[right];
  return (around == 3) | ((row[here] != 0) & (around == 2));
}

static void step(const int32_t* restrict old, int32_t* restrict new, long size) {
  for (long i = 0; i < size; ++i) {
    const int32_t* above = old + ((i + size - 1) % size * size);
    const int32_t* row = old + (i * size);
    const int32_t* below = old + ((i + 1) % size * size);
    int32_t* out = new + (i * size);
    out[0] = next(above, row, below, size - 1, 0, 1);
    for (long j = 1; j < size - 1; ++j) {
      out[j] = next(above, row, below, j - 1, j, j + 1);
    }
    out[size - 1] = next(above, row, below, size - 2, size - 1, 0);
  }
}

int main(int count, char** words) {
  if (count != 3) {
    return 2;
  }
  const long size = strtol(words[1], NULL, 10);
  const long generations = strtol(words[2], NULL, 10);
  int32_t* grids = calloc(2 * size * size, sizeof *grids);
  if (grids == NULL) {
    return 1;
  }
  int32_t* old = grids;
  int32_t* new = grids + (size * size);
  for (long position = 0; position < size * size; ++position) {
    const uint32_t hash = (uint32_t)position * 0x9E3779B1U;
    old[position] = ((hash ^ (uint32_t)((int32_t)hash >> 15)) * 0x85EBCA6BU >> 13 & 3) == 0;
  }
  for (long generation = 0; generation < generations; ++generation) {
    step(old, new, size);
    int32_t* spare = old;
    old = new;
    new = spare;
  }
  for (long i = 0; i < size; ++i) {
    for (long j = 0; j < size; ++j) {
      putchar_unlocked('0' + old[(i * size) + j]);
      putchar_unlocked(j + 1 < size ? ',' : '\n');
    }
  }
  free(grids);
  return 0;
}
