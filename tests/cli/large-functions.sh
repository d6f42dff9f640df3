#!/usr/bin/env bash
# Functions such as programs generate, in which very many values are live at once.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

# wide COUNT: a function with so many live values of each kind, which it reads in a loop that
# raises and again after it.
wide() {
  awk -v count="$1" 'BEGIN {
    print "fun text n = if n < 0 then text (n + 1) ^ text (n + 2) else Int.toString (n mod 10)"
    print "fun main k = let val total = ref 0"
    for (i = 0; i < count; i++) {
      printf "val s%d = if k > %d then text k else \"ab\"\n", i, i
      printf "val r%d = real (size s%d) / 4.0 val f%d = Real32.fromInt (k + %d)\n", i, i, i, i
      printf "val w%d = Word64.fromInt (100 div (k - %d)) handle Div => 0w7\n", i, i
      printf "val c%d = ref %d\n", i, i
    }
    print "fun turn 0 = () | turn n = ((if n = 2 then raise Fail (text n) else ()"
    for (i = 0; i < count; i++) printf "; total := !total + size s%d + floor (4.0 * r%d)\n", i, i
    print ") handle Fail _ => total := !total + size s0"
    for (i = 0; i < count; i++) printf "; c%d := !c%d + n\n", i, i
    print "; turn (n - 1)) in turn 3; !total"
    for (i = 0; i < count; i++)
      printf "+ size s%d + Real32.floor f%d + Word64.toIntX w%d + !c%d\n", i, i, i, i
    print "end val () = app (fn k => print (Int.toString (main k) ^ \"\\n\")) [1, 2]"
  }' >wide.sml
}

test_hundreds_of_live_values_keep_theirs() {
  wide 300
  run 0 run --stress --check-ir wide.sml && is out 94132 94478
  run 0 run --engine interp --stress wide.sml && is out 94132 94478
}

test_thousands_of_live_values_take_little_memory() {
  wide 1000
  echo 'val () = print (TextIO.inputAll (TextIO.openIn "/proc/self/status"))' >>wide.sml
  run 0 run wide.sml && has out 1015678
  (($(awk '/^VmHWM/ { print $2 }' out) < 400000)) || fail 'it took more than 400 MB'
}

run_tests
