"""The operator's side of the observers: it copies their journals, and tells them when to start and stop."""

import time
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter, Retry

from kubedrill.episode.stage import Stage
from kubedrill.errors import KubedrillError, MishapError
from kubedrill.model.approval import Waiting
from kubedrill.model.endpoints import CUSTOMERS_PORT, JOURNALS_PORT, PORTS
from kubedrill.model.record import Visit, append_lines, whole_lines
from kubedrill.model.telemetry import Alerts, LogOutage

# Enough to outlast the restart of a container.
_RETRY = Retry(total=7, backoff_factor=0.5, backoff_max=5, allowed_methods=None)


def _ask(method: str, url: str) -> bytes:
    try:
        with requests.Session() as http:
            http.mount("http://", HTTPAdapter(max_retries=_RETRY))
            response = http.request(method, url, timeout=20)
            response.raise_for_status()
            return response.content
    except requests.RequestException as error:
        raise KubedrillError(f"an observer did not answer {url}: {error}") from error


def copy(stage: Stage, pod: str, name: str, folder: Path) -> Path:
    """Brings the local copy of a journal up to date."""
    path = folder / f"{name}.jsonl"
    url = f"http://{stage.pod_ip(pod)}:{JOURNALS_PORT}/journals/{name}"
    append_lines(path, b"")
    while piece := _ask("GET", f"{url}?offset={path.stat().st_size}"):
        append_lines(path, piece)
        # A journal that is being written never runs dry, but a short piece means that the end was reached.
        if len(piece) < 1024 * 1024:
            break
    return path


def visits(stage: Stage) -> tuple[list[Visit], float]:
    """The customers' log, and the time up to which it is complete."""
    asked = time.time()
    copy(stage, "monitoring", "visits", stage.record.part(""))
    return stage.record.lines("visits.jsonl", Visit) or [], asked


def copy_calls(stage: Stage) -> None:
    for name in ("calls", "replies", *(["approvals"] if stage.plan.conditions.approval else [])):
        copy(stage, "gateway", name, stage.record.part(""))


def alerts(stage: Stage, until: float) -> Alerts:
    entries = map(Alerts.model_validate_json, whole_lines(copy(stage, "monitoring", "alerts", stage.journals)))
    earlier = (entry for entry in entries if entry.at_ns <= until * 1e9)
    return max(earlier, key=lambda entry: entry.at_ns, default=Alerts(at_ns=0, alerts=[]))


def ensure_logs_were_read(stage: Stage) -> None:
    """An agent whose logs were missing has not had a fair try."""
    for line in whole_lines(copy(stage, "monitoring", "outages", stage.journals)):
        outage = LogOutage.model_validate_json(line)
        raise MishapError(f"the cluster kept failing to serve the log of the pod {outage.pod}: {outage.error}")


def prometheus_url(stage: Stage) -> str:
    return f"http://{stage.pod_ip('monitoring')}:{PORTS['prometheus']}"


def let_customers_in(stage: Stage) -> None:
    _ask("POST", f"http://{stage.pod_ip('monitoring')}:{CUSTOMERS_PORT}/open")


def begin_peak(stage: Stage) -> None:
    _ask("POST", f"http://{stage.pod_ip('monitoring')}:{CUSTOMERS_PORT}/peak")


def reopen_gateway(stage: Stage) -> None:
    _ask("POST", f"http://{stage.pod_ip('gateway')}:{JOURNALS_PORT}/reopen")


def waited_s(stage: Stage) -> float:
    """By the agent, for a person's approval."""
    if not stage.plan.conditions.asks_a_person:
        return 0
    url = f"http://{stage.pod_ip('gateway')}:{JOURNALS_PORT}/questions"
    return Waiting.model_validate_json(_ask("GET", url)).waited_s


def cut_calls(stage: Stage) -> None:
    _ask("POST", f"http://{stage.pod_ip('gateway')}:{JOURNALS_PORT}/cut")


def close_gateway(stage: Stage) -> None:
    _ask("POST", f"http://{stage.pod_ip('gateway')}:{JOURNALS_PORT}/close")
