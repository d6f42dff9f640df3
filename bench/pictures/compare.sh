#!/usr/bin/env bash
# The part of bench/run that measures the debugger's pictures, in Chromium.
# shellcheck disable=SC2154 # bench/run sets $paraml.

# redraw WHAT EXPRESSION FILE OPTION...
redraw() {
  local taken
  taken=$(node pictures/redraw.js "$paraml" "$2" "${@:4}" "$PWD/pictures/$3")
  report "$(printf '%-22s %-22s %4d ms' "$1" "$2" "$taken")" 'at most 200 ms' "$taken <= 200"
}

compare_pictures() {
  redraw 'a distributed array' heat grid.sml --cells 2
  redraw 'a predicate over two' 'heat > cold' grid.sml --cells 2
  redraw 'a folded array' line grid.sml --cells 2
  redraw 'a predicate in L' 'ACTIF && (A == B + 1)' grid.l --grid 1000x1000
}
