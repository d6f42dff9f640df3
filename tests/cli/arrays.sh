#!/usr/bin/env bash
# The distributed-array core: how elements are reached, and how long arrays are kept.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

geometry=$(realpath "$(dirname "$0")/../arrays/geometry.sml")

test_any_layout_on_any_number_of_cells() {
  run 0 run --cells 1 "$geometry" 1 200 200
  is out "200 trials"
  run 0 run --cells 2 "$geometry" 1000 200 200
  is out "200 trials"
  run 0 run --simulate 3 --seed 5 "$geometry" 2000 400 30
  is out "400 trials"
  run 0 run --simulate 7 "$geometry" 3000 150 3000
  is out "150 trials"
  run 0 run --simulate 40 "$geometry" 4000 60 6000
  is out "60 trials"
}

# Passes are tiled only where a cell's rows exceed the cache.
test_tiled_steps_are_the_same_as_whole_ones() {
  cat >p.sml <<'ML'
fun at (a, i, j) = Forall2.at (a, (i, j))
fun start shape = Forall2.compute shape (fn (i, j) => Exp.toInt32 (i * 7919 + i * j))

fun check (shape as (rows, cols), margin, far) =
  let
    fun near (a, i, j, by) =
      if margin >= far then at (a, i + Exp.int by, j - Exp.int by)
      else at (a, (i + Exp.int by) mod Exp.int rows, (j - Exp.int by) mod Exp.int cols)
    fun step (a, b) (i, j) =
      Forall.seq [Forall2.assign (b, (i, j), 3 * near (a, i, j, far) + near (a, i, j, ~1)),
                  Forall2.assign (a, (i, j), near (b, i, j, 1) - 5 * near (a, i, j, ~far))]
    val sync = Forall2.sync ((margin, rows - 1 - margin), (margin, cols - 1 - margin))
    val (tiled, whole) = ((start shape, start shape), (start shape, start shape))
    fun differences (one, other) =
      Forall2.count (Forall2.masked (Forall2.elements one, fn (i, j) =>
                                       Exp.ne (at (one, i, j), at (other, i, j))))
    fun apart (a, b) =
      (sync (fn (i, j) => Forall2.assign (b, (i, j), 3 * near (a, i, j, far) + near (a, i, j, ~1)));
       sync (fn (i, j) => Forall2.assign (a, (i, j), near (b, i, j, 1) - 5 * near (a, i, j, ~far))))
  in
    sync (fn point => Forall.repeat (37, step tiled point));
    List.app apart (List.tabulate (37, fn _ => whole));
    print (Int.toString (differences (#1 tiled, #1 whole) + differences (#2 tiled, #2 whole)) ^ "\n")
  end

val () = app check [((900, 500), 1, 1), ((900, 500), 0, 2), ((40001, 9), 3, 3), ((70, 9000), 0, 1),
                    ((900, 2000), 295, 1)]
ML
  for cells in 1 3; do
    run 0 run --simulate "$cells" p.sml
    is out 0 0 0 0 0
  done
}

test_a_store_to_another_row_keeps_its_order() {
  cat >p.sml <<'ML'
fun start () = Forall2.compute (600, 500) (fn (i, j) => i * 1000 + j)
fun first a (i, j) = Forall2.assign (a, (i, j), Forall2.at (a, (i - 1, j + 2)))
fun second a (i, j) = Forall2.assign (a, (i + 2, j + 2), Forall2.at (a, (i - 1, j - 1)))
val sync = Forall2.sync ((2, 597), (2, 497))
val (together, apart) = (start (), start ())
val () = sync (fn point => Forall.seq [first together point, second together point])
val () = (sync (first apart); sync (second apart))
val () = print (Bool.toString (Forall2.toList together = Forall2.toList apart) ^ "\n")
ML
  run 0 run --cells 1 p.sml
  is out true
}

test_deeply_nested_branches_in_a_loop() {
  cat >p.sml <<'ML'
val a = Forall.array (40, Exp.int 0)
fun count i = Forall.assign (a, i, Forall.at (a, i) + 1)
fun nest (i, 0) = Forall.seq [Forall.ifThen (Exp.eq (i mod 2, 0), Forall.break), count i]
  | nest (i, n) = Forall.seq [Forall.ifThen (Exp.ne (i, Exp.int n), nest (i, n - 1)), count i]
val () = Forall.sync (0, 39) (fn i => Forall.for (1, 2) (fn _ => nest (i, 30)))
val () = app (fn i => print (Int.toString (Forall.sub (a, i)) ^ "\n")) [0, 1, 30, 31, 32]
ML
  run 0 run --simulate 3 p.sml
  is out 0 60 2 62 0
}

test_statements_on_different_parts_do_not_disturb_each_other() {
  cat >p.sml <<'ML'
val a = Forall.compute 100000 (fn i => i)
fun rotate (first, count) () =
  Forall.sync (first, first + count - 1) (fn i =>
    Forall.repeat (21, Forall.assign (a, i, Forall.at (a, Exp.int first
                                                          + (i - Exp.int first + 1) mod Exp.int count))))
val _ = Process.results (map (Process.spawn o rotate) [(0, 70000), (70000, 30000)])
val () = app (fn i => print (Int.toString (Forall.sub (a, i)) ^ "\n")) [0, 69999, 70000, 99999]
ML
  for seed in 0 1 2; do
    run 0 run --simulate 3 --seed "$seed" p.sml
    is out 21 20 70021 70020
  done
}

test_arrays_that_nobody_holds_are_freed() {
  cat >p.sml <<'ML'
fun loop (0, a) = a
  | loop (n, a) = loop (n - 1, Forall.compute 2000000 (fn i => Forall.at (a, i) + 1))
val () = print (Int.toString (Forall.sub (loop (100, Forall.array (2000000, Exp.int 0)), 5)) ^ "\n")
ML
  run 0 run --cells 2 --max-heap 300M p.sml
  is out 100
  run 0 run --simulate 4 --max-heap 300M p.sml
  is out 100
}

test_so_are_those_that_another_process_made() {
  cat >p.sml <<'ML'
fun make n = Process.result (Process.on 1 Process.spawn (fn () => Forall.array (2000000, Exp.int n)))
fun loop (0, sum) = sum
  | loop (n, sum) = loop (n - 1, sum + Forall.sub (make n, 7))
val () = print (Int.toString (loop (100, 0)) ^ "\n")
ML
  run 0 run --cells 2 --max-heap 300M p.sml
  is out 5050
}

test_an_array_dies_with_its_cell() {
  cat >p.sml <<'ML'
val a = Forall.array (1000, Exp.int 1)
val _ = OS.Process.system ("kill -9 " ^ Int.toString (#pid (Cell.describe 1)))
fun show array =
  print ((Int.toString (Forall.sum (array ())) handle Process.Lost n => "Lost " ^ Int.toString n) ^ "\n")
val () = show (fn () => a)
val () = while not (Cell.alive 1) do OS.Process.sleep (Time.fromMilliseconds 10)
val () = show (fn () => a)
val () = show (fn () => Forall.array (1000, Exp.int 1))
ML
  run 0 run --cells 2 p.sml
  is out "Lost 1" "Lost 1" 1000
}

test_stats_count_barriers() {
  cat >p.sml <<'ML'
val (a, b) = (Forall.zeros Exp.Real (100, Forall.Spread), Forall.zeros Exp.Real (100, Forall.Spread))
val () =
  Forall.sync (1, 98) (fn i =>
    Forall.repeat (10, Forall.seq [Forall.assign (b, i, Forall.at (a, i - 1) + Forall.at (a, i + 1)),
                                   Forall.assign (a, i, Forall.at (b, i) * 0.5)]))
ML
  run 0 run --simulate 4 --stats p.sml
  has err "1 kept, 39 dropped, 20 halo exchanges"
}

run_tests
