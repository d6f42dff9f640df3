#!/usr/bin/env bash
# Forall on few cells and on many.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"
root=$(realpath "$(dirname "$0")/../..")

test_random_programs_on_any_number_of_cells() {
  local cells seed=100
  for cells in '--cells 1' '--cells 2' '--simulate 3' '--simulate 5' '--simulate 4x6'; do
    read -ra options <<<"$cells"
    run 0 run "${options[@]}" "$root/tests/forall/random.mlb" "$seed" 100
    is out 'most end'
    seed=$((seed + 100))
  done
}

test_heat_gives_the_same_bits_on_any_cells() {
  local cells
  for cells in '--cells 1' '--cells 3' '--simulate 7' '--simulate 8x8'; do
    read -ra options <<<"$cells"
    run 0 run "${options[@]}" "$root/examples/heat.sml" 50 30
    is out 16934.332287222
  done
}

test_heat_with_no_inner_point() {
  run 0 run "$root/examples/heat.sml" 2 5
  is out 200.000000000
  run 1 run "$root/examples/heat.sml" 2 -5
  has err usage
}

test_random_programs_on_large_arrays() {
  run 0 run --cells 2 "$root/tests/forall/random.mlb" 1 40 64
  is out 'most end'
  run 0 run --simulate 3 "$root/tests/forall/random.mlb" 1 6 stencils
  is out 'most end'
}

test_random_programs_under_stress() {
  run 0 run --cells 2 --engine interp --stress --check-ir "$root/tests/forall/random.mlb" 1 20
  is out 'most end'
}

# 8,191 foralls, of which only the outermost few may start processes.
test_a_recursion_starts_few_processes() {
  cat >p.sml <<'ML'
val leaves = Forall.array (8192, 0)
fun visit (first, 1) = Forall.update (leaves, first, 1)
  | visit (first, count) =
      Forall.parallel (0, 1) (fn half => visit (first + half * count div 2, count div 2))
val () = visit (0, 8192)
val () = print (Int.toString (Forall.sum leaves) ^ "\n")
ML
  run 0 run --simulate 4 --stats p.sml
  is out 8192
  (($(awk '$1 == "T-net" { gsub(",", ""); print $2 }' err) < 2000)) || fail 'too many messages'
}

run_tests
