"""Handles each of the agent's calls: records it, applies the episode's conditions, and forwards it to its backend."""

import asyncio
import hmac
import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from ssl import SSLContext

import aiohttp
from aiohttp import web
from multidict import CIMultiDict
from yarl import URL

from kubedrill.model.cloud.names import AWS
from kubedrill.model.conditions.approval import ProposedChange
from kubedrill.model.observers.calls import READ_METHODS, writes_to_observers
from kubedrill.model.observers.credentials import GatewaySettings
from kubedrill.observers.gateway import aws, cluster_view, flakiness, proxy, resource_metrics
from kubedrill.observers.gateway.approvals import Approvals, refusal_of
from kubedrill.observers.gateway.previews import Previewer, WouldFailError
from kubedrill.observers.gateway.recorder import Recorder
from kubedrill.observers.gateway.replies import refusal, simulated_failure
from kubedrill.observers.gateway.resource_metrics import ResourceMetrics
from kubedrill.record.actions import actions_of
from kubedrill.record.types import Call, Trouble

# This is nginx's status for a client that closed the connection first.
_CLIENT_CLOSED_REQUEST = 499
_CUT_S = 5
_FALLBACK_WITHIN_S = 10


@dataclass(frozen=True)
class Upstream:
    """The HTTP client for all backends, with the credentials and the TLS context that only Kubernetes needs."""

    http: aiohttp.ClientSession
    authorization: Callable[[], dict[str, str]]
    trust: SSLContext
    prometheus: URL = field(default_factory=URL)


