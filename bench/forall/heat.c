// examples/heat.sml as a plain loop over two grids, or with -DMPI on a band of rows for each rank.
#include <stdio.h>
#include <stdlib.h>
#ifdef MPI
#include <mpi.h>
#endif

int main(int count, char** arguments) {
  if (count != 3) {
    return 2;
  }
  const long size = atol(arguments[1]);
  const long steps = atol(arguments[2]);
  int rank = 0;
  int ranks = 1;
#ifdef MPI
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
#endif
  // A band of inner rows, between two rows that are edges or halos.
  const long rows = (size - 2) * (rank + 1) / ranks - (size - 2) * rank / ranks;
  double* grid = calloc((rows + 2) * size, sizeof *grid);
  double* next = calloc((rows + 2) * size, sizeof *next);
  for (long j = 0; rank == 0 && j < size; ++j) {
    grid[j] = next[j] = 100;
  }

  for (long step = 0; step < steps; ++step) {
#ifdef MPI
    MPI_Sendrecv(grid + size, size, MPI_DOUBLE, above, 0, grid + (rows + 1) * size, size,
                 MPI_DOUBLE, below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(grid + rows * size, size, MPI_DOUBLE, below, 0, grid, size, MPI_DOUBLE, above, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#endif
    for (long i = 1; i <= rows; ++i) {
      const double* restrict from = grid + i * size;
      double* restrict into = next + i * size;
      for (long j = 1; j < size - 1; ++j) {
        into[j] = (from[j - size] + from[j + size] + from[j - 1] + from[j + 1]) * 0.25;
      }
    }
    double* former = grid;
    grid = next;
    next = former;
  }

  double sum = 0;
  for (long k = rank == 0 ? 0 : size; k < (rows + 1) * size; ++k) {
    sum += grid[k];
  }
#ifdef MPI
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  MPI_Finalize();
#endif
  if (rank == 0) {
    printf("%.9f\n", sum);
  }
  return 0;
}
