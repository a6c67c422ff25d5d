"""Tells the cluster about our resources in Kubernetes's own ways: by conditions, and by events."""

import logging
import time
from datetime import UTC, datetime

from kubedrill.kube.api import Api, ApiError
from kubedrill.model.base import KubeObject
from kubedrill.model.objects import EVENT
from kubedrill.model.statuses import StatusCondition

log = logging.getLogger(__name__)

_MAX_MESSAGE_CHARS = 1000


def stamp(at: float | None = None) -> str:
    return f"{datetime.fromtimestamp(at or time.time(), UTC):%Y-%m-%dT%H:%M:%SZ}"


def condition(obj: KubeObject, type_: str, *, holds: bool, reason: str, message: str = "") -> StatusCondition:
    return StatusCondition(
        type=type_,
        status="True" if holds else "False",
        reason=reason,
        message=message[:_MAX_MESSAGE_CHARS],
        last_transition_time=stamp(),
        observed_generation=obj["metadata"]["generation"],
    )


def post_event(api: Api, obj: KubeObject, reason: str, message: str, *, is_warning: bool = False) -> None:
    """An event about a cluster-scoped object goes to the namespace default, which no agent can read."""
    named = {key: obj["metadata"][key] for key in ("name", "uid")}
    event = {
        "metadata": {"generateName": f"{named['name'][:200]}."},
        "involvedObject": {"apiVersion": obj["apiVersion"], "kind": obj["kind"], **named},
        "type": "Warning" if is_warning else "Normal",
        "reason": reason,
        "message": message[:_MAX_MESSAGE_CHARS],
        "source": {"component": "kubedrill-operator"},
        "firstTimestamp": stamp(),
        "lastTimestamp": stamp(),
        "count": 1,
    }
    try:
        api.create(EVENT, event, "default")
    except ApiError as error:
        # Events are a courtesy, and the status says the same.
        log.warning("An event was not posted: %s", error)
