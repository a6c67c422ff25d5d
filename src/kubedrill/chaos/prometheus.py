"""Queries Prometheus, and adds the deadline and the clear errors that its client library lacks."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from prometheus_api_client import PrometheusApiClientException, PrometheusConnect
from requests import RequestException

from kubedrill.errors import KubedrillError
from kubedrill.record.telemetry import Series


class Prometheus:
    def __init__(self, url: str) -> None:
        self._client = PrometheusConnect(url, timeout=20)

    def count(self, query: str) -> int:
        with _clear_errors(query):
            return len(self._client.custom_query(query))

    def history(self, selector: str, start: float, end: float, step_s: float) -> list[Series]:
        # The library rounds both ends to whole seconds.
        with _clear_errors(selector):
            found = self._client.custom_query_range(
                selector, datetime.fromtimestamp(start, UTC), datetime.fromtimestamp(end, UTC), f"{step_s:g}"
            )
        return [Series.model_validate(series) for series in found]


@contextmanager
def _clear_errors(query: str) -> Iterator[None]:
    try:
        yield
    except (PrometheusApiClientException, RequestException) as error:
        raise KubedrillError(f"Prometheus did not answer {query}: {error}") from error
