"""A live Kubernetes fault-injection testbed. The command line is its public face."""

from typing import Any


def discover(discover_system: bool = True) -> dict[str, Any]:
    """What `chaos discover` calls: it looks for this function in the distribution's top package."""
    from importlib.metadata import version

    from chaoslib.discovery import discover_actions, discover_probes, initialize_discovery_result

    found: dict[str, Any] = initialize_discovery_result("kubedrill", version("kubedrill"), "kubernetes")
    found["activities"] = [*discover_actions("kubedrill.chaos.actions"), *discover_probes("kubedrill.chaos.probes")]
    return found
