#!/usr/bin/env bash
# The part of bench/run that measures MonteCarlo on one cell, beside the same loops in C. Times are
# of the whole process, so paraml's include compiling.
# shellcheck disable=SC2154 # bench/run sets $scratch, $paraml and $runs.

# price KIND PATHS
price() {
  local run times expected
  for ((run = 0; run < runs; run++)); do
    measure "$1-c" none "$scratch/option" "$1" "$2"
    read -r expected _ <"$scratch/out"
    measure "$1" none "$paraml" run --cells 1 ../examples/option.sml "$2" "$1"
    if ! grep -qF " $expected " "$scratch/out"; then
      echo "FAILED: C prices the $1 option at $expected, and paraml: $(cat "$scratch/out")" >&2
      exit 1
    fi
    measure "$1-two" none "$paraml" run --cells 2 ../examples/option.sml "$2" "$1"
  done
  times=$(calculate "$(median "$1") / $(median "$1-c")")
  report "$(printf '%-8s %9d paths   C %.3f s   two cells %.3f s   one %.3f s   %.2f times C' \
    "$1" "$2" "$(median "$1-c")" "$(median "$1-two")" "$(median "$1")" "$times")" \
    'at most 1.5' "$times <= 1.5"
}

compare_sampling() {
  cc -O3 -march=native -fno-math-errno -Wall -Wextra -Werror sampling/option.c \
    -o "$scratch/option" -lm
  price european 50000000
  price asian 5000000
}
