#!/usr/bin/env bash
# The part of bench/run that times every function of the parallel interface.
# shellcheck disable=SC2154 # bench/run sets $scratch and $paraml.

compare_interface() {
  "$paraml" run --cells 2 interface/calls.sml >"$scratch/script"
  "$paraml" --cells 2 <<<'use "interface/calls.sml";' | grep -E '(a cell|[0-9] +[0-9]+)$' >"$scratch/repl"
  printf '%58s%24s\n' 'in a script' 'in the REPL'
  paste -d '' "$scratch/script" <(cut -c 35- "$scratch/repl")
}
