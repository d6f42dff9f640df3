#!/usr/bin/env bash
# The part of bench/run that measures reductions, scans and array files, beside plain C and NumPy.
# Each program prints lines of an operation's name, its nanoseconds for one element, and its answer.
# shellcheck disable=SC2154 # bench/run sets $scratch and $paraml.

# on_cells PROGRAM ARGUMENT...: leaves the results of one cell and of two.
on_cells() {
  local cells
  cat collectives/measure.sml "collectives/$1" >"$scratch/$1"
  for cells in 1 2; do
    "$paraml" run --cells "$cells" "$scratch/$1" "${@:2}" >"$scratch/cells-$cells"
  done
}

# side_by_side RESULTS...: each operation's name and times, if the answers agree.
side_by_side() {
  (cd "$scratch" && paste -d ' ' "$@") | awk '{
    line = $1
    for (field = 1; field < NF; field += 3) {
      if ($field != $1 || $(field + 2) != $3) {
        print "FAILED: the answers differ: " $0 >"/dev/stderr"
        exit 1
      }
      line = line " " $(field + 1)
    }
    print line
  }' >"$scratch/table"
}

# operations SIZE
operations() {
  local name c numpy one two
  "$scratch/loops" "$1" >"$scratch/c"
  /usr/bin/python3 collectives/arrays.py work "$1" >"$scratch/numpy"
  on_cells work.sml "$1"
  side_by_side c numpy cells-1 cells-2
  while read -r name c numpy one two; do
    report "$(printf '%-15s %9d   C %6.3f   NumPy %6.3f   one cell %6.3f   two %6.3f ns' \
      "$name" "$1" "$c" "$numpy" "$one" "$two")" '1.25 times C, and under NumPy' \
      "$one <= 1.25 * $c && $one < $numpy"
  done <"$scratch/table"
}

# array_files SIDE
array_files() {
  local name numpy one two
  /usr/bin/python3 collectives/arrays.py files "$1" "$scratch" >"$scratch/numpy"
  on_cells files.sml "$1" "$scratch"
  side_by_side numpy cells-1 cells-2
  while read -r name numpy one two; do
    printf '%-15s %4d x %-4d   NumPy %7.2f   one cell %7.2f   two %7.2f ns\n' \
      "$name" "$1" "$1" "$numpy" "$one" "$two"
  done <"$scratch/table"
}

compare_collectives() {
  local size
  cc -O3 -march=native -Wall -Wextra -Werror collectives/loops.c -o "$scratch/loops"
  for size in 10000 1000000 20000000; do
    operations "$size"
  done
  array_files 100
  array_files 2000
}
