# Sourced by each test script, whose arguments are the paraml to test, and the tests to run if not
# all. A script defines functions named test_*, and ends with run_tests. Each runs in an empty
# folder, with its own TMPDIR.
# shellcheck shell=bash
set -uo pipefail

paraml=$(realpath "$1")
chosen=${*:2}

fail() {
  echo "$*"
  for file in out err; do
    [[ -s $file ]] && { echo "--- $file"; head -n 20 "$file"; }
  done
  exit 1
}

# run STATUS ARG...: runs paraml into the files out and err.
run() {
  local status=0
  timeout -k 2 60 "$paraml" "${@:2}" >out 2>err || status=$?
  ((status == $1)) || fail "exit status $status, expected $1: paraml ${*:2}"
}

# is FILE LINE...
is() {
  local file=$1
  shift
  cmp -s "$file" <((($# == 0)) || printf '%s\n' "$@") || fail "$file should be: $*"
}

has() {
  grep -qF -- "$2" "$1" || fail "$1 lacks: $2"
}

# eventually COMMAND...: waits up to 20 s for it to succeed.
eventually() {
  for _ in {1..400}; do
    "$@" && return
    sleep 0.05
  done
  fail "never true: $*"
}

# gone PID...: each has exited, whether or not it has been waited for.
gone() {
  for pid in "$@"; do
    [[ $(cut -d ' ' -f 3 "/proc/$pid/stat" 2>/dev/null) == ?(Z) ]] || return 1
  done
}

no_sockets() {
  [[ -z $(ls -A "$TMPDIR") ]]
}

run_tests() {
  local failed=0 name folder
  for name in ${chosen:-$(compgen -A function test_)}; do
    folder=$(mktemp -d)
    mkdir "$folder/tmp"
    if ! (cd "$folder" && TMPDIR=$folder/tmp "$name") </dev/null; then
      echo "FAIL $name"
      failed=1
    fi
    rm -rf "$folder"
  done
  exit $failed
}