class RequestHandler:
    def __init__(self, upstream: Upstream, token: bytes, settings: GatewaySettings, folder: Path) -> None:
        self._upstream, self._namespace, self._cloud = upstream, settings.namespace, settings.cloud
        self._recorder = Recorder(folder)
        self._authorization = b"Bearer " + token
        self._closed = folder.parent / "closed"
        self._running: set[asyncio.Task[None]] = set()
        conditions = settings.conditions
        self._is_read_only = conditions.read_only
        self._flakiness = flakiness.Flakiness(settings.seed) if conditions.flaky else None
        self._approvals = Approvals(conditions.approval, folder) if conditions.approval else None
        self._refused_sockets: dict[URL, tuple[float, str]] = {}

    def route(self, backend: str, base: URL) -> list[web.RouteDef]:
        return [web.route("*", "/{path:.*}", partial(self._handle, backend, base))]

    @property
    def controls(self) -> list[web.RouteDef]:
        """The routes by which the operator controls the gateway."""
        ours = [web.post("/close", self._close), web.post("/cut", self._cut), web.post("/reopen", self._reopen)]
        return ours + (self._approvals.routes if self._approvals else [])

    async def _close(self, request: web.Request) -> web.Response:
        """Ends the agent's access, open shells included, so that it cannot keep the shop alive during verification."""
        self._closed.touch()
        return await self._cut(request)

    async def _cut(self, request: web.Request) -> web.Response:
        """Cancels the calls in flight, and returns once the journals have recorded that."""
        if cut := [task for task in self._running if task.cancel()]:
            await asyncio.wait(cut, timeout=_CUT_S)
        return web.Response()

    async def _reopen(self, request: web.Request) -> web.Response:
        """Reopens the gateway for an episode that reuses the shop. The earlier calls are in the last one's record."""
        self._recorder.clear()
        self._closed.unlink(missing_ok=True)
        return web.Response()

    async def _handle(self, backend: str, base: URL, request: web.Request) -> web.StreamResponse:
        offered = request.headers.get("Authorization", "").encode(errors="replace")
        if backend == "kubernetes" and not hmac.compare_digest(offered, self._authorization):
            return refusal(401, "Unauthorized", "use the kubeconfig that came with the page")
        body = await request.read()
        if self._closed.exists():
            return refusal(403, "Forbidden", "the incident is closed")

        call = self._recorder.call(
            backend, request, body, aws.operation_of(request, body, self._cloud) if backend == AWS else None
        )
        self._running.add(request.task)
        try:
            return await self._forward(call, request, proxy.target(base, request), body)
        except (aiohttp.ClientError, OSError, EOFError) as error:
            self._recorder.reply(call.number, 502)
            return _refusal_of(
                call, 502, "ServiceUnavailable", f"{backend} did not answer: {str(error) or 'timed out'}"
            )
        finally:
            self._running.discard(request.task)

    async def _forward(self, call: Call, request: web.Request, url: URL, body: bytes) -> web.StreamResponse:
        on_status = partial(self._recorder.reply, call.number)
        if writes_to_observers(call.backend, call.method, call.path):
            on_status(403)
            return refusal(403, "Forbidden", "the monitoring is read-only")
        writes_to_a_console = call.backend == "business" and call.method not in READ_METHODS
        if self._is_read_only and (writes_to_a_console or (call.aws and not aws.suits_a_reader(call.aws))):
            on_status(403)
            return _refusal_of(call, 403, "Forbidden", "your access is read-only")
        # A splice sends no body, and the backend must get the call that was recorded.
        upgrading = call.backend == "kubernetes" and "Upgrade" in request.headers and not body
        trouble, retry_after_s = (
            self._flakiness.next_failure(call.backend, time.time()) if self._flakiness else (None, None)
        )
        if trouble == "reply lost" and (upgrading or call.method in READ_METHODS):
            trouble = "timed out"
        # This comes before approval, so that nobody is asked about a call that would not go through.
        if trouble and trouble != "reply lost":
            return await self._simulate_failure(call, trouble, retry_after_s)

        headers = proxy.passed_on(request.headers, upgrading=upgrading)
        if call.backend == "kubernetes":
            headers.update(self._upstream.authorization())
            # Go drops a parameter that holds a bare ; or %, so the query is sent as it was recorded.
            url = url.with_query(call.query)
            url = cluster_view.narrowed(url, self._namespace) if call.method == "GET" else url
            headers = cluster_view.without_needless_impersonation(headers, call.path)
            if (own := await self._answer_for_kubernetes(call, url, headers, body)) is not None:
                on_status(own.status)
                return own
        elif call.backend == AWS:
            # The account checks the signature, which covers the host.
            headers.update(
                {name: request.headers[name] for name in ("Authorization", "Host") if name in request.headers}
            )
        approved = await self._approve(call, Previewer(self._upstream.http, url, headers, body))
        if isinstance(approved, web.Response):
            on_status(approved.status)
            return approved
        creates = approved is not None and approved.verb == "create" and not call.aws
        if trouble or creates:
            reply = await proxy.send(self._upstream.http, call.method, url, headers, body)
            if self._approvals and creates and reply.status == 201:
                self._approvals.note_creation(json.loads(reply.text or ""))
            if trouble:
                return await self._simulate_failure(call, trouble, status=reply.status)
            on_status(reply.status)
            return reply
        if upgrading:
            return await proxy.splice(request, url, headers, self._upstream.trust, on_status)
        return await proxy.relay(self._upstream.http, request, url, headers, body, on_status)

    async def _answer_for_kubernetes(
        self, call: Call, url: URL, headers: CIMultiDict[str], body: bytes
    ) -> web.Response | None:
        """Returns the reply to a question that the API server would not answer as it is asked."""
        http, metrics = self._upstream.http, ResourceMetrics(self._upstream.http, self._upstream.prometheus)
        if call.method == "GET" and call.path.rstrip("/") == "/apis":
            return await metrics.discovery(url, headers)
        if call.method == "GET" and call.path.startswith(resource_metrics.ROOT):
            return await metrics.answer(url, headers)
        if call.path != cluster_view.SELF_REVIEW or "Impersonate-User" not in headers:
            return None
        if not (review := cluster_view.local_review(headers, body, self._namespace)):
            return None
        plain = CIMultiDict({**self._upstream.authorization(), "Content-Type": "application/json"})
        path = f"/apis/authorization.k8s.io/v1/namespaces/{self._namespace}/localsubjectaccessreviews"
        reply = await proxy.send(http, "POST", url.with_path(path), plain, json.dumps(review).encode())
        if reply.status != 201:
            return reply
        answer = {"apiVersion": review["apiVersion"], "kind": "SelfSubjectAccessReview", "spec": {}}
        return web.json_response(answer | {"status": json.loads(reply.text or "")["status"]}, status=201)

    async def _simulate_failure(
        self, call: Call, trouble: Trouble, retry_after_s: int | None = None, status: int | None = None
    ) -> web.Response:
        """Answers with a simulated failure. If the call did reach the backend, `status` is its real one to record."""
        if call.aws:
            # AWS never says how long to wait.
            response, retry_after_s = aws.simulated_failure(call.aws, trouble), None
        else:
            response = simulated_failure(call.backend, trouble, retry_after_s)
        self._recorder.reply(call.number, status or response.status, trouble, retry_after_s)
        if trouble in ("timed out", "reply lost"):
            await asyncio.sleep(flakiness.TIMEOUT_S)
        return response

    async def _approve(self, call: Call, previewer: Previewer) -> ProposedChange | web.Response | None:
        """Returns the change if it was approved, the reply if it was not, and None if it needs no approval."""
        # Outside the shop's namespace the agent may not write at all, and Kubernetes's own refusal is clearer.
        action = next((action for action in actions_of([call]) if action.is_in(self._namespace)), None)
        if not (self._approvals and action):
            return None
        # When its WebSocket is refused, kubectl at once retries with SPDY. That is one command, so it gets one
        # question.
        socket = previewer.headers.get("Upgrade", "").lower() == "websocket"
        refused_at, message = self._refused_sockets.pop(previewer.url, (0, ""))
        if not socket and time.time() < refused_at + _FALLBACK_WITHIN_S:
            return refusal(403, "Forbidden", message)
        try:
            change = await previewer.change(action, self._approvals.created)
            approval = change and await self._approvals.decide(call.number, change)
        except WouldFailError as error:
            return web.Response(status=error.status, body=error.body, content_type="application/json")
        except asyncio.CancelledError:
            # With no status, grading would have to assume that it went through.
            self._recorder.reply(call.number, _CLIENT_CLOSED_REQUEST)
            raise
        if not approval or approval.outcome == "allowed":
            return change
        if socket:
            self._refused_sockets[previewer.url] = time.time(), refusal_of(approval)
        return _refusal_of(call, 403, "Forbidden", refusal_of(approval))


def _refusal_of(call: Call, status: int, reason: str, message: str) -> web.Response:
    """Returns an error in the form that the caller's client can read."""
    if call.aws:
        return aws.error(call.aws, "denied" if status == 403 else "unavailable", message)
    return refusal(status, reason, message)
