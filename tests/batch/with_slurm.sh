#!/usr/bin/env bash
# Runs a command beside a one-node Slurm cluster of its own, which listens on loopback only.
# Exits with 77, and says why, where none can be started.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

skip() {
    echo "$1" >&2
    exit 77
}

if [ $$ -ne 1 ]; then
    [ "$(id -u)" -eq 0 ] || skip "starting Slurm needs root"
    for program in munged slurmctld slurmd sbatch; do
        command -v $program >/dev/null || skip "$program is missing: run installer/dependencies.sh tests"
    done
    # The daemons bind to the address of the host's name, which is localhost in there. They all end with the namespace.
    isolated=(unshare --uts --pid --fork --kill-child --mount-proc)
    "${isolated[@]}" true 2>/dev/null || skip "this machine allows no namespaces to keep Slurm in"
    state=$(mktemp -d /tmp/reticle-slurm.XXXXXX)
    trap 'rm -rf "$state"' EXIT
    "${isolated[@]}" bash "$0" "$state" "$@"
    exit
fi

state=$1
shift
hostname localhost
chmod 755 "$state"
mkdir "$state/controller" "$state/node"
port=$((20000 + RANDOM % 6000 * 2))

export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
SlurmUser=root
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/pgid
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
ReturnToService=2
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 Gres=gpu:2 State=UNKNOWN
PartitionName=short Nodes=localhost Default=YES State=UP
PartitionName=imaging Nodes=localhost State=UP
END
# Slurm hands out GPUs by their device files, and any will do for that.
printf 'Name=gpu File=/dev/null\nName=gpu File=/dev/zero\n' >"$state/gres.conf"
# The plug-in for version 2 wants systemd, even when no cgroup is used.
echo "CgroupPlugin=cgroup/v1" >"$state/cgroup.conf"

await() {
    for _ in $(seq 300); do
        "$@" && return
        sleep 0.1
    done
    tail -n 5 "$state"/*.log >&2
    skip "Slurm did not start on this machine"
}
is_idle() { [ "$(sinfo --noheader --partition short --format %t 2>/dev/null)" = idle ]; }

(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
munged --foreground --key-file "$state/munge.key" --socket "$state/munge.socket" --pid-file "$state/munged.pid" \
    --seed-file "$state/munge.seed" >"$state/munged.log" 2>&1 &
await test -S "$state/munge.socket"
slurmctld -D >"$state/slurmctld.log" 2>&1 &
await grep -q "Running as primary" "$state/slurmctld.log"
slurmd -D -N localhost >"$state/slurmd.log" 2>&1 &
await is_idle

"$@"
