"""Collects garbage: expired Episodes, orphaned records and namespaces, and namespaces stuck in Terminating."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from kubedrill.kube.api import EPISODE, NAMESPACE
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.base import KubeObject
from kubedrill.model.episode import WEEK_S, EpisodeStatus, Namespaces
from kubedrill.model.objects import SHOP_KINDS
from kubedrill_operator import validating
from kubedrill_operator.installation import Installation

log = logging.getLogger(__name__)

_EVERY_S = 15
_STUCK_S = 60


def keep_sweeping(installation: Installation) -> None:
    while True:
        time.sleep(_EVERY_S)
        for sweep in (collect, _validate):
            with _logging_failure():
                sweep(installation)


@contextmanager
def _logging_failure() -> Iterator[None]:
    """Logs an error and goes on, since one stubborn object must not hold up the rest, and nothing restarts a sweep."""
    try:
        yield
    except Exception:
        log.exception("A step of the sweep failed")


def has_expired(episode: KubeObject, now: float) -> bool:
    """Returns whether the client of a held or finished Episode has been silent too long. Others end by themselves."""
    metadata, spec = episode["metadata"], episode["spec"]
    waits = bool(spec.get("hold")) or EpisodeStatus.model_validate(episode.get("status", {})).phase.is_final
    writes = [entry["time"] for entry in metadata.get("managedFields", []) if "time" in entry]
    silent_s = now - max(map(_seconds, [metadata["creationTimestamp"], *writes]))
    return waits and silent_s > int(spec.get("expiresAfterS", WEEK_S))


def _validate(installation: Installation) -> None:
    # kopf never retries an event handler, and calls none when only a dependency has changed.
    for kind in validating.KINDS.values():
        for obj in installation.api.list(kind):
            with _logging_failure():
                validating.report_on(installation.api, obj)


def collect(installation: Installation) -> None:
    api = installation.api
    # These are listed before the Episodes, so that a new Episode's are not mistaken for orphans.
    namespaces = [found["metadata"] for found in api.list(NAMESPACE) if Namespaces.has_made(found)]
    recorded = {folder.name for folder in installation.records.glob("*-*")}
    episodes = api.list(EPISODE)

    for episode in episodes:
        with _logging_failure():
            if "deletionTimestamp" not in episode["metadata"] and has_expired(episode, time.time()):
                log.info("The Episode %s has expired", episode["metadata"]["name"])
                api.delete(EPISODE, episode["metadata"]["name"])
    # An Episode leaves orphans if its finalizer is removed by force.
    uids = {episode["metadata"]["uid"] for episode in episodes}
    for uid in recorded - uids:
        with _logging_failure():
            installation.discard(uid)
    owned = {name for uid in uids for name in Namespaces.of(uid).all()}
    for namespace in namespaces:
        with _logging_failure():
            if "deletionTimestamp" not in namespace:
                if namespace["name"] not in owned:
                    api.delete(NAMESPACE, namespace["name"])
            elif time.time() > _seconds(namespace["deletionTimestamp"]) + _STUCK_S:
                _force_deletion(installation, namespace["name"])


def _force_deletion(installation: Installation, namespace: str) -> None:
    """Removes the finalizers and grace periods by which an agent could keep a namespace for ever."""
    Kubectl().within(namespace).run("delete", "pods", "--all", "--grace-period=1", "--wait=false")
    for kind in SHOP_KINDS.values():
        for metadata in (obj["metadata"] for obj in installation.api.list(kind, namespace)):
            if metadata.get("finalizers"):
                installation.api.merge(kind, metadata["name"], {"metadata": {"finalizers": None}}, namespace)


def _seconds(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()
