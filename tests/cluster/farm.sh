# Sourced after the harness by the tests that cause faults in the midst of farm.sml.
# shellcheck shell=bash disable=SC2034,SC2154

farm=$(realpath "$(dirname "${BASH_SOURCE[0]}")/farm.sml")

# start_farm CELLS OPTION...: returns once so many cells are at work. Sets host, and for each cell
# its pid in cells and its machine in machines. The variable caller may be "nested".
start_farm() {
  rm -f busy-* cells go
  "$paraml" run "${@:2}" "$farm" ${caller:+"$caller"} >out 2>err &
  host=$!
  trap 'kill -9 $host 2>/dev/null' EXIT
  await_farm "$1"
}

await_farm() {
  local cell
  for ((cell = 0; cell < $1; cell++)); do
    eventually test -e "busy-$cell"
  done
  mapfile -t cells < <(cut -d ' ' -f 1 cells)
  machines=$(cut -d ' ' -f 2 cells | xargs)
  ((${#cells[@]} == $1)) || fail "there are ${#cells[@]} cells"
}

# Lets the farm go on, and expects the right answer and the end of all its cells.
finish_farm() {
  touch go
  eventually gone "$host"
  trap - EXIT
  wait "$host" || fail "exit status $?"
  is out 2646700
  eventually gone "${cells[@]}"
}

parent_of() {
  awk '/^PPid:/ { print $2 }' "/proc/$1/status"
}
