"""kubedrill is a live Kubernetes fault-injection testbed. Use it from the command line, or through `kubedrill.api`."""

from typing import Any


def discover(discover_system: bool = True) -> dict[str, Any]:
    """Lists the actions and probes for `chaos discover`, which looks for this function in the top-level package."""
    from importlib.metadata import version

    from chaoslib.discovery import discover_actions, discover_probes, initialize_discovery_result

    found: dict[str, Any] = initialize_discovery_result("kubedrill", version("kubedrill"), "kubernetes")
    found["activities"] = [*discover_actions("kubedrill.chaos.actions"), *discover_probes("kubedrill.chaos.probes")]
    return found
