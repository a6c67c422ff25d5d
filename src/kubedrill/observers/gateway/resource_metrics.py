"""Serves the Metrics API that `kubectl top` reads, from the episode's own Prometheus.

A metrics-server would be one more program for the whole cluster, and would show the load of other episodes.
"""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

import aiohttp
from aiohttp import web
from multidict import CIMultiDict
from yarl import URL

from kubedrill.model.base import KubeObject
from kubedrill.observers.gateway import proxy
from kubedrill.observers.gateway.replies import refusal

GROUP, VERSION = "metrics.k8s.io", "v1beta1"
ROOT = f"/apis/{GROUP}"

_WINDOW_S = 45
_PATH = re.compile(rf"{ROOT}/{VERSION}((?:/namespaces/[^/]+)?/pods|/nodes)(/[^/]+)?")
_KINDS = {"pods": "PodMetrics", "nodes": "NodeMetrics"}
_QUERIES = {
    "cpu": f'rate(container_cpu_usage_seconds_total{{job="cadvisor", container!=""}}[{_WINDOW_S}s])',
    "memory": 'container_memory_working_set_bytes{job="cadvisor", container!=""}',
}
_TIMEOUT = aiohttp.ClientTimeout(total=20)
_NAMED = {"groupVersion": f"{GROUP}/{VERSION}", "version": VERSION}
_API_GROUP = {"name": GROUP, "versions": [_NAMED], "preferredVersion": _NAMED}


def with_group(discovery: KubeObject) -> KubeObject:
    """Adds the API to either form of the reply to /apis."""
    if "groups" in discovery:
        return discovery | {"groups": [*(one for one in discovery["groups"] if one["name"] != GROUP), _API_GROUP]}
    resources = [
        {
            "resource": plural,
            "responseKind": {"group": "", "version": "", "kind": kind},
            "scope": "Namespaced" if plural == "pods" else "Cluster",
            "singularResource": "",
            "verbs": ["get", "list"],
        }
        for plural, kind in _KINDS.items()
    ]
    ours = {
        "metadata": {"name": GROUP},
        "versions": [{"version": VERSION, "resources": resources, "freshness": "Current"}],
    }
    return discovery | {"items": [*(one for one in discovery["items"] if one["metadata"]["name"] != GROUP), ours]}


@dataclass(frozen=True)
class ResourceMetrics:
    http: aiohttp.ClientSession
    prometheus: URL

    async def discovery(self, url: URL, headers: CIMultiDict[str]) -> web.Response:
        plain = {name: headers[name] for name in ("Authorization", "Accept") if name in headers}
        async with self.http.get(url, headers=plain, timeout=_TIMEOUT) as reply:
            body, form = await reply.read(), {"Content-Type": reply.headers["Content-Type"]}
        if reply.status == 200 and "json" in reply.content_type:
            body = json.dumps(with_group(json.loads(body))).encode()
        return web.Response(status=reply.status, body=body, headers=form)

    async def answer(self, url: URL, headers: CIMultiDict[str]) -> web.Response:
        if url.path == ROOT:
            return web.json_response({"kind": "APIGroup", "apiVersion": "v1", **_API_GROUP})
        if url.path == f"{ROOT}/{VERSION}":
            listed = [
                {"name": name, "singularName": "", "namespaced": name == "pods", "kind": kind, "verbs": ["get", "list"]}
                for name, kind in _KINDS.items()
            ]
            return web.json_response({"kind": "APIResourceList", "apiVersion": "v1", **_NAMED, "resources": listed})
        if not (found := _PATH.fullmatch(url.path)):
            return refusal(404, "NotFound", "the server could not find the requested resource")
        # The objects are read with the agent's rights, so RBAC and selectors apply to their metrics too.
        objects = url.with_path(f"/api/v1{found[1]}{found[2] or ''}", keep_query=True).without_query_params("watch")
        reply = await proxy.send(self.http, "GET", objects, headers, b"")
        if reply.status != 200:
            return reply
        content, kind = json.loads(reply.text or ""), _KINDS[found[1].rpartition("/")[2]]
        items = await self._metrics_of(kind, content.get("items", [content]))
        if not found[2]:
            return web.json_response(
                {"kind": f"{kind}List", "apiVersion": f"{GROUP}/{VERSION}", "metadata": {}, "items": items}
            )
        return web.json_response(items[0]) if items else refusal(404, "NotFound", f"{found[2][1:]} has no metrics yet")

    async def _metrics_of(self, kind: str, objects: list[KubeObject]) -> list[KubeObject]:
        usage = await self._usage("pod, container" if kind == "PodMetrics" else "node")
        common = {"kind": kind, "apiVersion": f"{GROUP}/{VERSION}", "window": f"{_WINDOW_S}s"}
        common["timestamp"] = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"
        items = []
        for metadata in (obj["metadata"] for obj in objects if obj["metadata"]["name"] in usage):
            used = usage[metadata["name"]]
            containers = [{"name": name, "usage": amounts} for name, amounts in used.items()]
            named = {
                key: metadata[key] for key in ("name", "namespace", "labels", "creationTimestamp") if key in metadata
            }
            items.append(
                common | {"metadata": named} | ({"usage": used[""]} if "" in used else {"containers": containers})
            )
        return items

    async def _usage(self, labels: str) -> dict[str, dict[str, dict[str, str]]]:
        """Returns each amount by the name of its pod or node, and by its container, which a node lacks."""
        usage: dict[str, dict[str, dict[str, str]]] = defaultdict(
            lambda: defaultdict(lambda: {"cpu": "0", "memory": "0"})
        )
        for resource, query in _QUERIES.items():
            url = (self.prometheus / "api/v1/query").with_query(query=f"sum by ({labels}) ({query})")
            async with self.http.get(url, timeout=_TIMEOUT, raise_for_status=True) as reply:
                found = (await reply.json())["data"]["result"]
            for metric, value in ((one["metric"], float(one["value"][1])) for one in found):
                amount = f"{round(value * 1e9)}n" if resource == "cpu" else f"{round(value / 1024)}Ki"
                usage[metric.get("pod") or metric.get("node", "")][metric.get("container", "")][resource] = amount
        return usage
