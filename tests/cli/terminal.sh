#!/usr/bin/env bash
# The REPL in a terminal, which tmux provides. Each step waits for what the screen should show.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

terminal() {
  tmux -S "$PWD/tmux" -f /dev/null -u "$@"
}

# start [COLUMNS]: the terminal closes when the test ends.
start() {
  trap 'terminal kill-server 2>/dev/null' EXIT
  terminal new-session -d -x "${1:-100}" -y 60 env TERM=screen LC_ALL=C \
    XDG_STATE_HOME="$PWD/state" "$paraml" --cells 2
  shows '>'
}

# keys KEY...: by tmux's names.
keys() {
  terminal send-keys "$@"
}

# paste TEXT: it arrives all at once.
paste() {
  printf %s "$1" | terminal load-buffer - && terminal paste-buffer
}

enter() {
  paste "$1"$'\n'
}

screen_ends_with() {
  terminal capture-pane -p >out
  local screen lines
  screen=$(<out)
  lines=$(printf '%s\n' "$@")
  [[ $'\n'$screen == *$'\n'"$lines" ]]
}

# shows LINE...: waits until these are the last lines of the screen.
shows() {
  eventually screen_ends_with "$@"
}

# answers INPUT LINE...
answers() {
  enter "$1"
  shows "> $1" "${@:2}" '>'
}

# Waits for an input that prints "begun", and presses Ctrl-C.
interrupt() {
  enter "$1"
  shows begun
  keys C-c
  shows 'Interrupted.' '>'
}

closed() {
  ! terminal has-session 2>/dev/null
}

test_a_line_can_be_edited() {
  start
  paste 'al x = 14é + 1;'
  keys Left Left Left Left Left BSpace BSpace 2 C-a v Enter
  shows '> val x = 12 + 1;' 'val x = 13 : int' '>'
  answers '"é日本";' 'val it = "é日本" : string'
}

test_history_has_whole_inputs_and_is_kept() {
  start
  enter $'val x =\n6 * 7;'
  shows '> val x =' '| 6 * 7;' 'val x = 42 : int' '>'
  answers '1;' 'val it = 1 : int'
  keys C-d
  eventually closed
  [[ $(stat -c %a state/paraml/history) == 600 ]] || fail "the history is not private"
  start
  keys Up Up Enter
  shows '> val x =' '6 * 7;' 'val x = 42 : int' '>'
}

test_tab_completes() {
  touch some-file.sml
  start
  answers 'val unusual = 1;' 'val unusual = 1 : int'
  keys unus Tab
  shows '> unusual'
  keys C-u Far Tab
  shows '> Farm.'
  keys ma Tab
  shows '> Farm.map'
  keys Tab
  shows 'map        mapReduce' '> Farm.map'
  keys C-u OS.Path.mkCan Tab
  shows '> OS.Path.mkCanonical'
  keys C-u :he Tab
  shows '> :help'
  keys C-u 'use "som' Tab
  shows '> use "some-file.sml'
}

test_a_pasted_tab_completes_nothing() {
  start
  enter $'val Far\t=\n\t5;'
  shows 'val Far = 5 : int' '>'
}

test_a_marked_paste_waits_for_enter() {
  start
  printf 'val x =\n\t6;\nx * 7;\n' | terminal load-buffer - && terminal paste-buffer -p
  shows '> val x =' '        6;' 'x * 7;'
  keys BSpace 0 '\;' Enter
  shows 'val x = 6 : int' 'val it = 420 : int' '>'

  # A running program gets no marks.
  enter 'print "ready\n" before print (String.toString (valOf (TextIO.inputLine TextIO.stdIn)));'
  shows ready
  printf 'plain\n' | terminal load-buffer - && terminal paste-buffer -p
  shows plain 'plain\n' 'val it = () : unit' '>'
}

test_output_leaves_the_typed_line_whole() {
  start 40
  enter 'fun await () = if OS.FileSys.access ("go", []) then print "news\n" else await ();
val _ = Process.spawn await; 0;'
  shows 'val it = 0 : int' '>'
  paste '1111111111 + 2222222222 + 3333333333 + 4'
  shows 'val it = 0 : int' '> 1111111111 + 2222222222 + 3333333333 +' ' 4'
  touch go
  shows 'val it = 0 : int' news '> 1111111111 + 2222222222 + 3333333333 +' ' 4'
  enter ';'
  shows 'val it = 6666666670 : int' '>'
}

