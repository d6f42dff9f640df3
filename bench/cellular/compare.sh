#!/usr/bin/env bash
# The part of bench/run that measures Cellular, beside C. Life is timed as a whole program, and the
# programs on graphs time themselves.
# shellcheck disable=SC2154 # bench/run sets $scratch, $paraml and $runs.

# agree SERIES...: the last column of each has one and the same value.
agree() {
  local name
  if (($(for name in "$@"; do awk '{ print $NF }' "$scratch/$name.series"; done |
    sort -u | wc -l) != 1)); then
    echo "FAILED: these give different answers: $*" >&2
    exit 1
  fi
}

# beside_c TEXT C ONE-CELL TWO-CELLS: times in one unit.
beside_c() {
  report "$(printf '%s: %.2f on one cell, and %.2f in C, a ratio of %.2f' "$1" "$3" "$2" \
    "$(calculate "$3 / $2")")" 'at most 1.5' "$3 <= 1.5 * $2"
  report "$(printf '  on two cells %.2f, which is %.2f times as fast' "$4" \
    "$(calculate "$3 / $4")")" 'at least 1.7' "$3 >= 1.7 * $4"
}

time_life() {
  local program=../examples/life.sml steps=20000 run cells peak
  for ((run = 0; run < runs; run++)); do
    measure life-c life "$scratch/life" 1000 $steps
    cat "$scratch/out" >>"$scratch/population.series"
    for cells in 1 2; do
      measure life-$cells life "$paraml" run --cells $cells $program 1000 $steps
      cat "$scratch/out" >>"$scratch/population.series"
    done
  done
  agree population
  beside_c "Life, seconds for $steps steps of 1000 x 1000" "$(median life-c)" "$(median life-1)" \
    "$(median life-2)"
  peak=$(median life-1 2)
  report "$(printf '  the larger of the host and one cell peaks at %.0f MB' "$peak")" \
    'under 100 MB for both' "2 * $peak < 100"
}

# time_graph REACH
time_graph() {
  local size=(1000000 "$1" 40) run cells step
  for ((run = 0; run < runs; run++)); do
    "$scratch/graph" "${size[@]}" >>"$scratch/c-$1.series"
    for step in vector function; do
      for cells in 1 2; do
        "$paraml" run --cells $cells cellular/graph.sml "${size[@]}" $step \
          >>"$scratch/$step-$cells-$1.series"
      done
    done
  done
  agree "c-$1" {vector,function}-{1,2}-"$1"
  for step in vector function; do
    beside_c "a million nodes with links of reach $1, ms for a $step step" \
      "$(calculate "1000 * $(median "c-$1" 2)")" "$(calculate "1000 * $(median "$step-1-$1" 2)")" \
      "$(calculate "1000 * $(median "$step-2-$1" 2)")"
    printf '  the set-up takes %.2f s on one cell, %.2f s on two, and %.2f s in C\n' \
      "$(median "$step-1-$1")" "$(median "$step-2-$1")" "$(median "c-$1")"
  done
}

compare_cellular() {
  local name speedup
  for name in life graph; do
    gcc -O3 -march=native cellular/$name.c -o "$scratch/$name"
  done
  time_life
  time_graph 20000
  time_graph 1000000
  speedup=$("$paraml" scale --simulate 16 ../examples/life.sml 1000 1000 |
    awk '$1 == 16 { print $4 }')
  report "Life on 16 simulated cells is $speedup times as fast as on one" 'nearly 16' \
    "$speedup > 14"
}
