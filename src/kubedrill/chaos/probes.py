"""The steady state and its loss, as Prometheus sees them. Each probe returns a bool, for chaoslib's tolerance."""

from kubedrill.chaos.prometheus import Prometheus

__all__ = ["journeys_are_seen", "page_is_firing", "services_are_scraped"]


def journeys_are_seen(prometheus_url: str, journeys: int) -> bool:
    """Every journey has lately succeeded."""
    return Prometheus(prometheus_url).count('rate(journey_visits_total{outcome="ok"}[10s]) > 0') == journeys


def services_are_scraped(prometheus_url: str, services: int) -> bool:
    """Prometheus has metrics from every service, from the objects and from the containers."""
    prometheus = Prometheus(prometheus_url)
    return (
        prometheus.count('max by (service) (up{job="pods"}) == 1') >= services
        and prometheus.count("kube_deployment_spec_replicas") >= services
        and prometheus.count("container_memory_working_set_bytes") > 0
    )


def page_is_firing(prometheus_url: str, severity: str = "critical") -> bool:
    """An alert of this severity is firing."""
    return Prometheus(prometheus_url).count(f'ALERTS{{alertstate="firing", severity="{severity}"}}') > 0
