"""What the collector writes down, one JSON line each, and the snapshot is made from."""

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
    """The cluster has kept failing to serve a container's log."""

    at_ns: int
    pod: str
    error: str


class WatchEvent(Data):
    """An object or an Event, as a watch reported it."""

    at_ns: int
    type: str
    resource: str
    object: KubeObject


class Alerts(Data):
    at_ns: int
    alerts: list[dict[str, Any]]
    """As Prometheus's /api/v1/alerts gives them."""

    def firing(self) -> list[dict[str, Any]]:
        return [alert for alert in self.alerts if alert["state"] == "firing"]


class CapturedRequest(Data):
    """A request that Alertmanager or Prometheus made, kept as it came for the host to pass on."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    headers: Attributes
    body: bytes


class Series(Data):
    metric: Attributes
    values: list[tuple[float, str]]
