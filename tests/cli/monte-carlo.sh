#!/usr/bin/env bash
# MonteCarlo across runs: any number of cells, a kill and a resume, the stored format, the tails.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

here=$(realpath "$(dirname "$0")")
examples=$here/../../examples

test_pi_is_the_same_everywhere() {
  run 0 run --cells 1 "$examples/pi.sml" 300001 42
  mv out first
  has first 3.14
  for options in '--cells 2' '--cells 5' '--simulate 64' '--cells 2 --engine interp'; do
    # shellcheck disable=SC2086 # They are several words.
    run 0 run $options "$examples/pi.sml" 300001 42
    cmp -s first out || fail "$options differs from $(cat first)"
  done
  run 0 run "$examples/pi.sml" 300001 43
  cmp -s first out && fail "another seed gives the same"
  run 1 run "$examples/pi.sml" 1e6
  has err usage
}

has_samples() {
  grep -qs '^trees [1-9]' run.checkpoint
}

# While the file `slow` exists, the run would take minutes.
test_a_killed_run_resumes_to_the_same_answer() {
  cat >p.sml <<'ML'
val plain = MonteCarlo.until {seed = 1, within = MonteCarlo.Absolute 0.01, atMost = 1000000}
val plan = case CommandLine.arguments () of
             [file] => MonteCarlo.checkpoint {file = file, label = ""} plain
           | _ => plain
val slow = OS.FileSys.access ("slow", [])
fun sample stream =
  (if slow then OS.Process.sleep (Time.fromMilliseconds 10) else (); MonteCarlo.normal stream)
val {mean, variance, samples, ...} = MonteCarlo.mean plan sample
val () = print (String.concatWith " "
                (Int.toString samples :: map (Real.fmt StringCvt.EXACT) [mean, variance]))
ML
  run 0 run --cells 1 p.sml
  mv out whole
  touch slow
  "$paraml" run --cells 2 p.sml run.checkpoint >out 2>err &
  local pid=$!
  eventually has_samples
  kill -KILL "$pid"
  wait "$pid" 2>/dev/null
  is out
  rm slow
  run 0 run --cells 3 p.sml run.checkpoint
  cmp -s whole out || fail "it should be $(cat whole)"
}

# Sample 3000 fails if it is taken. It is far beyond what is replayed in a quarter of a second.
test_a_resumed_run_does_not_begin_again() {
  cat >p.sml <<'ML'
val count = valOf (Int.fromString (hd (CommandLine.arguments ())))
val trap = MonteCarlo.uniform (MonteCarlo.stream {seed = 1, index = 3000})
fun sample stream =
  let val x = MonteCarlo.uniform stream
  in
    OS.Process.sleep (Time.fromMilliseconds 10);
    if count > 4000 andalso Real.== (x, trap) then raise Fail "taken again" else x
  end
val plan = MonteCarlo.checkpoint {file = "saved", label = ""}
                                 (MonteCarlo.samples {seed = 1, count = count})
val () = print (Int.toString (#samples (MonteCarlo.mean plan sample)) ^ "\n")
ML
  run 0 run --simulate 2 p.sml 4000
  run 0 run --simulate 2 p.sml 4100
  is out 4100
}

test_a_checkpoint_of_version_1_goes_on() {
  local program=$here/monte-carlo/version-1.sml
  run 0 run "$program" new 3000
  cmp -s new "$here/monte-carlo/version-1.checkpoint" || fail "the format has changed"
  run 0 run "$program" none 5000
  mv out whole
  cp "$here/monte-carlo/version-1.checkpoint" old
  ln -s old link
  run 0 run "$program" link 5000
  cmp -s whole out || fail "it should be $(cat whole)"
  [[ -L link ]] || fail "the link was replaced"
  cmp -s new old && fail "the file did not go on"
  [[ -z $(compgen -G '*.part') ]] || fail "a draft is left"
}

# Pearson's test against the exact chances, in bins that reach far beyond the ziggurats' layers.
test_the_tails_are_right() {
  cat >p.sml <<'ML'
val count = 20000000
fun normalBelow x =
  let fun sum (odd, term) =
        if abs term < 1E~17 then 0.0 else term + sum (odd + 2.0, term * x * x / odd)
  in 0.5 + Math.exp (~0.5 * x * x) / Math.sqrt (2.0 * Math.pi) * sum (3.0, x) end
fun fits (draw, chanceBelow, axis as {low, high, bins}) =
  let
    val {counts, below, above, ...} =
      MonteCarlo.histogram (MonteCarlo.samples {seed = 11, count = count}) axis draw
    val edges =
      List.tabulate (bins + 1, fn i => chanceBelow (low + (high - low) * real i / real bins))
    val chances = ListPair.map op- (edges @ [1.0], 0.0 :: edges)
    fun term (chance, seen) =
      Math.pow (real seen - chance * real count, 2.0) / (chance * real count)
    val terms = ListPair.mapEq term (chances, below :: Vector.foldr op:: [above] counts)
  in
    foldl op+ 0.0 terms < real bins + 4.0 * Math.sqrt (2.0 * real bins)
  end
val () = app (fn test => print (Bool.toString (fits test) ^ "\n"))
  [(MonteCarlo.normal, normalBelow, {low = ~4.6, high = 4.6, bins = 92}),
   (MonteCarlo.exponential, fn x => 1.0 - Math.exp (~x), {low = 0.05, high = 12.05, bins = 120})]
ML
  run 0 run --cells 2 p.sml
  is out true true
}

run_tests
