/* PageRank's sweeps over compressed rows, on the graph that graph.sml makes.
   graph NODES REACH STEPS prints the seconds of the set-up and of a sweep, and a checksum. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

static long scramble(long n) {
  const uint64_t mask = UINT64_MAX >> 1;
  const uint64_t once = (n + 1) * UINT64_C(0x2545F4914F6CDD1D) & mask;
  return ((once ^ once >> 31) * UINT64_C(0x4F1BBCDCBFA53E0B) & mask) >> 31;
}

static int links(long node) {
  return 1 + scramble(16 * node) % 15;
}

static long target(long node, int link, long nodes, long reach) {
  return (node + scramble(16 * node + link + 1) % reach) % nodes;
}

int main(int count, char** words) {
  if (count != 4) {
    return 2;
  }
  const double began = now();
  const long nodes = atol(words[1]);
  const long reach = atol(words[2]);
  const int steps = atoi(words[3]);
  int* starts = calloc(nodes + 2, sizeof(int));
  double* share = malloc(nodes * sizeof(double));
  double* rank = malloc(nodes * sizeof(double));
  double* votes[2] = {malloc(nodes * sizeof(double)), malloc(nodes * sizeof(double))};
  for (long node = 0; node < nodes; ++node) {
    votes[0][node] = share[node] = 1.0 / links(node);
    for (int link = 0; link < links(node); ++link) {
      ++starts[target(node, link, nodes, reach) + 2];
    }
  }
  for (long node = 0; node < nodes; ++node) {
    starts[node + 2] += starts[node + 1];
  }
  int* sources = malloc(starts[nodes + 1] * sizeof(int));
  for (long node = 0; node < nodes; ++node) {
    for (int link = 0; link < links(node); ++link) {
      sources[starts[target(node, link, nodes, reach) + 1]++] = node;
    }
  }

  const double built = now();
  for (int done = 0; done < steps; ++done) {
    const double* restrict from = votes[done % 2];
    double* restrict into = votes[1 - done % 2];
    for (long node = 0; node < nodes; ++node) {
      double sum = 0;
      for (int i = starts[node]; i < starts[node + 1]; ++i) {
        sum += from[sources[i]];
      }
      rank[node] = 0.15 + 0.85 * sum;
      into[node] = rank[node] * share[node];
    }
  }
  const double ended = now();

  long checksum = 0;
  for (long node = 0; node < nodes; ++node) {
    checksum += (long)(1000 * rank[node] * rank[node]);
  }
  printf("%.4f %.6f %ld\n", built - began, (ended - built) / steps, checksum);
  return 0;
}
