#!/usr/bin/env bash
# The REPL, with its input from a pipe, and once from a dumb terminal. See also terminal.sh.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

test_values_are_shown_with_their_types() {
  run 0 <<'ML'
val x = 6 * 7;

fun twice f y =
  f (f y);
twice (fn s => s ^ "; ") "";
val r = 1.5; val last = [r]
ML
  is out 'val x = 42 : int' "val twice = fn : ('a -> 'a) -> 'a -> 'a" 'val it = "; ; " : string' \
    'val r = 1.5 : real' 'val last = [1.5] : real list'
  is err
}

test_errors_lose_nothing() {
  run 0 <<'ML'
val kept = ref 1;
val kept = kept + 1;
val kept = "hidden" val () = raise Fail "late";
val = ;
kept := !kept + 1;
!kept;
ML
  has err 'stdin:2:' && has err 'uncaught exception Fail "late"' && has err 'stdin:4:'
  has out 'val it = 2 : int'
}

test_each_phrase_is_run_shown_and_kept() {
  printf '%s\n' 'val a = 1;' 'val b = hd [] + 1;' 'val c = 3;' >part.sml
  run 0 <<'ML'
1 + 1; 2 + 2;
use "part.sml"; print "dropped";
val d = a; val e = c; val f = 0;
infixr 5 ++; nonfix ++;
ML
  is out 'val it = 2 : int' 'val it = 4 : int' 'val a = 1 : int' 'val d = 1 : int' \
    'infixr 5 ++' 'nonfix ++'
  has err 'uncaught exception Empty' && has err 'stdin:3:20: error: unbound'
}

test_an_escaping_type_is_one_error() {
  run 0 <<<'fun f x = let datatype t = A in A end;'
  (($(grep -c error: err) == 1)) || fail 'there should be one error'
}

test_use_follows_the_working_folder() {
  mkdir a
  echo 'val u = "outer"' | tee u.sml >outer.sml
  echo 'val u = "inner"' >a/u.sml
  run 0 <<<$'val () = OS.FileSys.chDir "a"; use "u.sml";\nuse "outer.sml";'
  is out 'val u = "inner" : string' && has err 'cannot read'
}

test_a_long_input_is_read_once() {
  {
    echo 'local (* (*'
    yes '(* ; *) end;' | head -n 50000
    echo '*) *)'
    yes 'type t = int;' | head -n 50000
    printf 'in val s = "a;\\\n\\b" end;\n'
  } >long.sml
  run 0 <long.sml && is out 'val s = "a;b" : string'
}

test_a_redefined_function_is_a_new_one() {
  run 0 --cells 1 <<'ML'
fun f () = 1;
val old = Process.form ignore (fn () => f);
val a = Process.result (Process.spawn f);
fun f () = 2;
val b = (Process.result (Process.spawn f), Process.result (old ()));
exception E; val first = E;
exception E;
val c = Process.result (Process.spawn (fn () => raise first)) handle E => "new" | _ => "old";
ML
  has out 'val a = 1 : int' && has out 'val b = (2, 1) : int * int' && has out 'val c = "old"'
}

test_all_inputs_are_one_process() {
  run 0 --cells 1 <<'ML'
val box : int Channel.t = Channel.new ();
val echo =
  Process.form Channel.new (fn inbox => fn () => Channel.send (box, Channel.recv inbox)) ();
Process.scope (fn () => raise Div);
Channel.send (Process.channels echo, 5);
Channel.recv box;
ML
  has out 'val it = 5 : int'
}

test_processes_run_at_the_prompt() {
  mkfifo input
  run 0 --cells 1 <input &
  exec 5>input
  echo 'val _ = Process.spawn (fn () =>
    (OS.Process.sleep (Time.fromMilliseconds 50); print "awake\n"));' >&5
  eventually grep -qs awake out
  echo 'val _ = Process.spawn (fn () => OS.Process.exit OS.Process.success : unit);' >&5
  eventually gone $!
  wait $!
}

test_a_program_reads_the_following_lines() {
  run 0 <<'ML'
TextIO.inputLine TextIO.stdIn;
this is not ML
(* only a comment *)
:type it
ML
  is out 'val it = SOME "this is not ML\n" : string option' 'it : string option'
  is err
}

