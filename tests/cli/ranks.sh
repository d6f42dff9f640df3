#!/usr/bin/env bash
# Ranks on few cells and on many.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

# write_program RANKS
write_program() {
  cat >p.sml <<ML
val n = $1
val reals : real Ranks.topic = Ranks.topic ()
fun body rank =
  let
    val (over, i) = ((rank, reals), Ranks.id rank)
    val x = Ranks.scatter over 5 (fn () => List.tabulate (n, fn j => 1.0 / real (j + 1)))
    val {north, west, ...} = Ranks.halo over {north = x, south = 2.0 * x, west = x, east = x}
    val y = Ranks.scan over op+ (north - west) + Ranks.broadcast over (n - 1) (fn () => x)
  in
    (Ranks.allReduce over op+ y, Ranks.gather over 7 (real i))
  end
val results = Ranks.run n body
val (sum, SOME gathered) = List.nth (results, 7)
val () = print (Bool.toString (List.all (fn (other, _) => Real.== (other, sum)) results
                               andalso map round gathered = List.tabulate (n, fn i => i)) ^ "\n")
val () = print (Real.fmt StringCvt.EXACT sum ^ "\n")
ML
}

# 1,030 ranks need a third level of the wide trees.
test_results_do_not_depend_on_the_cells() {
  write_program 1030
  run 0 run --cells 1 p.sml
  mv out first
  has first true
  for options in '--cells 3' '--simulate 1024'; do
    # shellcheck disable=SC2086 # They are several words.
    run 0 run $options p.sml
    cmp -s first out || fail "$options differs from $(cat first)"
  done
}

test_neighbours_are_on_neighbouring_cells() {
  cat >p.sml <<'ML'
val cells : int Ranks.topic = Ranks.topic ()
fun furthest rank =
  let val here = valOf (Cell.self ())
      val {north, south, west, east} =
        Ranks.halo (rank, cells) {north = here, south = here, west = here, east = here}
  in foldl Int.max 0 (map (fn there => Cell.hops (here, there)) [north, south, west, east]) end
val () = app (fn n => print (Int.toString (foldl Int.max 0 (Ranks.run n furthest)) ^ "\n")) [32, 128]
ML
  run 0 run --simulate 4x8 p.sml
  is out 1 1
}

run_tests
