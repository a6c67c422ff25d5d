"""Admits Episodes, oldest first, against a number of slots."""

import threading
from collections.abc import Sequence

from kubedrill.kube.api import EPISODE, Api
from kubedrill.model.base import KubeObject
from kubedrill.model.episode import EpisodeStatus, Phase


class Slots:
    def __init__(self, api: Api, count: int) -> None:
        self._api, self._count = api, count
        self._lock = threading.Lock()

    def admit(self, name: str) -> bool:
        """The phases in the cluster are the only ledger, so a restart loses no slot."""
        with self._lock:
            if name not in admissible(self._api.list(EPISODE), self._count):
                return False
            self._api.merge(EPISODE, f"{name}/status", {"status": {"phase": Phase.PROVISIONING.value}})
            return True


def admissible(episodes: Sequence[KubeObject], slots: int) -> list[str]:
    """The names of those that may start now."""
    queue: list[tuple[str, EpisodeStatus]] = []
    # Shops that are running. A kept one takes no slot, but can still harm or be harmed by one that runs alone.
    standing: list[EpisodeStatus] = []
    for episode in sorted(episodes, key=lambda e: (e["metadata"]["creationTimestamp"], e["metadata"]["name"])):
        status, deleted = (
            EpisodeStatus.model_validate(episode.get("status", {})),
            "deletionTimestamp" in episode["metadata"],
        )
        if status.phase is Phase.PENDING:
            # One that still lacks its Scenario has no namespaces yet, and does not hold up the queue.
            queue += [(episode["metadata"]["name"], status)] if status.namespaces and not deleted else []
        # Until it is gone, one that is being deleted has not yet undone its changes to the cluster.
        elif (
            status.namespaces
            and (not status.phase.is_final or episode["spec"].get("keep"))
            and (status.alone or not deleted)
        ):
            standing.append(status)

    shops = [status.namespaces for status in standing]
    admitted = []
    # One that takes over a shop goes first, since those behind it may be waiting for that shop to go.
    for name, status in sorted(queue, key=lambda entry: entry[1].namespaces not in shops):
        others = [other for other in standing if other.namespaces != status.namespaces]
        full = sum(not other.phase.is_final for other in standing) >= slots
        if full or any(status.alone or other.alone for other in others):
            break
        admitted.append(name)
        standing.append(status)
    return admitted
