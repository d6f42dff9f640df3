#!/usr/bin/env bash
# The part of bench/run that measures Forall: heat beside C and MPI, by whole processes; scans and a
# gather beside C and NumPy, by the times that they print; and then every operation.
# shellcheck disable=SC2154 # bench/run sets $scratch, $paraml and $runs.

# heat SERIES COMMAND...: every sum must agree with the first to ten digits.
heat() {
  measure "$1" none "${@:2}"
  heat_sum=${heat_sum:-$(tail -n 1 "$scratch/out")}
  if (($(calculate "($(tail -n 1 "$scratch/out") / $heat_sum - 1) ^ 2 > 1e-20"))); then
    echo "FAILED: the sum is $heat_sum, and not $(tail -n 1 "$scratch/out"): ${*:2}" >&2
    exit 1
  fi
}

# beside TEXT OURS PEER UNIT MOST: ours is to take at most so many times as long as the peer.
beside() {
  local times
  times=$(calculate "$(median "$2") / $(median "$2-$3")")
  report "$(printf '%-32s %8.3f %s   %-5s %8.3f %s   %.2f times as long' "$1" "$(median "$2")" \
    "$4" "$3" "$(median "$2-$3")" "$4" "$times")" "at most $5" "$times <= $5"
}

# compare_heat SIZE STEPS
compare_heat() {
  local run heat_sum=
  for ((run = 0; run < runs; run++)); do
    heat "one-$1-C" "$scratch/heat" "$@"
    heat "one-$1" "$paraml" run --cells 1 ../examples/heat.sml "$@"
    heat "two-$1-MPI" mpirun --allow-run-as-root --oversubscribe --mca btl self,vader \
      --mca oob_tcp_if_include lo -np 2 "$scratch/heat-mpi" "$@"
    heat "two-$1" "$paraml" run --cells 2 ../examples/heat.sml "$@"
  done
  beside "heat $*, one cell" "one-$1" C s 1
  beside "heat $*, two cells" "two-$1" MPI s 1
}

# compare_work NAME N TIMES
compare_work() {
  local run series=$1-$2
  for ((run = 0; run < runs; run++)); do
    "$scratch/work" "$@" >>"$scratch/$series-C.series"
    "$paraml" run --cells 1 forall/work.sml "$@" >>"$scratch/$series.series"
    /usr/bin/python3 forall/work.py "$@" >>"$scratch/$series-NumPy.series"
  done
  if (($(cut -d ' ' -f 2 "$scratch/$series"{,-C,-NumPy}.series | sort -u | wc -l) != 1)); then
    echo "FAILED: the checksums of $* differ" >&2
    exit 1
  fi
  beside "$1 of $2" "$series" C ns 1.25
  beside "$1 of $2" "$series" NumPy ns 1
}

compare_forall() {
  local name flags=(-O3 -march=native -Wall -Wextra -Werror)
  gcc "${flags[@]}" forall/heat.c -o "$scratch/heat"
  mpicc "${flags[@]}" -DMPI forall/heat.c -o "$scratch/heat-mpi"
  gcc "${flags[@]}" forall/work.c -o "$scratch/work"

  compare_heat 2000 500
  compare_heat 300 20000
  for name in scan-int scan-real scan-masked scan-segments gather; do
    compare_work "$name" 10000000 5
    compare_work "$name" 200000 1000
  done

  printf '%-24s%20s%20s\n' '' 'one cell' 'two cells'
  printf '%-24s%10s%10s%10s%10s\n' '' '1,024: us' '4M: ns' '1,024: us' '4M: ns'
  "$paraml" run --cells 1 forall/operations.sml >"$scratch/one"
  "$paraml" run --cells 2 forall/operations.sml | cut -c 25- >"$scratch/two"
  paste -d '' "$scratch/one" "$scratch/two"
}