test_values_fit_the_width() {
  start 30
  answers 'List.tabulate (12, real);' 'val it =' '  [0.0, 1.0, 2.0, 3.0, 4.0,' \
    '   5.0, 6.0, 7.0, 8.0, 9.0,' '   10.0, 11.0]' '  : real list'
}

test_ctrl_c_discards_what_is_typed() {
  start
  paste $'val x =\n1 +'
  shows '| 1 +'
  keys C-c
  shows '| 1 +^C' '>'
  answers '2;' 'val it = 2 : int'
}

test_ctrl_c_closes_the_contexts_of_a_simd_machine() {
  start
  answers 'val m = Simd.machine [4];' 'val m = - : Simd.machine'
  answers 'fun spin () : unit = spin ();' 'val spin = fn : unit -> unit'
  interrupt "Simd.where' m (Simd.bool false) (fn () => spin (print \"begun\\n\"));"
  answers 'Simd.count (m, Simd.bool true);' 'val it = 4 : int'
}

test_ctrl_c_stops_every_kind_of_input() {
  echo 'val () = spin ()' >inner.sml
  echo 'val () = use ("inner" ^ ".sml")' >outer.sml
  start
  enter 'val kept = ref 0 val box : int Channel.t = Channel.new ()
fun begin () = (kept := !kept + 1; print "begun\n")
fun loop () : unit = loop () fun spin () = loop (begin ()); 0;'
  shows 'val it = 0 : int' '>'
  interrupt 'val kept = spin ();'
  interrupt 'Channel.recv (begin (); box);'
  interrupt 'OS.Process.sleep (begin (); Time.fromSeconds 1000);'
  interrupt 'TextIO.inputLine (begin (); TextIO.stdIn);'
  interrupt 'Sync.meet (Sync.barrier 2, 0, begin ());'
  interrupt 'use ("outer" ^ ".sml");'
  interrupt 'Farm.map (fn f => f ()) [spin, loop];'
  answers '!kept;' 'val it = 6 : int'
  answers ':ps' 'No processes.'
  answers 'Farm.map ~ [1, 2];' 'val it = [~1, ~2] : int list'
}

test_ctrl_c_spares_earlier_processes_and_mail() {
  start
  enter 'val box : int Channel.t = Channel.new () val other : int Channel.t = Channel.new ()
val old = Process.form Channel.new (fn c => fn () => Channel.recv c + 1) ()
val started : (unit, unit) Process.t list ref = ref []
fun loop () : unit = loop (); Channel.send (other, 7);'
  shows 'val it = () : unit' '>'
  interrupt 'fun parent () = (Process.spawn loop; print "begun\n"; loop ())
val () = started := [Process.spawn parent] val _ = Channel.recv box;'
  answers 'Process.outcome (hd (!started));' 'val it = Stopped : unit Process.outcome'
  answers 'Channel.send (Process.channels old, 1); Process.result old;' 'val it = () : unit' 'val it = 2 : int'
  answers ':ps' 'No processes.'
  answers 'Channel.recv other;' 'val it = 7 : int'
}

test_mail_may_come_for_an_interrupted_receive() {
  start
  enter 'val box : int Channel.t = Channel.new ()
fun await () = if OS.FileSys.access ("go", []) then Channel.send (box, 9) else await ()
val _ = Process.spawn (fn () => (await (); print "sent\n")); 0;'
  shows 'val it = 0 : int' '>'
  interrupt 'Channel.recv (print "begun\n"; box);'
  touch go
  shows sent '>'
  answers 'Channel.recv box;' 'val it = 9 : int'
}

test_a_program_reads_the_terminal() {
  start
  enter 'TextIO.inputLine (print "name?\n"; TextIO.stdIn);'
  shows 'name?'
  enter 'Ada'
  shows 'val it = SOME "Ada\n" : string option' '>'
}

run_tests
