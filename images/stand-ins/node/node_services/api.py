"""The API server as a node sees it, with the kubelet's certificate."""

import json
import logging
import ssl
import threading
import time
import urllib.request
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Any

import yaml

Object = dict[str, Any]

_KUBECONFIG = Path("/etc/kubernetes/kubelet.conf")
_CERTIFICATE = Path("/var/lib/kubelet/pki/kubelet-client-current.pem")
_WATCH_S = 300
_RETRY_S = 0.5

log = logging.getLogger(__name__)


def request(method: str, path: str, body: Object | None = None, *, timeout_s: float = 30) -> HTTPResponse:
    # Read each time: both files appear only once the node has joined, and the certificate rotates.
    server = yaml.safe_load(_KUBECONFIG.read_text())["clusters"][0]["cluster"]["server"]
    tls = ssl.create_default_context(cafile="/etc/kubernetes/pki/ca.crt")
    tls.load_cert_chain(_CERTIFICATE)
    data = None if body is None else json.dumps(body).encode()
    call = urllib.request.Request(server + path, data, {"Content-Type": "application/json"}, method=method)
    response: HTTPResponse = urllib.request.urlopen(call, timeout=timeout_s, context=tls)
    return response


class Mirror:
    """A copy of one collection, kept current by a watch. Sets `changed` after every change."""

    def __init__(self, path: str, changed: threading.Event) -> None:
        self._path = path
        self._changed = changed
        self._objects: dict[str, Object] = {}
        self.listed = threading.Event()
        threading.Thread(target=self._follow, daemon=True).start()

    def objects(self) -> list[Object]:
        return list(self._objects.copy().values())

    def _follow(self) -> None:
        while True:
            try:
                self._watch(self._list())
            except (OSError, HTTPException, ValueError, TypeError, yaml.YAMLError) as error:
                log.warning("cannot follow %s: %s", self._path, error)
                time.sleep(_RETRY_S)

    def _list(self) -> str:
        with request("GET", self._path) as response:
            listing = json.load(response)
        self._objects = {item["metadata"]["uid"]: item for item in listing["items"]}
        self.listed.set()
        self._changed.set()
        return str(listing["metadata"]["resourceVersion"])

    def _watch(self, version: str) -> None:
        query = f"?watch=true&resourceVersion={version}&timeoutSeconds={_WATCH_S}"
        with request("GET", self._path + query, timeout_s=_WATCH_S + 30) as response:
            for event in map(json.loads, response):
                if event["type"] == "ERROR":
                    raise ConnectionError(event["object"].get("message"))
                uid = event["object"]["metadata"]["uid"]
                if event["type"] == "DELETED":
                    self._objects.pop(uid, None)
                else:
                    self._objects[uid] = event["object"]
                self._changed.set()
