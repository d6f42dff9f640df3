#!/usr/bin/env bash
# Deadlocks, deaths and full mailboxes, where the ML tests cannot show them.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

test_deadlock_ends_only_the_input() {
  run 0 --cells 2 <<'ML'
val server = Process.form Channel.new (fn inbox => fn () => Channel.recv inbox + 1) ();
Process.result server;
Channel.send (Process.channels server, 41);
Process.result server;
ML
  has err 'uncaught exception Deadlock' && has err 'waits for mail, at' && has out 'val it = 42'
}

test_prompt_is_no_deadlock() {
  run 0 --cells 2 < <(
    echo 'val server = Process.form Channel.new (fn inbox => fn () => Channel.recv inbox + 1) ();'
    sleep 1
    echo '(Channel.send (Process.channels server, 41); Process.result server);'
  )
  is err && has out 'val it = 42'
}

test_repl_outlives_a_cell() {
  run 0 --cells 2 <<'ML'
fun double n = 2 * n;
val sleeper = Process.on 1 Process.spawn (fn () => OS.Process.sleep (Time.fromSeconds 100));
OS.Process.system ("kill -9 " ^ Int.toString (#pid (Cell.describe 1)));
Process.outcome sleeper;
:cells
while not (Cell.alive 1) do OS.Process.sleep (Time.fromMilliseconds 5);
Process.result (Process.on 1 Process.spawn (fn () => double 21));
ML
  has err 'cell 1 died' && has out 'Died 1' && has out 'val it = 42'
}

test_stuck_exit_action_on_a_cell() {
  cat >p.sml <<'ML'
fun prepare () =
  let val file = TextIO.openOut "kept"
  in OS.Process.atExit (fn () => (TextIO.output (file, "text\n"); Channel.select [])) end
val () = Process.result (Process.spawn prepare)
ML
  run 1 run --cells 2 p.sml
  has err 'an exit action on cell' && is kept text
}

test_cell_that_dies_at_the_end() {
  cat >p.sml <<'ML'
fun die () =
  ignore (OS.Process.system ("kill -9 " ^ Int.toString (#pid (Cell.describe 1)) ^ "; sleep 1"))
val () = Process.result (Process.on 1 Process.spawn (fn () => OS.Process.atExit die))
ML
  run 0 run --cells 2 p.sml
  has err 'cell 1 died'
}

test_polling_behind_a_gigabyte() {
  cat >p.sml <<'ML'
fun repeat (0, _) = ()
  | repeat (count, action) = (action (); repeat (count - 1, action))
val receiver =
  Process.form (fn () => {data = Channel.new (), done = Channel.new ()}) (fn {data, done} => fn () =>
    (while not (isSome (Channel.poll done)) do (); repeat (1000, fn () => ignore (Channel.recv data))))
val process = receiver ()
val {data, done} = Process.channels process
val bytes = Word8Array.array (1000000, 0w0)
val () = (repeat (1000, fn () => Channel.send (data, bytes)); Channel.send (done, ()))
val () = (Process.result process; print "all taken\n")
ML
  run 0 run --cells 1 p.sml
  is out 'all taken'
}

run_tests
