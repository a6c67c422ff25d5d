"""The gateway's credentials and settings. Credentials are made for one Episode, and give access to nothing else."""

import base64

import yaml

from kubedrill.model.base import Data
from kubedrill.model.cloud.names import Location
from kubedrill.model.conditions.spec import Conditions


class Credentials(Data):
    token: str
    ca_pem: str
    server_pem: str = ""
    passwords: dict[str, str] = {}
    aws: dict[str, str] = {}
    """The variables by which the agent acts in the AWS account, if there is one."""

    def aws_variables(self, host: str, port: int) -> dict[str, str]:
        """Returns nothing without an account, since an agent may then need AWS itself to reach its model."""
        return self.aws and self.aws | {"AWS_ENDPOINT_URL": f"http://{host}:{port}"}

    def kubeconfig(self, host: str, port: int, namespace: str) -> str:
        cluster = {
            "server": f"https://{host}:{port}",
            # A port-forward may listen on any address, so the certificate is checked against a fixed name.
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
    """The shop's namespace."""
    seed: int
    conditions: Conditions
    cloud: Location | None = None
