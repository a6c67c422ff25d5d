"""The operator's HTTP client for the observers. It copies their journals, and tells them when to start and stop."""

import time
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter, Retry

from kubedrill.episode.context import EpisodeContext
from kubedrill.errors import InfrastructureError, KubedrillError
from kubedrill.files.atomic import append_lines
from kubedrill.files.json_files import whole_lines
from kubedrill.model.conditions.approval import OpenQuestions
from kubedrill.model.observers.endpoints import (
    AWS_CONTROL_PORT,
    CUSTOMERS_PORT,
    JOURNALS_PORT,
    PORTS,
    PROVIDERS_CONTROL_PORT,
)
from kubedrill.record.telemetry import Alerts, LogOutage
from kubedrill.record.types import Visit

# These retries last longer than the restart of a container.
_RETRY = Retry(total=7, backoff_factor=0.5, backoff_max=5, allowed_methods=None)


def _request(method: str, url: str, body: bytes | None = None, timeout_s: float = 20) -> bytes:
    try:
        with requests.Session() as http:
            http.mount("http://", HTTPAdapter(max_retries=_RETRY))
            response = http.request(method, url, data=body, timeout=timeout_s)
            response.raise_for_status()
            return response.content
    except requests.RequestException as error:
        raise KubedrillError(f"an observer did not answer {url}: {error}") from error


def copy(context: EpisodeContext, pod: str, name: str, folder: Path) -> Path:
    """Brings the local copy of a journal up to date."""
    path = folder / f"{name}.jsonl"
    url = f"http://{context.pod_ip(pod)}:{JOURNALS_PORT}/journals/{name}"
    append_lines(path, b"")
    while chunk := _request("GET", f"{url}?offset={path.stat().st_size}"):
        append_lines(path, chunk)
        # A journal that is still being written never comes back empty, but a short chunk means that its end was
        # reached.
        if len(chunk) < 1024 * 1024:
            break
    return path


def visits(context: EpisodeContext) -> tuple[list[Visit], float]:
    """Returns the customers' visits, and the time up to which the list is complete."""
    asked = time.time()
    copy(context, "monitoring", "visits", context.record.part(""))
    return context.record.lines("visits.jsonl", Visit) or [], asked


def copy_calls(context: EpisodeContext) -> None:
    for name in ("calls", "replies", *(["approvals"] if context.plan.conditions.approval else [])):
        copy(context, "gateway", name, context.record.part(""))


def alerts(context: EpisodeContext, until: float) -> Alerts:
    entries = map(Alerts.model_validate_json, whole_lines(copy(context, "monitoring", "alerts", context.journals)))
    earlier = (entry for entry in entries if entry.at_ns <= until * 1e9)
    return max(earlier, key=lambda entry: entry.at_ns, default=Alerts(at_ns=0, alerts=[]))


def ensure_logs_were_read(context: EpisodeContext) -> None:
    """Raises InfrastructureError if the collector missed a pod's log, since the episode was then unfair."""
    for line in whole_lines(copy(context, "monitoring", "outages", context.journals)):
        outage = LogOutage.model_validate_json(line)
        raise InfrastructureError(f"the cluster kept failing to serve the log of the pod {outage.pod}: {outage.error}")


def prometheus_url(context: EpisodeContext) -> str:
    return f"http://{context.pod_ip('monitoring')}:{PORTS['prometheus']}"


def _post(context: EpisodeContext, port: int, path: str, body: bytes | None = None) -> None:
    _request("POST", f"http://{context.pod_ip('monitoring')}:{port}/{path}", body)


def let_customers_in(context: EpisodeContext) -> None:
    _post(context, CUSTOMERS_PORT, "open")


def begin_peak(context: EpisodeContext, further: float = 1) -> None:
    """Raises the load to the Plan's peak, times a further factor."""
    factor = context.plan.peak_factor * further
    _post(context, CUSTOMERS_PORT, f"peak?factor={factor}")


def tell_providers(context: EpisodeContext, what: str, body: bytes) -> None:
    _post(context, PROVIDERS_CONTROL_PORT, what, body)


def ask_account(context: EpisodeContext, path: str, body: bytes | None = None) -> bytes:
    """Calls the AWS account's control port, with a GET if there is no body. Making its past can take a minute."""
    url = f"http://{context.pod_ip('monitoring')}:{AWS_CONTROL_PORT}/{path}"
    return _request("GET" if body is None else "POST", url, body, timeout_s=90)


def business_page(context: EpisodeContext, path: str) -> str:
    return _request("GET", f"http://{context.pod_ip('monitoring')}:{PORTS['business']}/{path}").decode()


def reopen_gateway(context: EpisodeContext) -> None:
    _request("POST", f"http://{context.pod_ip('gateway')}:{JOURNALS_PORT}/reopen")


def waited_s(context: EpisodeContext) -> float:
    """Returns how long the agent has waited for a person's approval so far."""
    if not context.plan.conditions.asks_a_person:
        return 0
    url = f"http://{context.pod_ip('gateway')}:{JOURNALS_PORT}/questions"
    return OpenQuestions.model_validate_json(_request("GET", url)).waited_s


def cut_calls(context: EpisodeContext) -> None:
    _request("POST", f"http://{context.pod_ip('gateway')}:{JOURNALS_PORT}/cut")


def close_gateway(context: EpisodeContext) -> None:
    _request("POST", f"http://{context.pod_ip('gateway')}:{JOURNALS_PORT}/close")