test_abstract_values_are_legible() {
  run 0 --cells 1 <<'ML'
(Time.fromMilliseconds ~1500, Time.fromSeconds 10000000000, Substring.extract ("hello", 1, SOME 3));
VectorSlice.slice (#[1.5, 2.5], 1, NONE);
"é日\255\226\128\174\230";
val box : int Channel.t = Channel.new () val () = Channel.send (box, 1);
val job = Process.form (fn () => (0.5, Channel.new () : int Channel.t)) (fn _ => ignore) ();
#2 (Process.channels job);
Process.result job; job;
structure Time :> sig type time val t : time end = struct type time = string val t = "" end;
Time.t;
ML
  has out '(<time ~1.5 s>, <time 10000000000 s>, <substring "ell">)' && has out '<slice #[2.5]>'
  has out '"é日\255\226\128\174\230"' && has out ', 1 unread> : int Channel.t'
  has out ' of process ' && has out ' on cell 0, ended>' && has out 'val it = - : Time.time'
}

test_type_runs_and_binds_nothing() {
  run 0 <<'ML'
1;
:type print "ran"
:t rev [];
:type @
:type 1 + "a"
:type 1; val x = 2
it;
ML
  is out 'val it = 1 : int' 'print "ran" : unit' "rev [] : 'a list" \
    "@ : 'a list * 'a list -> 'a list" 'val it = 1 : int'
  has err 'stdin:5:' && has err 'more than one expression'
}

test_doc_finds_the_comment() {
  run 0 <<'ML'
:doc List.last
:doc rev
:doc Time.Time
:doc TextIO.StreamIO.inputLine
:doc IntInf.fromInt
:doc Marshal
:doc RedBlackMapFn
:doc List.nothing
:doc op +
ML
  has out 'These three raise Empty' && has out 'opposite order' && has out 'from an infinity'
  has out 'structure Marshal : MARSHAL' && has out 'signature ORD_MAP'
  has out 'val + :'
  is err 'Nothing is named List.nothing.'
}

test_doc_does_not_credit_the_library_with_a_users_name() {
  run 0 <<<$'fun rev (list : \'a list) = list;\n:doc rev'
  is out "val rev = fn : 'a list -> 'a list" "val rev : 'a list -> 'a list"
}

test_doc_follows_open() {
  run 0 <<<$'open List;\n:doc last'
  has out 'These three raise Empty'
}

test_a_distributed_array_shows_its_shape() {
  run 0 <<<'(Forall2.array ((3, 4), 0.5), ForallN.array ([2, 1, 5], 0));'
  has out '(<array of 3 x 4>, <array of 2 x 1 x 5>)'
}

test_commands() {
  run 0 <<<$':help\n:nonsense\n:doc\n:time 1\n2;\n:time\n3;\n:time\n4;\n:quit\n5;'
  has out ':doc NAME'
  is err 'There is no command :nonsense. :help lists them.' 'Usage: :doc NAME'
  sed -n 's/[0-9]*\.[0-9]* s$/T/; /^val it = 1/,$p' out >timed
  is timed 'val it = 1 : int' 'Time: T' 'val it = 2 : int' 'Timing is on.' 'val it = 3 : int' \
    'Time: T' 'Timing is off.' 'val it = 4 : int'
}

test_cells_and_processes_are_listed() {
  run 0 --cells 2 <<'ML'
:cells
:ps
val ready : unit Channel.t = Channel.new ();
fun start cell (body : unit -> unit) =
  (Process.on cell Process.spawn (fn () => (Channel.send (ready, ()); body ()));
   Channel.recv ready);
fun loop () = loop ();
start 0 (fn () => Channel.recv (Channel.new ()));
start 0 (fn () => OS.Process.sleep (Time.fromSeconds 1000));
start 0 (fn () => Sync.meet (Sync.barrier 2, 0, ()));
app (start 1) (List.tabulate (23, fn _ => loop));
:ps
:cells
ML
  has out 'The first process will start them.' && has out 'No processes.'
  has out '0  waiting for mail' && has out 'with a timer' && has out 'at a meeting point'
  has out '1       0  running' && has out '3 more'
  grep -qE '^ +1 +[0-9]+ +23 +23 ' out || fail "cell 1 should have 23 running processes"
}

test_sigint_cancels_a_piped_input() {
  "$paraml" >out 2>err <<'ML' &
val kept = Process.form Channel.new (fn box => fn () => Channel.recv box + 0) (); let
  fun loop () = loop () in print "begun\n"; loop () : unit end; print "dropped\n";
(Channel.send (Process.channels kept, 1); Process.result kept);
ML
  eventually grep -qs begun out
  kill -INT $!
  wait $! || fail "the REPL did not survive"
  sed 1d out >later
  is later begun 'val it = 1 : int'
  is err 'Interrupted.'
}

test_endless_recursion_loses_nothing() {
  run 0 --cells 1 --max-stack 8M <<'ML'
fun deep n = 1 + deep (n + 1);
deep 0;
Process.outcome (Process.spawn (fn () => deep 0));
ML
  is out 'val deep = fn : int -> int' 'val it = Raised StackOverflow : int Process.outcome'
  has err 'uncaught exception StackOverflow'
}

test_full_heap_can_be_emptied() {
  run 0 --cells 1 --max-heap 32M <<'ML'
val kept = ref [0];
fun fill () : unit = (kept := 1 :: !kept; fill ());
fill ();
length (!kept) > 1000000;
kept := [];
length (List.tabulate (1000000, fn i => i));
ML
  has out 'val it = true : bool'
  has out 'val it = 1000000 : int'
  has err 'uncaught exception OutOfMemory'
}

test_exit_ends_the_input() {
  run 1 <<'ML'
val () = OS.Process.exit OS.Process.failure;
print "after\n";
ML
  is out
}

test_a_dumb_terminal_has_prompts() {
  printf 'val x =\n1;\n' | TERM=dumb timeout 60 script -qec "$(printf %q "$paraml")" /dev/null >out
  has out 'paraML' && has out '> ' && has out '| ' && has out 'val x = 1 : int'
}

run_tests
