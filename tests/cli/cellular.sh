#!/usr/bin/env bash
# Cellular's examples at full size and on other machines, its traffic, and the loss of a cell.
here=$(dirname "$(realpath "$0")")
# shellcheck source=harness.sh
source "$here/harness.sh"

readonly examples=$here/../../examples

# The R-pentomino settles in generation 1103, with 116 squares alive.
test_life() {
  run 0 run --cells 2 "$examples/life.sml" 1000 1103
  is out 116
  run 0 run --cells 1 "$examples/life.sml" 3 0
  is out 5
  run 1 run "$examples/life.sml" 2 1
  has err usage
}

test_particles_are_conserved() {
  run 0 run --cells 2 "$examples/particles.sml" 1000 50
  is <(cut -d ' ' -f 4 out) 717089 717089
  [[ $(cut -d , -f 2 out | uniq | wc -l) == 2 ]] || fail 'no particle left its stripe'
}

test_stripes_change_nothing() {
  run 0 run --cells 2 "$examples/particles.sml" 24 20 8
  is <(tail -n 1 out | awk '{ print $8 + $9, $10 + $11, $12 + $13, $14 + $15 }') \
    "$(tail -n 1 "$examples/particles.out" | cut -d ' ' -f 8-)"
}

test_any_number_of_cells() {
  for example in life particles systolic waves pagerank; do
    for machine in --cells=1 --simulate=5 --simulate=64; do
      run 0 run "$machine" "$examples/$example.sml"
      cmp out "$examples/$example.out" || fail "$example differs with $machine"
    done
  done
}

test_random_networks() {
  for cells in 1 7; do
    run 0 run --simulate "$cells" "$here/../ml/cellular/random.sml" $((100 * cells)) 60
    is out 'wrong seeds: []'
  done
}

# The ranks of a star whose centre has n leaves are (1 + 0.85 n) / (1.85 (n + 1)) and the rest.
test_pagerank_of_a_file() {
  printf 'graph [ node [ id 5 label "hub" ] node [ id 6 ] node [ id 7 ] node [ id 8 ]\n' >star.gml
  printf 'edge [ source 5 target %d ]\n' 6 7 8 >>star.gml
  run 1 run "$examples/pagerank.sml" star.gml
  is err "star.gml:1: this \`[\` is never closed"
  echo ']' >>star.gml
  run 0 run "$examples/pagerank.sml" star.gml
  is out '0.479730 hub' '0.173423 6' '0.173423 7' '0.173423 8'
}

# messages STEPS
messages() {
  run 0 run --simulate 4 --stats "$examples/life.sml" 64 "$1"
  awk '$1 == "T-net" { gsub(",", "", $2); print $2 }' err
}

# Each of four bands has two neighbours. The few packets that end a run vary, hence the rounding.
test_one_message_to_each_neighbour() {
  is <(echo $((($(messages 210) - $(messages 10) + 100) / 200))) 8
}

test_speed_up_to_16_cells() {
  run 0 scale --simulate 16 "$examples/life.sml" 1000 500
  awk '$1 == 16 && $4 > 14 { found = 1 } END { exit !found }' out || fail 'too slow on 16 cells'
}

test_lost_cell() {
  cat >lost.sml <<'ML'
structure C = Cellular
val network = C.network ()
val nodes = C.group (network, C.nodeType {name = "n", ports = [], step = #2}, 4, fn i => i)
val machine = C.start network
val _ = OS.Process.system ("kill -9 " ^ Int.toString (#pid (Cell.describe 1)))
val () = C.run (machine, 1) handle Process.Lost cell => print (Int.toString cell ^ "\n")
ML
  run 0 run --cells 2 lost.sml
  is out 1
}

run_tests
