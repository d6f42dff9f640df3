#!/usr/bin/env bash
# Clusters whose machines are all this one, reached through loopback and a stand-in for ssh.
# tests/cluster/ has the tests with real launchers and networks.
# shellcheck source=harness.sh
source "$(dirname "$0")/harness.sh"
# shellcheck source=../cluster/farm.sh
source "$(dirname "$0")/../cluster/farm.sh"

cluster=(--interface lo --hosts)

# As ssh does, it gives its last words to a shell, in another folder. It keeps what it is sent.
stand_in() {
  mkdir bin
  cat >bin/ssh <<'SH'
#!/bin/bash
while [[ $1 != -- ]]; do shift; done
if [[ $2 == down ]]; then
  echo "ssh: connect to host down port 22: No route to host" >&2
  exit 255
fi
tee "sent-to-$2" | (cd / && sh -c "${*:3}")
SH
  chmod +x bin/ssh
  PATH=$PWD/bin:$PATH
}

places() {
  cat >places.sml <<'ML'
val () = print (concat (List.tabulate (Cell.count (), #machine o Cell.describe)) ^ "\n")
ML
}

test_cells_are_divided_among_machines() {
  stand_in && places
  run 0 run "${cluster[@]}" a:2,me@b:1 places.sml && is out aab && is err
  run 0 run "${cluster[@]}" a:2,b:4 --cells 3 places.sml && is out abb
  run 0 run "${cluster[@]}" a:1,b:1,c:1 --cells 1 places.sml && is out a
  printf '\xEF\xBB\xBFa slots=2 # head\r\n\r\nb\r\nb' >hosts
  run 0 run --interface lo --hostfile hosts places.sml && is out aabb
  no_sockets || fail 'the sockets were left behind'
}

test_repl() {
  stand_in
  run 0 "${cluster[@]}" a:1,b:1 <<'ML'
val offset = 10;
Farm.map (fn n => n + offset) [1, 2, 3];
#machine (Cell.describe 1);
ML
  has out '[11, 12, 13]' && has out '"b"'
}

test_all_cells_talk_and_large_values_cross() {
  stand_in
  cat >p.sml <<'ML'
fun ask cell f = Process.result (Process.on cell Process.spawn f)
fun echo to () =
  let val text = CharVector.tabulate (5000000, fn i => chr (i mod 251))
  in ask to (fn () => text ^ "!") = text ^ "!" end
val pairs = List.tabulate (16, fn n => (n div 4, n mod 4))
val () = print (Bool.toString (List.all (fn (from, to) => ask from (echo to)) pairs) ^ "\n")
ML
  run 0 run "${cluster[@]}" a:2,b:2 p.sml && is out true
}

test_errors_and_output_of_other_machines() {
  stand_in
  cat >p.sml <<'ML'
fun ask cell f = Process.result (Process.on cell Process.spawn f)
val _ = ask 1 (fn () => OS.Process.system "echo plain; echo remark >&2; env > environment")
val _ = ask 1 (fn () => TextIO.openIn "absent.txt")
ML
  run 1 run "${cluster[@]}" a:1,b:1 p.sml
  is out plain && has err remark && has err absent.txt && has err 'on cell 1 of b'
  ! grep -q PARAML_INVITATION environment || fail 'the invitation was passed on'
}

test_failed_starts() {
  stand_in && places
  run 1 run "${cluster[@]}" a:1,down places.sml
  is err 'down: ssh: connect to host down port 22: No route to host' \
    'paraml: cannot start the cells on down: ssh ended with exit status 255'
  run 1 run "${cluster[@]}" a --remote-program /absent/paraml places.sml
  has err '/absent/paraml: not found' && has err 'cannot start the cells on a'
  PATH=/absent "$paraml" run "${cluster[@]}" a places.sml 2>err
  has err 'cannot run ssh: No such file'
  run 1 run --hosts a --interface absent0 places.sml && has err 'has no address on absent0'
  eventually no_sockets
}

test_different_build_is_refused() {
  stand_in && places
  objcopy --remove-section .note.gnu.build-id "$paraml" other 2>/dev/null
  run 1 run "${cluster[@]}" a --remote-program "$PWD/other" places.sml
  has err 'has a different build' && has err 'cannot start the cells on a'
}

test_names_and_paths_are_never_shell_text() {
  stand_in && places
  # shellcheck disable=SC2016
  local odd=$PWD/'it'\''s $(touch here) `x`; "\y" '
  ln -s "$paraml" "$odd"
  run 0 run "${cluster[@]}" a:1,localhost:1 --remote-program "$odd" places.sml && is out alocalhost
  # shellcheck disable=SC2016
  for name in -oProxyCommand=x '-l@a' 'a;b' 'a b' '$(x)' 'a@-b' "a'"; do
    run 2 run --hosts="$name" --dry-run places.sml && has err '--hosts: expected'
  done
}

test_keys_are_fresh_private_and_needed() {
  stand_in
  start_farm 1 "${cluster[@]}" a:1
  local invitation key other
  invitation=$(tail -n 1 sent-to-a)
  key=$(cut -d ' ' -f 2 <<<"$invitation")
  for pid in "$host" "${cells[0]}" "$(parent_of "${cells[0]}")"; do
    ! grep -qF -- "$key" "/proc/$pid"/{cmdline,environ} || fail 'the key can be seen'
  done
  other=$(printf '%040d' 0)
  timeout 60 "$paraml" agent <<<"${invitation/"$key"/$other}" 2>refusal
  has refusal 'the host has refused the key'
  finish_farm
  run 0 run "${cluster[@]}" a:1 "$farm"
  ! grep -qF -- "$key" sent-to-a || fail 'a key was used again'
}

test_dead_and_frozen_cells_are_replaced() {
  stand_in
  start_farm 3 "${cluster[@]}" a:2,b:1 --timeout 1
  local agent
  agent=$(parent_of "${cells[2]}")
  kill -9 "${cells[0]}" && kill -STOP "${cells[2]}"
  eventually grep -qF 'cell 2 died (frozen for 1 s, on b)' err
  has err 'cell 0 died (signal 9: Killed, on a)'
  eventually pgrep -P "$agent" >/dev/null
  finish_farm
}

test_dead_and_frozen_machines_are_lost() {
  stand_in
  start_farm 4 "${cluster[@]}" a:1,b:2,c:1 --timeout 1
  frozen=$(parent_of "${cells[3]}")
  trap 'kill -9 $host; kill -CONT $frozen' EXIT
  kill -9 "$(parent_of "${cells[1]}")" && kill -STOP "$frozen"
  eventually grep -qF 'cell 3 died (c has not answered for 1 s)' err
  kill -CONT "$frozen"
  has err 'cell 1 died (the connection to b has closed)' && has err 'cell 2 died'
  finish_farm
  eventually no_sockets
}

test_stopped_host_loses_no_machine() {
  stand_in
  start_farm 2 "${cluster[@]}" a:1,b:1 --timeout 1
  kill -STOP "$host" && touch go && sleep 3 && kill -CONT "$host"
  finish_farm
  is err
}

test_machines_follow_a_killed_host() {
  stand_in
  start_farm 3 "${cluster[@]}" a:2,b:1 --timeout 600
  local agents=("$(parent_of "${cells[0]}")" "$(parent_of "${cells[2]}")")
  kill -9 "$host"
  wait "$host" 2>/dev/null
  eventually gone "${cells[@]}" "${agents[@]}"
  eventually no_sockets
}

test_dry_run() {
  run 0 --hosts 'me@a,n[1-2]' --launcher-option=-p --launcher-option 2222 --dry-run
  [[ $(grep -c '^ssh -p 2222 ' out) == 3 ]] || fail 'there should be three commands'
  has out ' -- me@a ' && has out ' -- n2 '
  run 0 --launcher mpirun --hosts a,b --dry-run && has out '--host b -x PARAML_INVITATION '
  run 0 --launcher slurm --cells 64 --dry-run && has out '--ntasks=64 '
}

test_slurm_allocation_is_found() {
  export SLURM_JOB_ID=7 SLURM_JOB_NUM_NODES=3 SLURMD_NODENAME=n1 SLURM_CPUS_ON_NODE=1
  run 0 --dry-run && has out 'srun ' && has out '--nodes=3 --ntasks=3 --ntasks-per-node=1'
  run 0 --launcher local --dry-run && has out 'Nothing is launched'
  SLURM_STEP_NUM_TASKS=3 run 0 --dry-run && has out 'Nothing is launched'
  SLURM_JOB_NUM_NODES=1 run 0 <<<'Cell.count ();' && is out 'val it = 1 : int'
}

run_tests
