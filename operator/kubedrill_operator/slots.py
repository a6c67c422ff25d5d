"""Admits Episodes, oldest first, against a number of slots."""

import threading

from kubedrill.kube.api import EPISODE, Api
from kubedrill.model.episode import Phase


class Slots:
    def __init__(self, api: Api, count: int) -> None:
        self._api, self._count = api, count
        self._lock = threading.Lock()

    def admit(self, name: str) -> bool:
        """The phases in the cluster are the only ledger, so a restart loses no slot."""
        with self._lock:
            episodes = [e for e in self._api.list(EPISODE) if "deletionTimestamp" not in e["metadata"]]
            episodes.sort(key=lambda e: (e["metadata"]["creationTimestamp"], e["metadata"]["name"]))
            statuses = {e["metadata"]["name"]: e.get("status", {}) for e in episodes}
            phases = {name: Phase(status.get("phase", Phase.PENDING)) for name, status in statuses.items()}
            busy = sum(phase is not Phase.PENDING and not phase.is_final for phase in phases.values())
            # One that still lacks its Scenario has no namespaces yet, and does not hold up the queue.
            queue = [
                name for name, phase in phases.items() if phase is Phase.PENDING and "namespaces" in statuses[name]
            ]
            if name not in queue[: max(0, self._count - busy)]:
                return False
            self._api.merge(EPISODE, f"{name}/status", {"status": {"phase": Phase.PROVISIONING.value}})
            return True
