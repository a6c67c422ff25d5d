"""The telemetry that the collector records, one JSON line for each item. Snapshots are built from it."""

from typing import Any

from pydantic import ConfigDict

from kubedrill.model.base import Data, KubeObject

Attributes = dict[str, str]


class SpanEvent(Data):
    at_ns: int
    name: str
    attributes: Attributes


class Span(Data):
    at_ns: int
    duration_ns: int
    trace_id: str
    span_id: str
    parent_id: str
    name: str
    kind: str
    status: str
    message: str
    scope: str
    resource: Attributes
    attributes: Attributes
    events: list[SpanEvent]


class LogLine(Data):
    at_ns: int
    labels: Attributes
    text: str


class LogOutage(Data):
    """A report that the cluster has repeatedly failed to serve a container's log."""

    at_ns: int
    pod: str
    error: str


class WatchEvent(Data):
    """A change to a Kubernetes object or Event, as a watch reported it."""

    at_ns: int
    type: str
    resource: str
    object: KubeObject


class Alerts(Data):
    """The alerts that were pending or firing at one moment."""

    at_ns: int
    alerts: list[dict[str, Any]]
    """The alerts, in the format of Prometheus's /api/v1/alerts."""

    def firing(self) -> list[dict[str, Any]]:
        return [alert for alert in self.alerts if alert["state"] == "firing"]


class CapturedRequest(Data):
    """An HTTP request from Alertmanager or Prometheus, stored unchanged so that the host can forward it."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    headers: Attributes
    body: bytes


class Series(Data):
    """A Prometheus time series, with its labels and samples."""

    metric: Attributes
    values: list[tuple[float, str]]
