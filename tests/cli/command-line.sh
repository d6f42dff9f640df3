#!/usr/bin/env bash
# Options, arguments, errors and exit statuses.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

test_wrong_command_lines() {
  echo 'val () = print "ran\n"' >p.sml
  for words in 'run' 'p.sml' '--nonsense' 'run --nonsense p.sml' 'run --cells' \
    'run --cells 0 p.sml' 'run --cells -1 p.sml' 'run --cells 2x p.sml' 'run --cells 2x0 p.sml' \
    'run --cells two p.sml' 'run --cells 65535 p.sml' 'run --cells 300x300 p.sml' \
    'run --engine fast p.sml' 'run --timeout 0 p.sml' 'run --timeout 5m p.sml' \
    'run --timeout nan p.sml' 'run --launcher pbs p.sml' 'run --launcher ssh p.sml' \
    'run --interface lo p.sml' 'run --hosts a --simulate 4 p.sml' 'run --hosts a:x --dry-run p.sml' \
    'run --hosts a --hostfile p.sml --dry-run p.sml' \
    'run --hosts a --interface 10.0.0.0/33 --dry-run p.sml'; do
    # shellcheck disable=SC2086
    run 2 $words
    is out
    has err 'paraml --help'
  done
}

test_help_and_version() {
  run 0 --help && has out 'paraml run [OPTIONS] FILE... [--] [ARG...]'
  run 0 run -h && has out '--cells'
  run 0 --version && has out 'paraml '
}

test_shapes() {
  cat >p.sml <<'ML'
val {rows, cols} = Cell.shape ()
val () = print (Int.toString rows ^ " " ^ Int.toString cols ^ "\n")
ML
  run 0 run --cells 12 p.sml && is out '3 4'
  run 0 run --cells=7 p.sml && is out '1 7'
  run 0 run --cells 4x1 p.sml && is out '4 1'
  taskset -c "$(taskset -cp $$ | grep -oE '[0-9]+$')" "$paraml" run p.sml >out && is out '1 1'
}

test_arguments_and_environment_reach_the_cells() {
  cat >p.sml <<'ML'
fun show () =
  print (String.concatWith "|" (CommandLine.name () :: CommandLine.arguments ())
         ^ "|" ^ getOpt (OS.Process.getEnv "GREETING", "") ^ "\n")
val () = (show (); Process.result (Process.spawn show))
ML
  GREETING=hello run 0 run --cells 1 p.sml --cells 'a b' '' -- '[x,y]' --help
  is out 'p.sml|--cells|a b||--|[x,y]|--help|hello' 'p.sml|--cells|a b||--|[x,y]|--help|hello'
}

test_missing_file() {
  run 1 run missing.sml && has err 'cannot read missing.sml: No such file'
  run 1 run . && has err 'Is a directory'
}

test_static_error_runs_nothing() {
  printf 'val () = print "ran\\n"\nval x = 1 + "one"\n' >p.sml
  run 1 run p.sml && is out && has err 'p.sml:2:'
}

test_warning_still_runs() {
  printf 'fun f 0 = "ran\\n"\nval () = print (f 0)\n' >p.sml
  run 0 run p.sml && is out ran && has err 'warning'
}

test_uncaught_exception() {
  cat >p.sml <<'ML'
exception Bad of int list
val () = OS.Process.atExit (fn () => print "action\n")
val () = print "before\n"
val () = raise Bad [1, 2]
ML
  run 1 run p.sml && is out before action
  has err 'uncaught exception Bad [1, 2]' && has err 'raised at p.sml:4:'
}

test_exit_and_terminate() {
  cat >p.sml <<'ML'
val () = OS.Process.atExit (fn () => print "action\n")
val () = print "before\n"
val () = (if CommandLine.arguments () = ["exit"] then OS.Process.exit else OS.Process.terminate)
           OS.Process.failure
val () = print "after\n"
ML
  run 1 run p.sml exit && is out before action && is err
  run 1 run p.sml terminate && is out before && is err
}

test_both_streams_keep_their_order() {
  cat >p.sml <<'ML'
fun warn text = TextIO.output (TextIO.stdErr, text)
val () = (print "a"; warn "b\n"; print "c\n"; warn "d"; OS.Process.system "echo e"; print "f\n")
ML
  "$paraml" run p.sml >out 2>&1
  is out ab c de f
}

test_output_shows_while_the_program_runs() {
  printf 'fun spin i = spin (1 - i)\nval () = (print "started"; spin 0)\n' >p.sml
  "$paraml" run p.sml >out &
  trap 'kill $!' EXIT
  eventually grep -q started out
}

test_full_disk() {
  echo 'val () = print "lost\n"' >p.sml
  "$paraml" run p.sml >/dev/full 2>err && fail 'the failure was not noticed'
  has err 'No space left on device'
}

run_tests
