#!/usr/bin/env bash
# Farms whose real cells die, their progress bar, and their balance on simulated cells.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

root=$(realpath "$(dirname "$0")/../..")

# program: saves standard input as p.sml, after what these tests have in common.
program() {
  cat /dev/fd/3 - >p.sml 3<<'ML'
fun upto n = List.tabulate (n, fn i => i)
fun show n = print (Int.toString n ^ "\n")
fun pause milliseconds = OS.Process.sleep (Time.fromMilliseconds milliseconds)
val sum = foldl op+ 0
fun halves (lo, hi) = if hi - lo = 1 then [] else [(lo, (lo + hi) div 2), ((lo + hi) div 2, hi)]
fun kill cells =
  let fun pidOf cell = " " ^ Int.toString (#pid (Cell.describe cell))
  in ignore (OS.Process.system ("kill -9" ^ concat (map pidOf cells))) end
fun die () = (kill [valOf (Cell.self ())]; pause 100000)
fun isFirst name = (OS.FileSys.mkDir name; true) handle OS.SysErr _ => false
fun streamed run length =
  let val (read, total) = (ref 0, ref 0)
      fun next () = if !read = length then NONE else SOME (!read) before read := !read + 1
  in run {next = next, emit = fn n => total := !total + n}; !total end
ML
}

deaths_are() {
  (($(grep -c '^paraml: cell .* died' err) == $1)) || fail "there should have been $1 deaths"
}

# fatal NAME FARM: its task 700 kills every cell that runs it.
fatal() {
  program <<ML
fun task n = (if n = 700 then die () else (); n)
val _ = $2
ML
  run 1 run --cells 3 p.sml
  has err "$1" && has err 'has killed three cells' && deaths_are 3
}

test_a_task_that_kills_three_cells() {
  fatal 'Fatal "task 700 has' 'Farm.map task (upto 5000)'
  fatal 'Fatal "task 700 has' 'streamed (Farm.streamUnordered task) 5000'
  fatal 'Fatal "a task of ' 'Farm.divide {split = halves, solve = task o #1, join = sum} (0, 5000)'
  fatal 'of a serial stage' 'streamed (Farm.pipeline (Farm.serial task)) 5000'
}

test_an_earlier_result_comes_before_a_fatal_task() {
  program <<'ML'
fun seek 0 = (while not (OS.FileSys.access ("third", [])) do pause 5; pause 50; SOME 0)
  | seek _ = (isFirst "first" orelse isFirst "second" orelse isFirst "third"; die (); NONE)
val () = show (valOf (Farm.find seek [0, 1]))
ML
  run 0 run --cells 2 p.sml && is out 0
}

test_unrelated_deaths_are_nobody_s_fault() {
  program <<'ML'
fun task round n =
  (if n mod 100 = 50 andalso isFirst (round ^ Int.toString n) then die () else pause 1; n)
val () = show (sum (Farm.map (task "map") (upto 500)))
val () = show (streamed (Farm.pipeline (Farm.serial (task "serial"))) 400)
val () = show (sum (Farm.map (fn n => sum (Farm.map (task "nested") [n, n + 1])) [50, 60, 70]))
ML
  run 0 run --cells 2 p.sml && is out 124750 79800 363 && deaths_are 10
}

test_cells_that_die_together_count_once() {
  program <<'ML'
fun task n = (if n = 40 andalso isFirst "once" then (kill [0, 1, 2, 3]; pause 100000) else (); n)
val () = show (sum (Farm.map task (upto 50)))
ML
  run 0 run --cells 4 p.sml && is out 1225 && deaths_are 4
}

# The stream goes on until cell 1 has run a task in its second life.
test_a_replaced_cell_is_used_again() {
  program <<'ML'
exception Back
val former = #pid (Cell.describe 1)
fun task () =
  if Cell.self () <> SOME 1 then ()
  else if #pid (Cell.describe 1) = former then die ()
  else raise Back
val () = Farm.stream task {next = fn () => SOME (), emit = ignore} handle Back => print "back\n"
ML
  run 0 run --cells 2 p.sml && is out back
}

# Without the folder of their sockets, no cell can be replaced.
test_cells_that_stay_dead() {
  program <<'ML'
val _ = Farm.map pause [20, 20, 20]
val _ = OS.Process.system "mv \"$TMPDIR\"/* sockets"
fun task name n = (if n = 50 andalso isFirst name then die () else pause 1; n)
val () = show (sum (Farm.map (task "map") (upto 100)))
val () = show (Farm.divide {split = halves, solve = task "divide" o #1, join = sum} (0, 100))
val () = show (streamed (Farm.stream ~) 100)
val () = ignore (Farm.map die [()]) handle Process.Lost _ => print "none is left\n"
ML
  run 0 run --cells 3 p.sml && is out 4950 4950 '~4950' 'none is left' && deaths_are 3
}

test_a_farm_hides_no_deadlock() {
  program <<<'val _ : int list = Farm.map (fn () => Channel.recv (Channel.new ())) [(), ()]'
  run 1 run --cells 2 p.sml && has err 'uncaught exception Deadlock'
}

# The farm goes on until the file "seen" exists, and prints a line every so often.
slow_farm() {
  program <<'ML'
fun task n =
  (if OS.FileSys.access ("seen", []) then () else pause 20;
   if n mod 40 = 0 then print "a line\n" else ())
val _ = Farm.map task (upto 1200)
val () = print "the end\n"
ML
}

screen_has() {
  tmux -S tmux capture-pane -p | sed '/^$/d' >out && grep -qE -- "$1" out
}

test_the_progress_bar_leaves_no_trace() {
  slow_farm
  trap 'tmux -S tmux kill-server 2>/dev/null' EXIT
  tmux -S tmux -f /dev/null new-session -d -x 100 -y 60 \
    env TERM=screen bash -c "${paraml@Q} run --cells 1 p.sml; read -r"
  eventually screen_has '^\[#*\.+\] +[0-9]+%  [0-9,]+ tasks done  [0-9.]+/s  [0-9:]+ left$'
  touch seen
  eventually screen_has 'the end'
  uniq -c out | xargs >lines
  is lines '30 a line 1 the end'
}

test_no_progress_bar_when_piped() {
  program <<<'val () = show (length (Farm.map pause [600, 600, 100]))'
  run 0 run --cells 1 p.sml && is out 3 && is err
}

# balanced CELLS SKELETON LOAD MILLISECONDS
balanced() {
  run 0 run --simulate "$1" "$root/bench/farms/balance.sml" "${@:2}"
  awk '{ exit $1 > 1.1 }' out || fail "more than 10% above the ideal: $*"
}

test_uneven_tasks_end_within_a_tenth_of_the_ideal() {
  for skeleton in map unordered stream divide best; do
    for load in wild rising falling last pareto; do
      balanced 16 "$skeleton" "$load" 1000
    done
    balanced 64 "$skeleton" wild 1000
  done
}

test_the_host_keeps_up_with_1024_cells() {
  balanced 1024 unordered wild 2000
  balanced 1024 divide wild 4000
}

run_tests
