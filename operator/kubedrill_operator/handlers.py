"""Registers the operator's handlers with kopf.

They watch only our own resources, because kopf annotates every object that it handles and the agent would see that.
"""

import logging
import os
import ssl
import threading
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

import kopf

from kubedrill.episode.admission import Admission, SpareCores
from kubedrill.kube import streams
from kubedrill.kube.api import APP, EPISODE, FAULT, SCENARIO, Api
from kubedrill.model.images import Images
from kubedrill.model.resources import GROUP, VERSION
from kubedrill.waiting import wait_until
from kubedrill_operator import sweeping, validating
from kubedrill_operator.driver import Driver, StoppedError
from kubedrill_operator.installation import Installation
from kubedrill_operator.slots import Slots

_RESOURCE = (GROUP, VERSION, EPISODE.plural)
_RECORDS = Path("/records")
# A thread drives each Episode, those that wait for a slot included.
_MAX_EPISODES = 500


@cache
def _installation() -> Installation:
    api = Api.in_cluster()
    images = Images.model_validate_json(os.environ["KUBEDRILL_IMAGES"])
    # On a user's cluster, the operator's node says nothing about the nodes that the shops get.
    is_own = os.environ["KUBEDRILL_MACHINES"] == "one"
    admission = Admission(SpareCores(len(os.sched_getaffinity(0))) if is_own else None)
    slots = Slots(api, int(os.environ["KUBEDRILL_SLOTS"]), admission)
    allowed = os.environ["KUBEDRILL_CLUSTER_SCOPE"] == "allowed"
    return Installation(api, images, os.environ["KUBEDRILL_NODE"], slots, admission, _RECORDS, allowed)


@kopf.on.startup(backoff=5)
def configure(settings: kopf.OperatorSettings, **_: Any) -> None:
    # kopf reads discovery only once, and stays idle for good if our kinds are not in it.
    wait_until(
        "the API server lists our kinds",
        lambda: _installation().api.serves(EPISODE, *validating.KINDS.values()),
        timeout_s=60,
    )
    Path(os.environ["KUBECONFIG"]).write_text(streams.kubeconfig())
    logging.getLogger("chaostoolkit").setLevel(logging.ERROR)
    threading.Thread(target=sweeping.keep_sweeping, args=[_installation()], daemon=True).start()
    settings.posting.enabled = False
    settings.scanning.disabled = True
    settings.execution.max_workers = _MAX_EPISODES
    settings.watching.server_timeout = 300
    settings.watching.client_timeout = 330
    settings.persistence.finalizer = f"{GROUP}/clean-up"
    settings.persistence.progress_storage = kopf.AnnotationsProgressStorage(prefix=GROUP)
    # No handler looks at differences, and a copy of a script would not fit in an annotation.
    settings.persistence.diffbase_storage = kopf.AnnotationsDiffBaseStorage(prefix=GROUP, ignored_fields=["spec"])


class _Connection(kopf.ConnectionInfo):
    def as_ssl_context(self) -> ssl.SSLContext:
        # kopf's own context refuses the CA certificates of some clusters on Python 3.13.
        return streams.trust()


@kopf.on.login()
def log_in(**arguments: Any) -> kopf.ConnectionInfo | None:
    found = kopf.login_with_service_account(**arguments)
    return _Connection(**asdict(found)) if found else None


@kopf.daemon(*_RESOURCE, backoff=5, cancellation_polling=1)
def drive(name: str | None, uid: str | None, stopped: kopf.DaemonStopped, **_: Any) -> None:
    def sleep(seconds: float) -> None:
        if stopped.wait(seconds):
            raise StoppedError

    driver = Driver(_installation(), str(name), str(uid), sleep)
    try:
        driver.run()
    except StoppedError:
        # The delete handler may have run while a step was still creating objects.
        if stopped.reason and kopf.DaemonStoppingReason.RESOURCE_DELETED in stopped.reason:
            _installation().discard(str(uid))


@kopf.on.event(GROUP, VERSION, APP.plural)
@kopf.on.event(GROUP, VERSION, FAULT.plural)
@kopf.on.event(GROUP, VERSION, SCENARIO.plural)
def check(type: str | None, body: kopf.Body, **_: Any) -> None:
    if type != "DELETED":
        validating.report_on(_installation().api, dict(body))


@kopf.on.delete(*_RESOURCE, backoff=5)
def clean_up(uid: str | None, **_: Any) -> None:
    _installation().discard(str(uid))
