#!/usr/bin/env bash
# The part of bench/run that measures what the debugger costs: a program run to its end under it,
# beside the same code on the same engine with no marks and no debugger.
# shellcheck disable=SC2154 # bench/run sets $scratch, $paraml and $runs.

# run_debugged ARG...: asks the debugger's server to run the program, and prints its first line.
run_debugged() (
  coproc debugger { exec "$paraml" debug "$@" 2>&1; }
  trap 'kill $!' EXIT
  local question='{"ask": "resume", "motion": "run", "process": ""}' line
  read -r line <&"${debugger[0]}"
  [[ $line =~ http://(127.0.0.1):([0-9]+)(/.*) ]]
  local address=${BASH_REMATCH[1]} port=${BASH_REMATCH[2]} path=${BASH_REMATCH[3]}
  read -r line <&"${debugger[0]}"
  exec 3<>"/dev/tcp/$address/$port"
  printf 'POST %sask HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n%s' \
    "$path" "$address:$port" "${#question}" "$question" >&3
  read -r line <&"${debugger[0]}"
  echo "$line"
)

compare_marks() {
  local work run ratio words
  for work in calls tail-calls loops trees reals exceptions messages processes; do
    words=(--cells 1 marks/work.sml "$work")
    for ((run = 0; run < runs; run++)); do
      run_debugged "${words[@]}" >>"$scratch/$work-marked.series"
      "$paraml" run --engine interp --disable-pass program "${words[@]}" \
        >>"$scratch/$work-plain.series" </dev/null
    done
    ratio=$(calculate "$(median "$work-marked") / $(median "$work-plain")")
    report "$(printf '%-11s debugged %7.0f ms   without marks %7.0f ms   ratio %5.2f' "$work" \
      "$(median "$work-marked")" "$(median "$work-plain")" "$ratio")" "at most 1.1" "$ratio <= 1.1"
  done
}
