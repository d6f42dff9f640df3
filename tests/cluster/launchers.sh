#!/usr/bin/env bash
# Runs on the head of the cluster that `run` has made, and nowhere else.
# shellcheck disable=SC2317 # run_tests calls the functions by their names.
# shellcheck source=../cli/harness.sh
source "$(dirname "$0")/../cli/harness.sh"
# shellcheck source=farm.sh
source "$(dirname "$0")/farm.sh"

[[ $0 == /run/cluster/* && $(uname -n) == head ]] || fail 'use ./dev test-cluster'

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_oob_tcp_if_include=net
export OMPI_MCA_plm_rsh_no_tree_spawn=1
hosts=(--hosts 'a:2,b:1,c:2')

# filter MACHINE RULE: for all that it receives from the network.
filter() {
  ip netns exec "$1" nft -f - <<TEXT || fail 'nftables refused the rule'
table inet test {
  chain in {
    type filter hook input priority 0; iifname "net" $2;
  }
}
TEXT
}

heal() {
  for machine in a b c; do
    ip netns exec "$machine" nft flush ruleset
  done
}

slurm_is_idle() {
  [[ $(sinfo -h -o '%t %D' 2>/dev/null) == 'idle 3' && -z $(squeue -h) ]]
}

nothing_left() {
  ! { pgrep -x paraml || pgrep -x 'srun|mpirun|ssh' || compgen -G '/tmp/paraml-*' ||
    compgen -G "$TMPDIR/paraml-*"; } >/dev/null
}

begin() {
  heal
  eventually slurm_is_idle
}

# partition_with LAUNCHER: c is cut off from all the others, in the midst of a farm.
partition_with() {
  begin
  start_farm 5 --launcher "$1" "${hosts[@]}" --timeout 3
  [[ $machines == 'a a b c c' ]] || fail "the cells are on $machines"
  [[ $(ip netns identify "${cells[2]}") == b ]] || fail 'cell 2 is not on b'
  filter c drop
  finish_farm
  has err 'cell 3 died (c has not answered for 3 s)' && has err 'cell 4 died'
  [[ $(grep -c died err) == 2 ]] || fail 'other cells were lost too'
  heal
  eventually nothing_left
}

test_partition_with_ssh() { partition_with ssh; }
test_partition_with_mpirun() { partition_with mpirun; }
test_partition_with_slurm() { partition_with slurm; }

test_partition_between_cells() {
  begin
  caller=nested start_farm 5 "${hosts[@]}" --timeout 3
  filter b 'ip saddr 10.9.0.2 drop'
  finish_farm
  grep -qxE 'paraml: cell 2 died \([ab] cannot reach [ab]\)' err || fail 'b should be given up'
  [[ $(grep -c died err) == 1 ]] || fail 'other cells were lost too'
}

test_short_outage_loses_nothing() {
  begin
  caller=nested start_farm 5 "${hosts[@]}"
  filter c drop && touch go && sleep 1 && heal
  finish_farm
  is err
}

test_reset_connections() {
  begin
  caller=nested start_farm 5 "${hosts[@]}"
  filter a 'ip saddr 10.9.0.3 meta l4proto tcp reject with tcp reset' && touch go && sleep 1 && heal
  finish_farm
}

test_killed_host() {
  for launcher in ssh mpirun slurm; do
    begin
    start_farm 5 --launcher "$launcher" "${hosts[@]}" --timeout 600
    kill -9 "$host"
    wait "$host" 2>/dev/null
    eventually nothing_left
  done
  eventually slurm_is_idle
}

test_stopped_host() {
  begin
  start_farm 5 "${hosts[@]}" --timeout 3
  kill -STOP "$host" && touch go && sleep 5 && kill -CONT "$host"
  finish_farm
  is err
}

test_wrong_key_is_refused_at_every_port() {
  begin
  start_farm 5 --launcher mpirun "${hosts[@]}"
  local words ports=() machine port
  read -ra words < <(grep -zoP '^PARAML_INVITATION=\K.*' "/proc/$(pgrep -P "$host")/environ")
  local key=${words[1]}
  if grep -lsFf <(echo "$key") /proc/[0-9]*/cmdline "/proc/${cells[0]}/environ" ||
    grep -rlsFf <(echo "$key") -D skip /tmp /var /dev/shm /run/cluster/{log,slurm,home}; then
    fail 'the key can be read there'
  fi
  ports_of() { "$@" -Hltnp | grep '"paraml"' | grep -oP ':\K\d+ ' | sort -u; }
  mapfile -t ports < <(ports_of ss | sed 's/$/10.9.0.1/'
    ports_of ip netns exec a ss | sed 's/$/10.9.0.2/')
  ((${#ports[@]} == 4)) || fail "expected two ports of the host and two cells: ${ports[*]}"
  for port in "${ports[@]}"; do
    echo "${words[0]} $(printf '%040d' 0) 0 ${words[3]} ${words[4]} $port" |
      ip netns exec b timeout 20 "$paraml" agent 2>refusal
    has refusal 'has refused the key'
  done
  finish_farm
  is err
}

test_failed_starts() {
  for launcher in ssh mpirun slurm; do
    begin
    run 1 run --launcher "$launcher" --hosts a:1,nowhere:1 "$farm"
    has err 'cannot start the cells on' && has err nowhere
    run 1 run --launcher "$launcher" --hosts b:1 --remote-program /absent "$farm"
    has err '/absent: not found' && has err 'cannot start the cells on b'
    eventually nothing_left
  done
}

test_folder_that_only_the_head_has() {
  mkdir -p /run/cluster/private/project && cd /run/cluster/private/project || exit
  echo data >data.txt
  cat >p.sml <<'ML'
val () = app (print o Int.toString) (Farm.map (fn n => n * n) [1, 2, 3])
val _ = Process.result (Process.on 1 Process.spawn (fn () => TextIO.openIn "data.txt"))
ML
  # Nor do the others have paraml at this path, but only on their PATH.
  cp "$paraml" . && ln -sf "$paraml" /usr/bin/paraml
  for launcher in ssh mpirun slurm; do
    begin
    paraml=./paraml run 1 run --launcher "$launcher" --hosts a:1,b:1 p.sml
    [[ $(<out) == 149 ]] || fail 'the farm should not need the folder'
    has err 'No such file or directory' && has err 'on cell 1 of b'
  done
}

test_ipv6_and_the_head_itself() {
  begin
  caller=nested start_farm 3 --hosts a:1,localhost:1,b:1 --interface fd09::/64
  ip netns exec a ss -Htnp | grep paraml | grep -qv fd09 && fail 'another network is in use'
  finish_farm
  caller=nested start_farm 3 --hosts a:1,localhost:1,b:1
  finish_farm
  is err
}

test_slurm_allocation() {
  begin
  touch go
  timeout 60 sbatch --wait --nodes=2 --ntasks=4 --output=out --error=err \
    --wrap "$paraml run $farm" >/dev/null || fail 'the job failed'
  await_farm 4 && is out 2646700
  [[ $machines == 'a a b b' ]] || fail "the cells were on $machines"
  timeout 60 salloc --quiet --nodes=3 --exclusive "$paraml" >out 2>err \
    <<<'Farm.map (fn n => n * Cell.count ()) [1, 2];'
  is out 'val it = [6, 12] : int list'
}

test_slurm_queue() {
  begin
  local blocker
  blocker=$(sbatch --parsable --nodes=3 --exclusive --output=/dev/null --wrap 'sleep 600')
  trap 'scancel "$blocker"' EXIT
  running() { [[ $(squeue -h -o %t) == R ]]; }
  enqueue() {
    eventually running
    "$paraml" run --launcher slurm --cells 5 --timeout 2 "$farm" >out 2>err &
    host=$!
    eventually grep -qs 'queued and waiting for resources' err
  }
  enqueue
  kill -9 "$host"
  wait "$host" 2>/dev/null
  rm err && enqueue
  sleep 3
  scancel "$blocker"
  await_farm 5
  finish_farm
}

for machine in a b c; do
  eventually ssh "$machine" true 2>/dev/null
done
# Slurm takes long to recover from a partition, so that comes last.
last=test_partition_with_slurm
chosen=${chosen:-$(compgen -A function test_ | grep -vx $last) $last}
run_tests
