"""Calls the API server by path and with plain JSON, since the client's generated models are slow and strict."""

import json
import re
import ssl
from pathlib import Path
from typing import Any, Self
from urllib.request import getproxies

from kubernetes import client, config
from urllib3 import Retry
from urllib3.exceptions import HTTPError

from kubedrill import proxies
from kubedrill.errors import KubedrillError
from kubedrill.model.base import KubeObject
from kubedrill.model.objects import CLUSTER_KINDS, Kind
from kubedrill.model.resources import GROUP, VERSION

EPISODE = Kind("Episode", f"{GROUP}/{VERSION}", "episodes")
SCENARIO = Kind("Scenario", f"{GROUP}/{VERSION}", "scenarios")
APP = Kind("App", f"{GROUP}/{VERSION}", "apps")
FAULT = Kind("Fault", f"{GROUP}/{VERSION}", "faults")
NAMESPACE = CLUSTER_KINDS["Namespace"]
OUR_NAMESPACE = "kubedrill"
"""The namespace that the operator runs in."""
PIPELINES_NAMESPACE = "kubedrill-pipelines"
"""The namespace of the service account that plays Episodes with narrow rights, and of each Episode's output."""

_TIMEOUT_S = 20


class _Retry(Retry):
    def is_retry(self, method: str, status_code: int, has_retry_after: bool = False) -> bool:
        # A throttled request has not been carried out, so even a POST is safe to repeat.
        return status_code == 429 or super().is_retry(method, status_code, has_retry_after)


# A server that has just started answers 403 to everyone until it has read its roles. A merge patch is safe to repeat.
_RETRY = _Retry(
    total=5,
    backoff_factor=0.5,
    status_forcelist=(403, 503),
    allowed_methods=("GET", "PUT", "PATCH", "DELETE"),
    raise_on_status=False,
)


class ApiError(KubedrillError):
    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Api:
    def __init__(self, configuration: Any) -> None:
        configuration.retries = _RETRY
        # Like kubectl, reach loopback directly unless the kubeconfig itself names a proxy.
        if proxies.is_loopback(configuration.host) and configuration.proxy in getproxies().values():
            configuration.proxy = None
        self._client = client.ApiClient(configuration)
        if configuration.verify_ssl:
            _relax_verification(self._client.rest_client.pool_manager.connection_pool_kw)

    @classmethod
    def from_kubeconfig(cls, path: Path) -> Self:
        configuration = client.Configuration()
        config.load_kube_config(str(path), client_configuration=configuration, persist_config=False)
        return cls(configuration)

    @classmethod
    def in_cluster(cls) -> Self:
        configuration = client.Configuration()
        config.load_incluster_config(client_configuration=configuration)
        return cls(configuration)

    def version(self) -> str:
        return str(self._send("GET", "/version")["gitVersion"]).removeprefix("v")

    def serves(self, *kinds: Kind) -> bool:
        """Returns whether discovery lists these custom kinds. A server that has just started may not yet."""
        listed = {
            version["groupVersion"] for group in self._send("GET", "/apis")["groups"] for version in group["versions"]
        }
        for kind in kinds:
            found = (
                self._send_unless_missing("GET", f"/apis/{kind.api_version}") if kind.api_version in listed else None
            )
            if not (found and any(resource["name"] == kind.plural for resource in found["resources"])):
                return False
        return True

    def started_at(self) -> float:
        """Returns when the API server's process started, in Unix time, or 0 if the server does not say.

        The metric is alpha, and a managed cluster may hide its endpoint.
        """
        try:
            page = self._request("GET", "/metrics/slis").decode()
        except ApiError as error:
            if error.status not in (403, 404):
                raise
            return 0
        found = re.search(r"^process_start_time_seconds (\S+)", page, re.MULTILINE)
        return float(found[1]) if found else 0

    def get(self, kind: Kind, name: str, namespace: str | None = None) -> KubeObject | None:
        return self._send_unless_missing("GET", f"{kind.path(namespace)}/{name}")

    def list(self, kind: Kind, namespace: str | None = None) -> list[KubeObject]:
        # With no limit the server sends one page. Items of built-in kinds come without their kind.
        items = self._send("GET", kind.path(namespace))["items"]
        return [{"apiVersion": kind.api_version, "kind": kind.name, **item} for item in items]

    def create(self, kind: Kind, obj: KubeObject, namespace: str | None = None) -> KubeObject:
        return self._send("POST", kind.path(namespace), obj)

    def replace(self, kind: Kind, obj: KubeObject, namespace: str | None = None) -> KubeObject:
        return self._send("PUT", f"{kind.path(namespace)}/{obj['metadata']['name']}", obj)

    def merge(self, kind: Kind, name: str, patch: KubeObject, namespace: str | None = None) -> KubeObject | None:
        """Applies a merge patch, or returns None if the object is missing.

        `name` may end in a subresource: "one/status".
        """
        return self._send_unless_missing("PATCH", f"{kind.path(namespace)}/{name}", patch)

    def delete(self, kind: Kind, name: str, namespace: str | None = None) -> None:
        self._send_unless_missing("DELETE", f"{kind.path(namespace)}/{name}")

    def _send_unless_missing(self, method: str, path: str, body: KubeObject | None = None) -> KubeObject | None:
        try:
            return self._send(method, path, body)
        except ApiError as error:
            if error.status != 404:
                raise
            return None

    def _send(self, method: str, path: str, body: KubeObject | None = None) -> KubeObject:
        reply: KubeObject = json.loads(self._request(method, path, body))
        return reply

    def _request(self, method: str, path: str, body: KubeObject | None = None) -> bytes:
        content_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        request = self._client.param_serialize(
            method,
            path,
            header_params={"Content-Type": content_type},
            body=body,
            auth_settings=["BearerToken"],
        )
        try:
            response = self._client.call_api(*request, _request_timeout=_TIMEOUT_S)
            data: bytes = response.read()
        except (HTTPError, client.ApiException) as error:
            raise ApiError(f"the API server did not answer {method} {path}: {error}") from error
        if response.status >= 400:
            reason = data.decode(errors="replace")[:2000].strip()
            raise ApiError(f"the API server refused {method} {path}: {reason}", response.status)
        return data


def _relax_verification(pool_settings: dict[str, Any]) -> None:
    """Accepts the certificates that kubectl accepts. Python 3.13 demands extensions that some clusters' CAs lack."""
    # The files are taken out, or urllib3 would load them into the shared context again for each connection.
    context = ssl.create_default_context(cafile=pool_settings.pop("ca_certs"))
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    if certificate := pool_settings.pop("cert_file"):
        context.load_cert_chain(certificate, pool_settings.pop("key_file"))
    pool_settings["ssl_context"] = context
