#!/usr/bin/env bash
# Reductions and scans of every kind, operator and layout give the same bits on any machine.
here=$(dirname "$(realpath "$0")")
# shellcheck source=harness.sh
source "$here/harness.sh"

# compare MACHINE SEED SIZE...
compare() {
  run 0 run "$1" "$here/collectives/compare.sml" "${@:2}"
  is out '648 checks for each size'
}

test_one_cell() {
  compare --cells=1 1 1 2 15 16 17 64 127 129 1030
}

test_beyond_one_block() {
  compare --cells=3 2 8193 25005
}

test_fewer_points_than_cells() {
  compare --simulate=7 3 1 5 6 390
}

run_tests
