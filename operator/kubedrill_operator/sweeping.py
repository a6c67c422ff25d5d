"""Clears away what nobody will come back for."""

import logging
import time
from datetime import datetime

from kubedrill.kube.api import EPISODE, FAULT, NAMESPACE
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.base import KubeObject
from kubedrill.model.episode import WEEK_S, EpisodeStatus, Namespaces
from kubedrill.model.objects import SHOP_KINDS
from kubedrill_operator import faults
from kubedrill_operator.installation import Installation

log = logging.getLogger(__name__)

_EVERY_S = 15
_STUCK_S = 60


def keep_sweeping(testbed: Installation) -> None:
    while True:
        time.sleep(_EVERY_S)
        try:
            _sweep(testbed)
            # kopf never retries the handler that does this first.
            for fault in testbed.api.list(FAULT):
                faults.report(testbed.api, fault)
        except Exception:
            # Nothing would start this thread again.
            log.exception("A sweep failed")


def has_expired(episode: KubeObject, now: float) -> bool:
    """Only while it waits for its client. In any other state it ends by itself."""
    metadata, spec = episode["metadata"], episode["spec"]
    waits = bool(spec.get("hold")) or EpisodeStatus.model_validate(episode.get("status", {})).phase.is_final
    writes = [entry["time"] for entry in metadata.get("managedFields", []) if "time" in entry]
    silent_s = now - max(map(_seconds, [metadata["creationTimestamp"], *writes]))
    return waits and silent_s > int(spec.get("expiresAfterS", WEEK_S))


def _sweep(testbed: Installation) -> None:
    api = testbed.api
    # Listed before the Episodes, so that nothing of a new one is taken for an orphan's.
    namespaces = [found["metadata"] for found in api.list(NAMESPACE) if Namespaces.has_made(found)]
    recorded = {folder.name for folder in testbed.records.glob("*-*")}
    episodes = api.list(EPISODE)

    for episode in episodes:
        if "deletionTimestamp" not in episode["metadata"] and has_expired(episode, time.time()):
            log.info("The Episode %s has expired", episode["metadata"]["name"])
            api.delete(EPISODE, episode["metadata"]["name"])
    # An Episode leaves orphans if its finalizer is taken off by force.
    uids = {episode["metadata"]["uid"] for episode in episodes}
    for uid in recorded - uids:
        testbed.discard(uid)
    owned = {name for uid in uids for name in Namespaces.of(uid).all()}
    for namespace in namespaces:
        if "deletionTimestamp" not in namespace:
            if namespace["name"] not in owned:
                api.delete(NAMESPACE, namespace["name"])
        elif time.time() > _seconds(namespace["deletionTimestamp"]) + _STUCK_S:
            _unstick(testbed, namespace["name"])


def _unstick(testbed: Installation, namespace: str) -> None:
    """An agent's finalizer or long grace period would keep the namespace for ever."""
    Kubectl().within(namespace).run("delete", "pods", "--all", "--grace-period=1", "--wait=false")
    for kind in SHOP_KINDS.values():
        for metadata in (obj["metadata"] for obj in testbed.api.list(kind, namespace)):
            if metadata.get("finalizers"):
                testbed.api.merge(kind, metadata["name"], {"metadata": {"finalizers": None}}, namespace)


def _seconds(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()
