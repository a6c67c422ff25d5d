"""The adapter for `service:URL`, an agent that is already running. docs/reference/services.md gives the protocol."""

import json
import secrets
import socket
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from queue import SimpleQueue

from anyio.from_thread import BlockingPortal, start_blocking_portal

from kubedrill.agents.adapters.service.inbox import Inbox
from kubedrill.agents.adapters.service.listening import guarding, listening
from kubedrill.agents.protocol import Page, Profile
from kubedrill.agents.support.access import GatewayAccess, Journals
from kubedrill.agents.support.receivers import Receiver
from kubedrill.errors import InputError, KubedrillError, ProviderError
from kubedrill.kube.forwarding import LOOPBACK
from kubedrill.model.observers.endpoints import AWS_PORT, KUBERNETES_PORT, PORTS, urls
from kubedrill.record.ending import Ending
from kubedrill.record.telemetry import CapturedRequest
from kubedrill.waiting import wait_until

_JSON = {"Content-Type": "application/json"}
_ALERT_POLL_S = 1
_END_NOTICE_S = 2


def checked_address(address: str) -> str:
    """Resolves the value of --listen, and checks that it is an address of this machine."""
    try:
        found = socket.gethostbyname(address)
        socket.create_server((found, 0)).close()
    except (OSError, UnicodeError):
        found = None
    if found in (None, "0.0.0.0"):
        raise InputError(f"--listen needs an IPv4 address of this machine that the service can reach, not {address!r}")
    return str(found)


@dataclass(frozen=True)
class ServiceAgent:
    service: Receiver
    address: str
    """The address at which the service reaches this machine."""

    def profile(self) -> Profile:
        return Profile(name=f"service:{self.service}", identity=None, sandboxed=False, secrets=self.service.secrets)

    def respond(self, page: Page) -> Ending:
        # A live episode's id is its namespace, which the alerts and the telemetry also carry.
        name = page.access.names.shop if page.access else f"snapshot-{secrets.token_hex(4)}"
        with ExitStack() as outer, ExitStack() as stack:
            inbox = Inbox(page.snapshot, lambda: page.clock.left_s > 0)
            portal = outer.enter_context(start_blocking_portal())
            port = stack.enter_context(portal.wrap_async_context_manager(listening(self.address, inbox.handle)))
            reply_url = f"http://{self.address}:{port}"
            episode = {"version": 1, "id": name, "task": page.task, "reply_url": reply_url, "token": inbox.token}
            alerts = None
            if page.access:
                endpoints, kubeconfig = self._expose(page.access, inbox.token, portal, stack)
                episode |= {"mode": page.clock.conditions.mode, "namespace": name}
                episode |= {"endpoints": endpoints, "kubeconfig": kubeconfig}
                alerts = _AlertRelay(
                    self.service, outer.enter_context(page.access.journals()), name, is_ticket=page.is_ticket
                )
            else:
                episode |= {"mode": "offline", "snapshot_url": f"{reply_url}/snapshot.tar"}

            page.clock.start()
            episode["expires_at"] = datetime.fromtimestamp(time.time() + page.clock.left_s, UTC).isoformat()
            sender = _Sender(self.service, name, json.dumps(episode).encode(), alerts)
            reason = "cancelled"
            try:
                page.clock.runs_until(lambda: inbox.has_answer or sender.error)
                if not sender.error:
                    reason = "submission" if inbox.has_answer else "time limit"
            finally:
                sender.stop()
                # The service loses its access before it is told that the episode is over.
                stack.close()
                sender.announce_end(reason, page.clock.stop)
        # Once the service has answered, its work is graded even if a later post to it failed.
        if not inbox.has_answer and sender.error:
            raise sender.error
        return inbox.ending()

    def _expose(
        self, access: GatewayAccess, token: str, portal: BlockingPortal, stack: ExitStack
    ) -> tuple[dict[str, str], str]:
        """Makes the gateway reachable until the stack closes, and returns the service's endpoints and kubeconfig."""
        if self.address == LOOPBACK:
            ports = stack.enter_context(access.forwarded())
            return access.endpoints(LOOPBACK, ports), access.kubeconfig(LOOPBACK, ports[KUBERNETES_PORT])
        # Only Kubernetes and AWS ask for a credential, so the other ports stay on loopback.
        asking = [KUBERNETES_PORT, *([AWS_PORT] if access.credentials.aws else [])]
        direct = stack.enter_context(access.forwarded(self.address, asking))
        guarded = {
            port: stack.enter_context(portal.wrap_async_context_manager(guarding(self.address, local, token)))
            for port, local in stack.enter_context(access.forwarded(LOOPBACK, PORTS.values())).items()
        }
        aws = access.credentials.aws_variables(self.address, direct.get(AWS_PORT, 0))
        endpoints = urls(f"on-call:{token}@{self.address}", guarded) | aws
        return endpoints, access.kubeconfig(self.address, direct[KUBERNETES_PORT])


class _Sender:
    """Posts an episode's start, alerts and end to the service.

    It has its own thread, so that a service that is slow to reply holds up neither the clock nor Ctrl-C.
    """

    def __init__(self, service: Receiver, name: str, start_body: bytes, alerts: "_AlertRelay | None") -> None:
        self._service, self._name = service, name
        self._stopping = threading.Event()
        self._reason: SimpleQueue[str] = SimpleQueue()
        self.error: KubedrillError | None = None
        self._thread = threading.Thread(target=self._post, args=(start_body, alerts), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()

    def announce_end(self, reason: str, interrupted: threading.Event) -> None:
        self._reason.put(reason)
        # Each post has a deadline, so the thread ends.
        while self._thread.is_alive() and not interrupted.is_set():
            self._thread.join(0.2)
        self._thread.join(_END_NOTICE_S)

    def _post(self, start_body: bytes, alerts: "_AlertRelay | None") -> None:
        try:
            self._service.post("/episodes", start_body, _JSON)
        except KubedrillError as error:
            self.error = error
            return
        try:
            while alerts and not self._stopping.is_set():
                alerts.forward()
                self._stopping.wait(_ALERT_POLL_S)
        except KubedrillError as error:
            self.error = None if self._stopping.is_set() else error
        with suppress(ProviderError):
            ending = {"id": self._name, "reason": self._reason.get()}
            self._service.post(f"/episodes/{self._name}/end", json.dumps(ending).encode(), _JSON)


class _AlertRelay:
    """Forwards the webhooks of the episode's Alertmanager to the service, unchanged."""

    def __init__(self, service: Receiver, journals: Journals, episode: str, *, is_ticket: bool) -> None:
        self._service, self._journals, self._episode = service, journals, episode
        # Of the webhooks from before the page, only the latest of each group that is still firing is sent.
        groups: dict[str, CapturedRequest] = {}

        def firing() -> list[CapturedRequest]:
            groups.update({json.loads(posted.body)["groupKey"]: posted for posted in self._new_webhooks()})
            return [posted for posted in groups.values() if json.loads(posted.body)["status"] == "firing"]

        self._waiting = firing() if is_ticket else wait_until("Alertmanager sends its page", firing, timeout_s=30)

    def forward(self) -> None:
        due, self._waiting = [*self._waiting, *self._new_webhooks()], []
        for posted in due:
            self._service.post("/alerts", posted.body, posted.headers | {"X-Episode": self._episode})

    def _new_webhooks(self) -> list[CapturedRequest]:
        return [posted for piece in self._journals.read_new("pages", CapturedRequest) for posted in piece]
