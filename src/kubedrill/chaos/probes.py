"""These probes ask Prometheus whether the shop is in its steady state. A probe with a tolerance returns a bool."""

import json

from kubedrill.chaos.prometheus import Prometheus
from kubedrill.errors import KubedrillError
from kubedrill.grading.slo import HARM_RATE
from kubedrill.kube.kubectl import Kubectl
from kubedrill.waiting import wait_until

__all__ = [
    "alert_is_firing",
    "await_customers",
    "customers_are_hurt",
    "customers_are_served",
    "episode_suffix",
    "journeys_are_seen",
    "services_are_scraped",
]


def episode_suffix() -> str:
    """Returns the suffix that the open episode's namespaces share, taken from the current kubeconfig."""
    return Kubectl().run("config", "view", "--minify", "--output=jsonpath={..namespace}").partition("-")[2]


def customers_are_served(prometheus_url: str) -> bool:
    """Returns whether there were visits in the last 10 seconds and none of them failed."""
    if not prometheus_url:
        raise KubedrillError("PROMETHEUS_URL is not set; source the file env in the folder of an open incident")
    return Prometheus(prometheus_url).count("max(journey:error_ratio:rate10s) == 0") > 0


def customers_are_hurt(prometheus_url: str) -> bool:
    """Returns whether more than a quarter of some journey's visits failed in the last 10 seconds."""
    return Prometheus(prometheus_url).count(f"journey:error_ratio:rate10s > {HARM_RATE}") > 0


def await_customers(prometheus_url: str, hurt: bool, timeout_s: float) -> bool:
    """Waits until the customers are hurt, or until they are served again."""
    state, holds = ("hurt", customers_are_hurt) if hurt else ("served", customers_are_served)
    return wait_until(f"customers are {state}", lambda: holds(prometheus_url), timeout_s=timeout_s, interval_s=1)


def journeys_are_seen(prometheus_url: str, journeys: int) -> bool:
    """Returns whether every journey has succeeded in the last 10 seconds."""
    return Prometheus(prometheus_url).count('rate(journey_visits_total{outcome="ok"}[10s]) > 0') == journeys


def services_are_scraped(prometheus_url: str, services: int) -> bool:
    """Returns whether Prometheus has every service's metrics, the object-state metrics and the container metrics."""
    prometheus = Prometheus(prometheus_url)
    return (
        prometheus.count('max by (service) (up{job="pods"}) == 1') >= services
        and prometheus.count("kube_deployment_spec_replicas") >= services
        and prometheus.count("container_memory_working_set_bytes") > 0
    )


def alert_is_firing(prometheus_url: str, alert: str) -> bool:
    """Returns whether an alert of this name is firing."""
    return Prometheus(prometheus_url).count(f'ALERTS{{alertstate="firing", alertname={json.dumps(alert)}}}') > 0
