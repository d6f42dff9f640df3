#!/usr/bin/env bash
# Farms whose cells are killed at moments that a seed chooses. Each must give the right answer, end,
# and leave nothing behind. Every fourth runs on a cluster of two machines, which are both this one.
#
#   [RUNS=N] [FIRST_SEED=N] kills.sh PARAML
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"

runs=${RUNS:-8}
first=${FIRST_SEED:-1}

write_program() {
  cat >p.sml <<'ML'
fun collatz (n, steps) =
  if n = 1 then steps else collatz (if n mod 2 = 0 then n div 2 else 3 * n + 1, steps + 1)
fun task n =
  (Channel.select [Channel.after (Time.fromMilliseconds 2, ignore)];
   List.tabulate (n mod 7 * 300, fn i => collatz (n + i + 1, 0)))
fun checksum lists = foldl (fn (n, sum) => (sum * 31 + n) mod 1000003) 0 (List.concat lists)
val inputs = List.tabulate (300, fn n => n)
val () = print (Int.toString (checksum (Farm.map task inputs)) ^ "\n")
ML
}

# The cells of this test, and of no other, have their sockets in its own TMPDIR.
own_cells() {
  pgrep -f -- "^paraml cell .*--sockets=$TMPDIR/"
}

has_begun() {
  own_cells >/dev/null || gone "$host"
}

# A farm gives up a task that three cells have died of, so a run has at most two deaths.
one_run() {
  local seed=$1 options victims
  RANDOM=$seed
  case $((seed % 4)) in
    0) options=(--interface lo --hosts "localhost:2,$(uname -n):2") ;;
    1) options=(--cells $((1 + RANDOM % 4)) --transport zmq) ;;
    *) options=(--cells $((1 + RANDOM % 4))) ;;
  esac
  "$paraml" run "${options[@]}" p.sml >out 2>err &
  host=$!
  trap 'kill -9 $host 2>/dev/null' EXIT
  until has_begun; do :; done
  for _ in 1 2; do
    sleep "0.$(printf %03d $((RANDOM % 3 == 0 ? 0 : RANDOM % 100)))"
    mapfile -t victims < <(own_cells)
    ((${#victims[@]} == 0)) || kill -9 "${victims[RANDOM % ${#victims[@]}]}" 2>/dev/null
  done
  eventually gone "$host"
  trap - EXIT
  wait "$host" || fail "exit status $?"
  is out "$answer"
  ! own_cells || fail 'those cells are orphans'
  no_sockets || fail 'the sockets were left behind'
}

test_farms_outlive_their_cells() {
  write_program
  sed 's/Farm.map/map/; s/Time.fromMilliseconds 2/Time.zeroTime/' p.sml >sequential.sml
  run 0 run sequential.sml
  local answer seed deaths=0
  answer=$(<out)
  for ((seed = first; seed < first + runs; seed++)); do
    (one_run "$seed") || { echo "That was seed $seed."; exit 1; }
    deaths=$((deaths + $(grep -c died err)))
  done
  echo "$runs runs gave the right answer, after $deaths deaths."
  ((deaths > 0))
}

run_tests
