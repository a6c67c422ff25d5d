"""Measures the whole machine's busy time, and splits it by component.

The split is read from the kernel's cgroup counters, which include the processes that are too short-lived to sample.
It needs Linux, and an engine that runs on this machine.
"""

import glob
import re
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from kubedrill.engine import cgroups
from kubedrill.errors import KubedrillError

OTHER_PODS = "Other containers, and their starts and ends"
_KUBELET = "kubelet"
_RUNTIME = "containerd, runc and the network plug-in"
_HOST = "The command, Docker and the kernel"
# A container belongs to the first component whose pattern is in the command line of its oldest process.
_COMPONENTS = {
    "The shop's services and jobs": r"python -m shop",
    "The shop's datastores": r"postgres|pgbouncer|valkey-server",
    "Prometheus, Alertmanager and Jaeger": r"^prometheus|jaeger|all-in-one",
    "Collector, customers and gateway": r"observers\.(collector|customers|gateway)",
    "The operator, with its kubectl": r"kubedrill_operator",
    "API server": r"^kube-apiserver",
    "etcd": r"^etcd",
    "Controllers, scheduler, proxy and DNS": r"kube-(controller-manager|scheduler|proxy)|coredns",
}
_ALL_COMPONENTS = (*_COMPONENTS, OTHER_PODS, _KUBELET, _RUNTIME, _HOST)

_CONTAINER_ID = re.compile(r"[0-9a-f]{64}")
_INTERVAL_S = 0.5


def component_of(command_line: str) -> str:
    return next((name for name, pattern in _COMPONENTS.items() if re.search(pattern, command_line)), OTHER_PODS)


@contextmanager
def metering() -> Iterator[dict[str, float]]:
    """Yields a dictionary that holds each component's CPU seconds once the block has ended. The cluster must be up."""
    used: dict[str, float] = {}
    stop = threading.Event()
    with ThreadPoolExecutor() as threads:
        measured = threads.submit(_measure, _Node(), stop)
        try:
            yield used
        finally:
            stop.set()
    used.update(measured.result())


def _measure(node: "_Node", stop: threading.Event) -> dict[str, float]:
    before = node.totals()
    while not stop.wait(_INTERVAL_S):
        node.read_containers()
    return {name: used_s - before[name] for name, used_s in node.totals().items()}


class _Node:
    def __init__(self) -> None:
        root = Path("/sys/fs/cgroup") / ("" if cgroups.is_unified() else "cpuacct")
        found = [path for path in root.glob("**/*kubepods*") if "kubepods" not in str(path.parent)]
        kubelets = [process for process in psutil.process_iter(["name"]) if process.info["name"] == "kubelet"]
        if len(found) != 1 or len(kubelets) != 1:
            raise KubedrillError(f"exactly one Kubernetes node must run on this machine, and {len(kubelets)} do")
        self._pods, self._kubelet = found[0], kubelets[0]
        self._whole = next(path for path in self._pods.parents if _CONTAINER_ID.search(path.name))
        # A container's cgroup goes with it, so its last reading is kept.
        self._used_s: dict[Path, float] = {}
        self._components: dict[Path, str] = {}

    def read_containers(self) -> None:
        # Unlike Path.glob, this one passes over a folder that goes while it is read.
        for group in map(Path, glob.glob(f"{self._pods}/*/*/*/")):  # noqa: PTH207
            with suppress(OSError, psutil.Error):
                self._used_s[group] = _used_s(group)
                if group not in self._components and (pids := (group / "cgroup.procs").read_text().split()):
                    oldest = min(map(psutil.Process, map(int, pids)), key=psutil.Process.create_time)
                    if (line := " ".join(oldest.cmdline())) and "runc init" not in line:
                        self._components[group] = component_of(line)

    def totals(self) -> dict[str, float]:
        """Returns the CPU seconds so far. Each figure that cannot be read is what the others leave of its parent's."""
        self.read_containers()
        totals = dict.fromkeys(_ALL_COMPONENTS, 0.0)
        for group, used_s in self._used_s.items():
            totals[self._components.get(group, OTHER_PODS)] += used_s
        totals[OTHER_PODS] += _used_s(self._pods) - sum(totals.values())
        totals[_KUBELET] = sum(self._kubelet.cpu_times()[:4])
        totals[_RUNTIME] = _used_s(self._whole) - sum(totals.values())
        machine = psutil.cpu_times()
        busy_s = machine.user + machine.nice + machine.system + machine.irq + machine.softirq
        # The meter's own work is left out.
        totals[_HOST] = busy_s - time.thread_time() - sum(totals.values())
        return totals


def _used_s(group: Path) -> float:
    if cgroups.is_unified():
        return int((group / "cpu.stat").read_text().split()[1]) / 1e6
    return int((group / "cpuacct.usage").read_text()) / 1e9
