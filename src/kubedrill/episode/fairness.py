"""Ends an Episode in an Error, whatever it would have scored, if the testbed failed while it was being judged."""

from collections.abc import Iterator
from datetime import UTC, datetime

from kubedrill.episode import journals
from kubedrill.episode.stage import Stage
from kubedrill.errors import MishapError
from kubedrill.grading.disturbances import restarted_network, starvation, stopped_observer
from kubedrill.kube.api import OUR_NAMESPACE
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.base import SYSTEM
from kubedrill.model.kinds import SHOP_KINDS
from kubedrill.model.record import Call, Lag, whole_lines, write_whole
from kubedrill.model.telemetry import Change

_POD = SHOP_KINDS["Pod"]


def prove(stage: Stage) -> None:
    marks = stage.record.marks()
    # An Episode that went on with another's incident has that one's earlier marks.
    if stage.plan.after:
        marks["steady"] = max(marks["steady"], marks["paged"])
    observers = stage.api.list(_POD, stage.plan.namespaces.observers)
    if stopped := stopped_observer(observers, marks["steady"], stage.record.lines("calls.jsonl", Call) or []):
        raise MishapError(stopped)
    journals.ensure_logs_were_read(stage)
    if stage.api.started_at() > marks.get("paged", float("inf")):
        raise MishapError("the API server restarted after the agent had been paged")

    pulses = {
        pod["spec"]["nodeName"]: pod["metadata"]["name"]
        for pod in stage.api.list(_POD, OUR_NAMESPACE)
        if pod["metadata"].get("labels", {}).get("app") == "pulse" and pod["status"]["phase"] == "Running"
    }
    # Not for the shop's nodes, or an agent could earn a second try by sending a pod to one that has none.
    if lacking := {pod["spec"]["nodeName"] for pod in observers} - pulses.keys():
        raise MishapError(f"no pulse runs on the node {min(lacking)}; see the pods in the namespace {OUR_NAMESPACE}")
    nodes = {pod["spec"].get("nodeName") for pod in [*observers, *stage.objects("Pod")]}
    if restarted := restarted_network(stage.api.list(_POD, SYSTEM), nodes, marks["steady"]):
        raise MishapError(restarted)
    lags = [lag for node in nodes & pulses.keys() for lag in _lags(pulses[node], node, marks["steady"])]
    write_whole(stage.record.part("lags.jsonl"), "".join(f"{lag.model_dump_json()}\n" for lag in lags))
    if starved := starvation(lags, marks, _changes(stage)):
        raise MishapError(starved)


def _lags(pulse: str, node: str, since: float) -> Iterator[Lag]:
    flag = f"--since-time={datetime.fromtimestamp(since, UTC):%Y-%m-%dT%H:%M:%SZ}"
    for line in Kubectl().within(OUR_NAMESPACE).run("logs", pulse, flag).splitlines():
        at, lag_s = map(float, line.split())
        yield Lag(at=at, lag_s=lag_s, node=node)


def _changes(stage: Stage) -> Iterator[Change]:
    yield from map(
        Change.model_validate_json, whole_lines(journals.copy(stage, "monitoring", "objects", stage.journals))
    )
