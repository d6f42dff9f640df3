#!/usr/bin/env bash
# The life of cells: how they start and end, and what they leave behind.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=../cluster/farm.sh
source "$(dirname "$0")/../cluster/farm.sh"

# Starts a program whose two cells each run the given function, and sets host and cells.
start_cells() {
  cat >p.sml <<ML
fun spin (i : int) : unit = spin (1 - i)
val started = Sync.barrier 3
val _ = List.tabulate (2, fn c => Process.on c Process.spawn (fn () => (Sync.meet (started, c, ()); $1)))
val () = Sync.meet (started, 2, ())
val () = app (fn c => print (Int.toString (#pid (Cell.describe c)) ^ "\n")) [0, 1]
val () = Channel.select [Channel.after (Time.fromSeconds 600, ignore)]
ML
  "$paraml" run --cells 2 p.sml >out 2>err &
  host=$!
  trap 'kill -9 $host 2>/dev/null' EXIT
  eventually test -s out
  mapfile -t cells <out
}

test_sequential_program_starts_no_cell() {
  echo 'val () = print (Int.toString (Cell.count ()) ^ "\n")' >p.sml
  TMPDIR=$PWD/absent run 0 run --cells 3 p.sml && is out 3
  echo 'val () = Process.result (Process.spawn ignore)' >p.sml
  TMPDIR=$PWD/absent run 1 run p.sml && has err "cannot make a folder for the cells' sockets"
}

test_cells_end_with_the_program() {
  cat >p.sml <<'ML'
fun spin (i : int) : unit = spin (1 - i)
val home = Channel.new ()
val _ = Process.spawn (fn () =>
  let val file = TextIO.openOut "log"
  in TextIO.output (file, "kept\n"); print "unfinished"; Channel.send (home, ()); spin 0 end)
val () = Channel.recv home
val () = TextIO.output (TextIO.stdErr, Int.toString (#pid (Cell.describe 0)))
ML
  run 0 run --cells 2 p.sml
  [[ $(<out) == unfinished ]] || fail 'the unfinished line was lost'
  is log kept
  { gone "$(<err)" && no_sockets; } || fail 'something was left behind'
}

test_sockets_are_private_and_local() {
  start_cells 'Channel.select []'
  [[ $(stat -c %a "$TMPDIR"/paraml-*) == 700 ]] || fail 'the folder is open to others'
  for pid in "$host" "${cells[@]}"; do
    for inode in $(readlink "/proc/$pid"/fd/* | grep -oP 'socket:\[\K\d+'); do
      ! grep -qw "$inode" /proc/net/{tcp,tcp6,udp,udp6} 2>/dev/null || fail 'a network socket'
    done
  done
  kill "$host" && eventually no_sockets
}

test_idle_cells_use_no_processor() {
  start_cells 'Channel.select []'
  switches() { for pid in "$host" "${cells[@]}"; do grep -h ctxt "/proc/$pid"/task/*/status; done; }
  quiet() { local before; before=$(switches); sleep 0.3; [[ $(switches) == "$before" ]]; }
  eventually quiet
  kill "$host" && eventually no_sockets
}

test_cells_follow_a_killed_host() {
  for signal in TERM KILL; do
    start_cells 'spin 0'
    kill -s "$signal" "$host"
    wait "$host" 2>/dev/null
    eventually gone "${cells[@]}"
    eventually no_sockets
    rm out
  done
}

test_stopped_cell_follows_a_killed_host() {
  start_cells 'spin 0'
  kill -STOP "${cells[@]}"
  kill -9 "$host"
  wait "$host" 2>/dev/null
  eventually gone "${cells[@]}"
  eventually no_sockets
}

test_dead_cell_is_replaced() {
  start_farm 2 --cells 2
  kill -9 "${cells[1]}"
  eventually grep -q 'cell 1 died (signal 9' err
  finish_farm
  no_sockets || fail 'the sockets were left behind'
}

test_frozen_cell_is_lost() {
  start_farm 2 --cells 2 --timeout 1
  kill -STOP "${cells[1]}"
  finish_farm
  is err 'paraml: cell 1 died (frozen for 1 s)'
}

# As after Ctrl-Z, and as on a laptop that is suspended.
test_stopped_host_loses_no_cell() {
  start_farm 2 --cells 2 --timeout 1
  kill -STOP "$host" && sleep 1.5 && kill -CONT "$host" && sleep 0.3
  kill -STOP "$host" "${cells[@]}" && sleep 1.5 && kill -CONT "$host" "${cells[@]}"
  finish_farm
  is err
}

test_blocked_cell_and_host_are_not_frozen() {
  mkfifo for-cell for-host
  # Opening a pipe that has no writer stops the whole node, as a long collection does.
  cat >p.sml <<'ML'
fun read name = TextIO.inputAll (TextIO.openIn name)
val () = print (Process.result (Process.spawn (fn () => read "for-cell")))
val () = print (read "for-host")
val () = Process.result (Process.spawn ignore)
ML
  (sleep 1.5 && echo one >for-cell && sleep 1.5 && echo two >for-host) &
  run 0 run --cells 1 --timeout 1 p.sml && is out one two && is err
}

test_too_few_descriptors() {
  echo 'val _ = Farm.map (fn c => Farm.map ignore [1, 2, 3, 4]) [1, 2, 3, 4]' >p.sml
  for limit in 8 16 24 32; do
    (ulimit -n "$limit" && run 1 run --cells 4 p.sml) || exit
    has err 'too few file descriptors' && no_sockets
  done
  (ulimit -n "$(grep -oP '\d+(?= are needed)' err)" && run 0 run --cells 4 --transport zmq p.sml &&
    run 0 run --cells 4 p.sml)
}

test_closed_pipe_ends_the_run() {
  cat >p.sml <<'ML'
fun chatter () : unit = (print "more\n"; chatter ())
val () = Process.result (Process.spawn chatter)
ML
  timeout 60 "$paraml" run --cells 2 p.sml 2>err | head -n 1 >out
  ((PIPESTATUS[0] != 124)) || fail 'it hung'
  is out more && eventually no_sockets
}

test_many_printers_lose_no_line() {
  cat >p.sml <<'ML'
fun printer name () =
  app (fn i => app print [name, " ", Int.toString i, " ", name, "\n"]) (List.tabulate (5000, fn i => i))
val printers = List.tabulate (8, fn n => Process.spawn (printer (Int.toString n)))
val () = (printer "host" (); ignore (Process.results printers))
ML
  run 0 run --cells 3 p.sml
  awk 'NF != 3 || $1 != $3 || $2 != seen[$1]++ { bad = 1 } END { exit bad || NR != 45000 }' out ||
    fail 'lines were lost, broken or out of order'
}

test_64_cells_answer() {
  cat >p.sml <<'ML'
fun ask cell f = Process.result (Process.on cell Process.spawn f)
fun neighbour () = ask ((valOf (Cell.self ()) + 1) mod 64) (valOf o Cell.self)
val answers = Process.results (List.tabulate (64, fn c => Process.on c Process.spawn neighbour))
val () = print (Int.toString (foldl op+ 0 answers) ^ "\n")
ML
  run 0 run --cells 64 p.sml && is out 2016
}

run_tests
