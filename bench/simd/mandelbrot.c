// mandelbrot SIZE TURNS: as examples/mandelbrot.sml. Prints the turns that all points took.
#include <stdio.h>
#include <stdlib.h>

int main(int count, char** words) {
  if (count != 3) {
    return 2;
  }
  const long size = strtol(words[1], NULL, 10);
  const long most = strtol(words[2], NULL, 10);
  const double spacing = 3.0 / (double)size;
  long total = 0;
  for (long row = 0; row < size; ++row) {
    for (long column = 0; column < size; ++column) {
      const double re = ((double)column * spacing) - 2.25;
      const double im = ((double)row * spacing) - 1.5;
      double x = 0;
      double y = 0;
      long turns = 0;
      for (; turns < most && (x * x) + (y * y) <= 4; ++turns) {
        const double next = (x * x) - (y * y) + re;
        y = (x * y) + (y * x) + im;
        x = next;
      }
      total += turns;
    }
  }
  printf("%ld turns\n", total);
  return 0;
}
