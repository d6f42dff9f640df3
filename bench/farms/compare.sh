#!/usr/bin/env bash
# The part of bench/run that measures farms: the examples on one cell and on two, what each farm
# costs beyond its tasks, and in the simulator how near uneven tasks come to the ideal.
# shellcheck disable=SC2154 # bench/run sets $scratch, $paraml and $runs.

# farm_example NAME ARGUMENT...: it must print the same on one cell and on two.
farm_example() {
  local run cells
  for ((run = 0; run < runs; run++)); do
    for cells in 1 2; do
      measure "$1-$cells" "$scratch/$1.sml" \
        "$paraml" run --cells "$cells" "../examples/$1.sml" "${@:2}"
      cp "$scratch/out" "$scratch/$1.out"
    done
  done
  printf '%-11s %6.2f s on one cell, %6.2f s on two, a ratio of %.2f\n' "$1" "$(median "$1-1")" \
    "$(median "$1-2")" "$(calculate "$(median "$1-1") / $(median "$1-2")")"
}

# farm_balance CELLS SKELETON MILLISECONDS
farm_balance() {
  local load ratio ratios='' worst=0
  for load in even wild rising falling middle last rare runs pareto; do
    ratio=$("$paraml" run --simulate "$1" farms/balance.sml "$2" "$load" "$3")
    ratios+=" $load $ratio"
    worst=$(calculate "$ratio > $worst ? $ratio : $worst")
  done
  report "$(printf '%-9s %4d cells, %5d ms each:%s' "$2" "$1" "$3" "$ratios")" \
    'at most 1.1 times the ideal' "$worst <= 1.1"
}

compare_farms() {
  local copy skeleton
  for ((copy = 0; copy < 1000; copy++)); do
    cat ../docs/*.md
  done >"$scratch/text"
  truncate --size 100MB "$scratch/text"

  farm_example raytracer 1920 "$scratch/spheres.png"
  farm_example salesman 29
  farm_example wordcount "$scratch/text"
  farm_example samplesort 5000000

  echo 'nanoseconds for each of a million trivial tasks, on two cells:'
  "$paraml" run --cells 2 farms/overhead.sml 1000000 | xargs -n 8

  for skeleton in map unordered stream divide best; do
    farm_balance 16 "$skeleton" 1000
    farm_balance 64 "$skeleton" 1000
    farm_balance 1024 "$skeleton" 2000
  done
}
