/* Life on a torus, a byte to a square, as examples/life.sml has it.
   life SIZE STEPS prints the population. */
#include <stdio.h>
#include <stdlib.h>

typedef unsigned char square;

static square next(const square* up, const square* row, const square* down, int left, int col,
                   int right) {
  const square count = up[left] + up[col] + up[right] + row[left] + row[right] + down[left] +
                       down[col] + down[right];
  return (count == 3) | (row[col] & (count == 2));
}

static void step(const square* restrict from, square* restrict into, int size) {
  for (int r = 0; r < size; ++r) {
    const square* up = from + (size_t)((r + size - 1) % size) * size;
    const square* row = from + (size_t)r * size;
    const square* down = from + (size_t)((r + 1) % size) * size;
    square* out = into + (size_t)r * size;
    out[0] = next(up, row, down, size - 1, 0, 1);
    for (int col = 1; col < size - 1; ++col) {
      out[col] = next(up, row, down, col - 1, col, col + 1);
    }
    out[size - 1] = next(up, row, down, size - 2, size - 1, 0);
  }
}

int main(int count, char** words) {
  if (count != 3) {
    return 2;
  }
  const int size = atoi(words[1]);
  const int steps = atoi(words[2]);
  const size_t area = (size_t)size * size;
  square* boards[2] = {calloc(area, 1), calloc(area, 1)};
  square* middle = boards[0] + (size_t)(size / 2) * size + size / 2;
  middle[-size] = middle[1 - size] = middle[-1] = middle[0] = middle[size] = 1;
  for (int done = 0; done < steps; ++done) {
    step(boards[done % 2], boards[1 - done % 2], size);
  }
  long population = 0;
  for (size_t i = 0; i < area; ++i) {
    population += boards[steps % 2][i];
  }
  printf("%ld\n", population);
  return 0;
}
