#!/usr/bin/env bash
# The part of bench/run that measures FiniteElement, on Poisson's equation with a million unknowns.
# The programs time themselves.
# shellcheck disable=SC2154 # bench/run sets $scratch, $paraml and $runs.

# stages CELLS
stages() {
  local name column=0 total=0
  printf '%s cell(s):' "$1"
  for name in reading partitioning assembly iterating .vtu .svg; do
    column=$((column + 1))
    total=$(calculate "$total + $(median "solve-$1" $column)")
    printf ' %s %.2f s,' "$name" "$(median "solve-$1" $column)"
  done
  printf ' in all %.2f s; %d iterations\n' "$total" "$(median "solve-$1" 7)"
}

compare_elements() {
  local mesh=$scratch/square.msh run cells one two eigen whole iterations
  c++ -std=c++20 -O3 -march=native -DNDEBUG -isystem /usr/include/eigen3 elements/eigen.cc \
    -o "$scratch/eigen"
  "$paraml" run elements/mesh.sml 1001 "$mesh"
  for ((run = 0; run < runs; run++)); do
    "$scratch/eigen" "$mesh" 100 >>"$scratch/eigen.series"
    for cells in 1 2; do
      "$paraml" run --cells $cells elements/solve.sml "$mesh" "$scratch" \
        >>"$scratch/solve-$cells.series"
    done
  done
  if (($(calculate "$(median solve-2 9) > 1e-6"))); then
    echo "FAILED: the solution has an error of $(median solve-2 9)" >&2
    exit 1
  fi

  stages 1
  stages 2
  one=$(calculate "1000 * $(median solve-1 8)")
  two=$(calculate "1000 * $(median solve-2 8)")
  eigen=$(calculate "1000 * $(median eigen)")
  report "$(printf "an iteration takes %.1f ms on one cell, and Eigen's %.1f ms, a ratio of %.2f" \
    "$one" "$eigen" "$(calculate "$one / $eigen")")" 'at most 1.5' "$one <= 1.5 * $eigen"
  report "$(printf 'on two cells it takes %.1f ms, which is %.2f times as fast' "$two" \
    "$(calculate "$one / $two")")" 'at least 1.6' "$one >= 1.6 * $two"
  read -r whole iterations < <("$scratch/eigen" "$mesh" 0)
  printf 'to converge, Eigen takes %d iterations and %.1f s\n' "$iterations" "$whole"
}
