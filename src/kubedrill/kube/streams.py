"""Reaches the API server from inside a pod with aiohttp, for programs that hold many long streams on one event loop."""

import asyncio
import json
import logging
import os
import ssl
from collections.abc import AsyncIterator
from functools import cache
from pathlib import Path

import aiohttp
from yarl import URL

from kubedrill.model.base import KubeObject
from kubedrill.model.objects import Kind

log = logging.getLogger(__name__)

_SERVICE_ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")
_WATCH_S = 300
# etcd stores no larger object, and a watch sends each as one line.
_MAX_LINE_BYTES = 4 * 1024 * 1024


def server() -> URL:
    host, port = os.environ["KUBERNETES_SERVICE_HOST"], int(os.environ["KUBERNETES_SERVICE_PORT"])
    return URL.build(scheme="https", host=host, port=port)


@cache
def trust() -> ssl.SSLContext:
    context = ssl.create_default_context(cafile=_SERVICE_ACCOUNT / "ca.crt")
    # Python 3.13 demands certificate extensions that not every cluster's CA sets.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def authorization() -> dict[str, str]:
    # The token is read each time, because the kubelet rotates it.
    return {"Authorization": f"Bearer {(_SERVICE_ACCOUNT / 'token').read_text()}"}


def kubeconfig() -> str:
    """Returns a kubeconfig for the pod's service account. kubectl needs one as soon as it is told to impersonate."""
    cluster = {"server": str(server()), "certificate-authority": str(_SERVICE_ACCOUNT / "ca.crt")}
    return json.dumps(
        {
            "clusters": [{"name": "own", "cluster": cluster}],
            "users": [{"name": "own", "user": {"tokenFile": str(_SERVICE_ACCOUNT / "token")}}],
            "contexts": [{"name": "own", "context": {"cluster": "own", "user": "own"}}],
            "current-context": "own",
        }
    )


def session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        server(),
        connector=aiohttp.TCPConnector(ssl=trust(), limit=0),
        timeout=aiohttp.ClientTimeout(total=_WATCH_S + 30, connect=10),
        read_bufsize=_MAX_LINE_BYTES,
        raise_for_status=True,
    )


async def watch(api: aiohttp.ClientSession, kind: Kind, namespace: str) -> AsyncIterator[tuple[str, KubeObject]]:
    """Yields the type and object of every change, for ever.

    After a gap it lists again, and yields only what differs.
    """
    known: dict[str, KubeObject] = {}

    def classify_change(obj: KubeObject, *, deleted: bool) -> str | None:
        uid = obj["metadata"]["uid"]
        before = known.pop(uid, None)
        if deleted:
            return "DELETED"
        known[uid] = obj
        if before is None:
            return "ADDED"
        return None if before["metadata"]["resourceVersion"] == obj["metadata"]["resourceVersion"] else "MODIFIED"

    while True:
        try:
            async with api.get(kind.path(namespace), headers=authorization()) as response:
                listing = await response.json()
            listed = [{"apiVersion": kind.api_version, "kind": kind.name, **item} for item in listing["items"]]
            for uid in known.keys() - {obj["metadata"]["uid"] for obj in listed}:
                yield "DELETED", known.pop(uid)
            for obj in listed:
                if change := classify_change(obj, deleted=False):
                    yield change, obj

            version = listing["metadata"]["resourceVersion"]
            query = {"watch": "true", "resourceVersion": version, "timeoutSeconds": str(_WATCH_S)}
            async with api.get(kind.path(namespace), params=query, headers=authorization()) as response:
                async for line in response.content:
                    event = json.loads(line)
                    if event["type"] == "ERROR":
                        break
                    if change := classify_change(event["object"], deleted=event["type"] == "DELETED"):
                        yield change, event["object"]
        except (aiohttp.ClientError, TimeoutError) as error:
            log.warning("the watch on %s broke: %r", kind.plural, error)
        await asyncio.sleep(1)
