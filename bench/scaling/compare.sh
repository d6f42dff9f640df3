#!/usr/bin/env bash
# The part of bench/run that takes the same work from one cell up to one for each core.
# shellcheck disable=SC2154 # bench/run sets $scratch, $paraml and $runs.

compare_scaling() {
  local counts=() cells row run
  for ((cells = 1; cells <= $(nproc); cells *= 2)); do
    counts+=("$cells")
  done
  printf '%-24s' 'microseconds, on cells:'
  printf '%12d' "${counts[@]}"
  echo
  for row in farm:shm lock-step:shm sum:shm sum:zmq broadcast:shm broadcast:zmq; do
    printf '%-24s' "${row/:/, }"
    for cells in "${counts[@]}"; do
      for ((run = 0; run < runs; run++)); do
        "$paraml" run --cells "$cells" --transport "${row#*:}" scaling/work.sml "${row%:*}"
      done >"$scratch/$row-$cells.series"
      printf '%12.1f' "$(median "$row-$cells")"
    done
    echo
  done
}
