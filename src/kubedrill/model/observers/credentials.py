"""How an agent and the gateway know each other. They are made for one Episode and open nothing else."""

import base64

import yaml

from kubedrill.model.base import Data
from kubedrill.model.conditions import Conditions


class Credentials(Data):
    token: str
    ca_pem: str
    server_pem: str = ""
    passwords: dict[str, str] = {}

    def kubeconfig(self, host: str, port: int, namespace: str) -> str:
        cluster = {
            "server": f"https://{host}:{port}",
            # A forward may listen on any address.
            "tls-server-name": "gateway",
            "certificate-authority-data": base64.b64encode(self.ca_pem.encode()).decode(),
        }
        context = {"cluster": "production", "user": "on-call", "namespace": namespace}
        return yaml.safe_dump(
            {
                "apiVersion": "v1",
                "kind": "Config",
                "clusters": [{"name": "production", "cluster": cluster}],
                "users": [{"name": "on-call", "user": {"token": self.token}}],
                "contexts": [{"name": "on-call", "context": context}],
                "current-context": "on-call",
            }
        )


class GatewaySettings(Data):
    namespace: str
    """The shop's."""
    seed: int
    conditions: Conditions
