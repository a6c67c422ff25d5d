"""The ports of the gateway. Each backend has its own, so that its web pages work unchanged."""

KUBERNETES_PORT = 6443
JOURNALS_PORT = 7000
CUSTOMERS_PORT = 7001
OTLP_PORT = 4318
PROVIDERS_PORT = 8101
PROVIDERS_CONTROL_PORT = 7002
AWS_PORT = 4566
"""Nothing is behind it unless the task has an AWS account."""
AWS_SHOP_PORT = 4567
AWS_CONTROL_PORT = 7003

PORTS = {"prometheus": 9090, "alertmanager": 9093, "traces": 16686, "logs": 3100, "shop": 8080, "business": 8100}
"""Nothing is behind the last of these unless the incident has consequences."""
GATEWAY_PORTS = (KUBERNETES_PORT, *PORTS.values(), AWS_PORT)


def urls(host: str, ports: dict[int, int] | None = None) -> dict[str, str]:
    """Returns the variables that give an agent each backend's URL. `ports` maps gateway ports to forwarded ones."""
    return {f"{name.upper()}_URL": f"http://{host}:{(ports or {}).get(port, port)}" for name, port in PORTS.items()}


def pages(environment: dict[str, str]) -> dict[str, str]:
    """Returns the URL of each backend's web page. Debian builds Prometheus with only its classic interface."""
    paths = {"prometheus": "/classic/graph"}
    names = (name for name in PORTS if name != "business")
    return {name.capitalize(): environment[f"{name.upper()}_URL"] + paths.get(name, "/") for name in names}
