#!/usr/bin/env bash
# Programs in L from the command line, and the examples of L and Simd that use files.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"
here=$(realpath "$(dirname "$0")")
examples=$here/../../examples

# shows GRID PROGRAM ROW...: what the program leaves in X.
shows() {
  printf '%s' "$2" >program.l
  run 0 run --cells 2 --grid "$1" --show X program.l
  is out "${@:3}"
  is err
}

# refuses PROGRAM MESSAGE
refuses() {
  printf '%s' "$1" >program.l
  run 1 check program.l
  has err "program.l:$2"
}

# oracle FIRST-SEED COUNT OPTION...
oracle() {
  run 0 run "${@:3}" "$here"/l/{programs,by-simd,oracle}.sml "$1" "$2"
  grep -qx '[1-9][0-9]* ended, [1-9][0-9]* faulted, 0 wrong' out || fail 'the rules disagree'
}

test_random_programs_follow_the_rules() {
  oracle 1000 60 --cells 1
  oracle 2000 60 --cells 2
  oracle 3000 30 --simulate 5
  oracle 4000 20 --simulate 4x4 --seed 3
}

test_the_connected_component() {
  run 0 run --grid 16x16 --load "IMAGE=$examples/component.pbm" --show C "$examples/component.l"
  cmp out "$examples/component-l.out" || fail 'another component'
  run 0 run --simulate 7 --stats --load "IMAGE=$examples/component.pbm" --show C \
    "$examples/component.l"
  cmp out "$examples/component-l.out" || fail 'another component when simulated'
  has err barriers
}

test_life() {
  run 0 run --cells 3 --load "ALIVE=$examples/glider.csv" --show ALIVE "$examples/life.l"
  cmp out "$examples/life-l.out" || fail 'the glider went astray'
}

test_mandelbrot_writes_a_picture() {
  run 0 run "$examples/mandelbrot.sml" 24 28 set.png
  is out "$(tail -n 1 "$examples/mandelbrot.out")"
  [[ $(od -An -tx1 -j 12 -N 12 set.png) == ' 49 48 44 52 00 00 00 18 00 00 00 18' ]] ||
    fail 'not a PNG of 24 by 24'
}

test_values_move_as_the_direction_says() {
  printf 'N := POSITION; S := N; E := N; W := N; shift N along north; shift S along south;
          shift E along east; shift W along west' >program.l
  run 0 run --grid 3x3 --show N --show S --show E --show W program.l
  is out 3,4,5 6,7,8 0,1,2 6,7,8 0,1,2 3,4,5 2,0,1 5,3,4 8,6,7 1,2,0 4,5,3 7,8,6
}

test_expressions_are_those_of_c() {
  shows 1x16 "P := POSITION; M := -2147483648 + P * 0; X :=
    P == 0 ? 2 + 3 * 4 << 1 : P == 1 ? 1 | 2 ^ 3 & 6 == 6 : P == 2 ? -7 / P : P == 3 ? -7 % P :
    P == 4 ? M / (3 - P) : P == 5 ? M % (4 - P) : P == 6 ? M - 1 : P == 7 ? 1 << P + 26 :
    P == 8 ? -P >> 1 : P == 9 ? 0x1F + 010 + 0b11 + 'a' + '\\n' : P == 10 ? 3 > 2 > 1 :
    P == 11 ? !P + ~P : P == 12 ? (1, 2) : P == 13 ? 10 - 3 - 2 : P == 14 ? 0 || 5 && P :
    65536 * 65536 + 0xFFFFFFFF" \
    28,3,-3,-1,-2147483648,0,2147483647,2,-4,149,0,-12,2,5,1,-1
}

test_only_an_active_element_that_needs_a_quotient_faults() {
  shows 1x3 'where POSITION do X := 6 / POSITION elsewhere X := POSITION && 1 / 0 end' 0,6,3
  printf 'X := POSITION - 5;\nwhere X > -3 do\n  Y := 1 +\n    7 %% X\nend\n' >program.l
  run 1 run --grid 2x4 --show X program.l
  is out
  is err 'program.l:4:7: error: division by zero at element 5 (row 1, column 1)' \
    '    4 |     7 % X' '      |       ^'
  printf 'X := POSITION;\nY := (X ? 1 / X : 0) +\n  1 / X' >program.l
  run 1 run --grid 2x4 program.l
  has err 'program.l:3:5: error: division by zero at element 0'
}

test_a_program_as_it_is_saved() {
  shows 1x2 $'\xEF\xBB\xBF/* caf\xC3\xA9 */\r\nX :=\xC2\xA01;\r\n;X := X + POSITION;\r\n\x1A' 1,2
  refuses $'X := 1;\rY := ;' '2:6: error: syntax error: expected an expression'
}

test_mistakes_are_named() {
  refuses 'X = 1' "1:3: error: L has no \`=\`"
  refuses 'X := --Y' "1:6: error: L has no \`--\`"
  refuses 'X := 7 // 2' "1:8: error: L has no \`//\`"
  refuses 'X := 4294967296' "1:6: error: \`4294967296\` does not fit in 32 bits"
  refuses 'X := 1.5' "1:6: error: \`1.5\` is not whole"
  refuses 'while X do break end' "1:12: error: \`break\` is not within a \`plural while\`"
  refuses $'where X do\nX := 1' \
    "2:7: error: syntax error: expected \`end\` for the \`where\` of line 1"
  refuses 'shift X along up' "1:15: error: syntax error: expected \`north\`"
  refuses 'X := 1 /* ' '1:8: error: this comment is never closed'
}

test_files_are_data() {
  local name='a "b"\ =(*c.csv'
  printf '1,-2\r\n3,4\r\n' >"$name"
  echo 'X := X * 2' >'my "own".l'
  run 0 run --load "X=$name" --show X --show Y 'my "own".l'
  is out 2,-4 6,8 0,0 0,0
  has err 'warning: --show names Y'
  run 1 run --grid 3x2 --load "X=$name" 'my "own".l'
  has err "$name"
  run 1 run --grid 2x2 --load X=missing.csv 'my "own".l'
  is err 'paraml: cannot read missing.csv: No such file or directory'
}

test_wrong_command_lines() {
  touch program.l program.sml
  run 2 run program.l
  has err 'needs --grid'
  for grid in 4 0x4 4x 65536x32768; do
    run 2 run --grid "$grid" program.l
    has err 'expected ROWSxCOLS'
  done
  run 2 run --grid 2x2 --load X program.l
  run 2 run --grid 2x2 --show 'X + 1' program.l
  run 2 run --grid 2x2 program.l --show X
  has err 'options stand before it'
  run 2 run --grid 2x2 program.sml
  run 1 run --max-heap 64M --grid 20000x20000 --show POSITION --load X=program.l program.l
  has err memory
}

run_tests
