"""Ends an Episode in an Error, whatever it would have scored, if the testbed failed while it was being judged."""

from collections.abc import Iterator
from datetime import UTC, datetime

from kubedrill.episode import journals
from kubedrill.episode.stage import Stage
from kubedrill.errors import KubedrillError
from kubedrill.grading.disturbances import starvation, stopped_observer
from kubedrill.kube.api import OUR_NAMESPACE
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.kinds import SHOP_KINDS
from kubedrill.model.record import Lag, whole_lines, write_whole
from kubedrill.model.telemetry import Change

_POD = SHOP_KINDS["Pod"]


def prove(stage: Stage) -> None:
    marks = stage.record.marks()
    # An Episode that went on with another's incident has that one's earlier marks.
    if stage.plan.after:
        marks["steady"] = max(marks["steady"], marks["paged"])
    observers = stage.api.list(_POD, stage.plan.namespaces.observers)
    if stopped := stopped_observer(observers, marks["steady"]):
        raise KubedrillError(stopped)
    if stage.api.last_away_at > marks.get("paged", float("inf")):
        raise KubedrillError("the API server was away after the agent had been paged")

    nodes = {pod["spec"].get("nodeName") for pod in [*observers, *stage.objects("Pod")]}
    lags = list(_lags(stage, nodes, marks["steady"]))
    write_whole(stage.record.part("lags.jsonl"), "".join(f"{lag.model_dump_json()}\n" for lag in lags))
    if starved := starvation(lags, marks, _changes(stage)):
        raise KubedrillError(starved)


def _lags(stage: Stage, nodes: set[str | None], since: float) -> Iterator[Lag]:
    flag = f"--since-time={datetime.fromtimestamp(since, UTC):%Y-%m-%dT%H:%M:%SZ}"
    for pod in stage.api.list(_POD, OUR_NAMESPACE):
        name, node = pod["metadata"]["name"], pod["spec"].get("nodeName")
        if pod["metadata"]["labels"].get("app") == "pulse" and node in nodes and pod["status"]["phase"] == "Running":
            for line in Kubectl().within(OUR_NAMESPACE).run("logs", name, flag).splitlines():
                at, lag_s = map(float, line.split())
                yield Lag(at=at, lag_s=lag_s, node=node)


def _changes(stage: Stage) -> Iterator[Change]:
    yield from map(
        Change.model_validate_json, whole_lines(journals.copy(stage, "monitoring", "objects", stage.journals))
    )
