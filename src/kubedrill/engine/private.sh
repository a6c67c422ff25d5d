#!/bin/bash
# Runs the private engine. Usage: private.sh DIRECTORY CGROUP...
# Its network namespace holds a loopback interface and the engine's own bridges, so no packet can leave.
# Its mounts and processes are in namespaces too, and all of them end with its first process.
set -euo pipefail

case $1 in
  --inside)
    directory=$2
    ;;
  --enter)
    # Only this process joins the cgroups. Under v2 they must be left empty, and unshare would stay in them.
    for cgroup in "${@:3}"; do
      echo 0 > "$cgroup/cgroup.procs"
    done
    exec unshare --cgroup bash "$0" --inside "$2"
    ;;
  *)
    echo $$ > "$1/pid"
    exec unshare --net --mount --ipc --pid --fork --kill-child --mount-proc bash "$0" --enter "$@"
    ;;
esac

ip link set lo up
mount -t tmpfs -o mode=755 tmpfs /run
for shared in fs kernel vm; do
  mount --bind -o ro "/proc/sys/$shared" "/proc/sys/$shared"
done

# Mounted afresh, /sys shows this namespace's interfaces, and each hierarchy starts at the engine's cgroup.
filesystem=$(stat --file-system --format=%T /sys/fs/cgroup)
umount --lazy /sys
mount -t sysfs sysfs /sys
if [ "$filesystem" = cgroup2fs ]; then
  mount -t cgroup2 cgroup2 /sys/fs/cgroup
  mkdir /sys/fs/cgroup/engine
  echo 0 > /sys/fs/cgroup/engine/cgroup.procs
  sed -E 's/[^ ]+/+&/g' /sys/fs/cgroup/cgroup.controllers > /sys/fs/cgroup/cgroup.subtree_control
else
  mount -t tmpfs -o mode=755 tmpfs /sys/fs/cgroup
  while IFS=: read -r _ controllers _; do
    case $controllers in
      "") continue ;;
      name=*) options=none,$controllers ;;
      *) options=$controllers ;;
    esac
    mkdir "/sys/fs/cgroup/${controllers#name=}"
    mount -t cgroup -o "$options" cgroup "/sys/fs/cgroup/${controllers#name=}"
  done < /proc/self/cgroup
fi
mount --make-rshared /

# An empty configuration keeps the host's daemon.json out.
echo '{}' > /run/daemon.json
exec docker-init -- dockerd --config-file=/run/daemon.json --data-root="$directory/data" \
  --host=unix:///run/docker.sock --group=0 --exec-opt=native.cgroupdriver=cgroupfs \
  --dns=127.0.0.1 --dns-search=. --shutdown-timeout=2
