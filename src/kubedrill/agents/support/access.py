"""Reaches a live episode's gateway and observers from the host, through port-forwards."""

import base64
import json
import os
import re
import shlex
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeVar

import requests
from pydantic import BaseModel
from requests.adapters import HTTPAdapter, Retry

from kubedrill import proxies
from kubedrill.errors import KubedrillError
from kubedrill.files.atomic import write_whole
from kubedrill.kube.forwarding import LOOPBACK, lasting_forward
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.episode import Namespaces
from kubedrill.model.observers.credentials import Credentials
from kubedrill.model.observers.endpoints import AWS_PORT, GATEWAY_PORTS, JOURNALS_PORT, KUBERNETES_PORT, urls
from kubedrill.sandbox.workbench import Workbench

M = TypeVar("M", bound=BaseModel)

# An agent may still reach its model on Bedrock, with an API key and an endpoint for that service alone.
_OWN_AWS = re.compile("AWS_(?!.*BEDROCK)")
_OFTEN_SET = ("AWS_PROFILE", "AWS_DEFAULT_PROFILE", "AWS_SESSION_TOKEN", "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS")


@dataclass(frozen=True)
class GatewayAccess:
    """The host's way into one live episode."""

    kubectl: Kubectl
    """The testbed's own kubectl, whose rights no agent gets."""
    names: Namespaces

    @property
    def workbench(self) -> Workbench:
        return Workbench.pod(self.kubectl.within(self.names.workbench))

    @contextmanager
    def forwarded(self, address: str = LOOPBACK, ports: Iterable[int] = GATEWAY_PORTS) -> Iterator[dict[int, int]]:
        """Forwards these ports of the gateway, and yields the local port for each."""
        with lasting_forward(self.kubectl.within(self.names.observers), "pod/gateway", ports, address) as link:
            yield link.ports

    @contextmanager
    def journals(self) -> Iterator["Journals"]:
        with self.controls("monitoring") as collector:
            yield Journals(collector)

    @contextmanager
    def controls(self, pod: Literal["monitoring", "gateway"]) -> Iterator["Controls"]:
        observers = self.kubectl.within(self.names.observers)
        with lasting_forward(observers, f"pod/{pod}", [JOURNALS_PORT]) as link, requests.Session() as http:
            http.trust_env = False
            http.mount("http://", HTTPAdapter(max_retries=Retry(total=6, backoff_factor=0.5, backoff_max=5)))
            yield Controls(http, f"http://{LOOPBACK}:{link.ports[JOURNALS_PORT]}")

    @cached_property
    def credentials(self) -> Credentials:
        template = '--output=go-template={{.data.token}} {{index .data "ca.pem"}} {{index .data "aws.json"}}'
        found = self.kubectl.within(self.names.observers).run("get", "secret/gateway", template).split()
        token, ca_pem, aws = (base64.b64decode(text).decode() for text in found)
        return Credentials(token=token, ca_pem=ca_pem, aws=json.loads(aws))

    def kubeconfig(self, host: str, port: int) -> str:
        """Returns the agent's kubeconfig, for a gateway that it reaches at this host and port."""
        return self.credentials.kubeconfig(host, port, self.names.shop)

    def endpoints(self, host: str, ports: dict[int, int] | None = None) -> dict[str, str]:
        """Returns the variables that lead to the telemetry, the shop and any AWS account, through these local ports."""
        return urls(host, ports) | self.credentials.aws_variables(host, ports[AWS_PORT] if ports else AWS_PORT)

    def without_own_aws(self, env: Mapping[str, str]) -> dict[str, str]:
        """Returns an agent's variables without those that could lead its calls to the user's own AWS account."""
        return {name: value for name, value in env.items() if not self._is_own_aws(name)}

    def to_unset(self, own: Mapping[str, str]) -> list[str]:
        """Returns the variables to remove before the episode's are set, perhaps in a shell that has more than `own`."""
        return [name for name in sorted({*_OFTEN_SET, *own}) if self._is_own_aws(name)]

    def write_env(self, folder: Path, ports: dict[int, int], own: Mapping[str, str]) -> dict[str, str]:
        """Writes the files `kubeconfig` and `env` into a folder, and returns the environment for an agent there.

        `own` is the environment that the agent would have without the episode.
        """
        variables = {"KUBECONFIG": str(folder / "kubeconfig"), **self.endpoints(LOOPBACK, ports)}
        variables["KUBECACHEDIR"] = str(folder / ".cache")
        path = own.get("PATH", os.defpath)
        pinned = self._pin_aws_command(folder / ".cache/bin", path)
        programs = os.pathsep.join([*pinned, str(self.kubectl.program.parent)])
        exported = variables | proxies.bypassing(own)
        exports = [f"unset {shlex.quote(name)}\n" for name in self.to_unset(own)]
        exports += [f"export {name}={shlex.quote(value)}\n" for name, value in exported.items()]
        write_whole(folder / "kubeconfig", self.kubeconfig(LOOPBACK, ports[KUBERNETES_PORT]))
        write_whole(folder / "env", "".join([*exports, f'export PATH={shlex.quote(programs)}:"$PATH"\n']))
        return self.without_own_aws(own) | variables | {"PATH": os.pathsep.join([programs, path])}

    def _is_own_aws(self, name: str) -> bool:
        return bool(self.credentials.aws and _OWN_AWS.match(name))

    def _pin_aws_command(self, folder: Path, path: str) -> list[str]:
        """Wraps the user's own `aws`, and returns the folders to put first on PATH.

        Releases before 2.13 ignore AWS_ENDPOINT_URL, at least for SQS, and would send the call to AWS itself.
        """
        if not (self.credentials.aws and (real := shutil.which("aws", path=path))):
            return []
        write_whole(folder / "aws", f'#!/bin/sh\nexec {shlex.quote(real)} --endpoint-url="$AWS_ENDPOINT_URL" "$@"\n')
        (folder / "aws").chmod(0o755)
        return [str(folder)]


@dataclass(frozen=True)
class Controls:
    """A client for an observer's control port, which agents cannot reach."""

    http: requests.Session
    url: str

    def request(self, method: str, path: str, body: str = "") -> bytes:
        try:
            reply = self.http.request(method, self.url + path, data=body.encode(), timeout=30)
            reply.raise_for_status()
        except requests.RequestException as error:
            raise KubedrillError(f"an observer did not answer {path}: {error}") from error
        return reply.content


class Journals:
    """Reads the collector's journals as they grow."""

    def __init__(self, collector: Controls) -> None:
        self._collector = collector
        self._offsets: dict[str, int] = {}

    def read_new(self, name: str, model: type[M]) -> Iterator[list[M]]:
        """Yields the entries added to a journal since the last call, a few megabytes at a time."""
        while True:
            piece = self._collector.request("GET", f"/journals/{name}?offset={self._offsets.get(name, 0)}")
            self._offsets[name] = self._offsets.get(name, 0) + len(piece)
            yield [model.model_validate_json(line) for line in piece.splitlines()]
            # A journal that is being written always has more, so a short piece is taken for its end.
            if len(piece) < 1024 * 1024:
                return
