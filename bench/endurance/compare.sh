#!/usr/bin/env bash
# The part of bench/run that checks long runs for growth, and times the discovery of faults.
# shellcheck disable=SC2154 # bench/run sets $paraml.

endure() {
  "$paraml" run --cells 2 endurance/work.sml "$@"
}

compare_endurance() {
  local name few many peak time
  for name in spawns messages; do
    few=$(endure "$name" 1000000)
    many=$(endure "$name" 10000000)
    report "$name: a peak of $few MB for a million, and $many MB for ten million" \
      'flat: at most 1.5 times' "$many <= 1.5 * $few"
  done
  for name in arrays strings; do
    peak=$(endure "$name" 10000)
    report "10 GB of $name to a slow receiver: a peak of $peak MB" 'under 300' "$peak < 300"
  done
  echo "one message of 2,500 MB: a peak of $(endure huge 2500) MB"
  time=$(endure deadlock 10000)
  report "a deadlock of 10,000 processes is raised in $time ms" 'under 1000' "$time < 1000"
  time=$(endure loss 1 2>/dev/null)
  report "a killed cell is lost in $time ms" 'under 1000' "$time < 1000"
}
