"""service:URL, a product that is already running. docs/services.md gives the protocol."""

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
from kubedrill.model.observers.endpoints import KUBERNETES_PORT, PORTS, urls
from kubedrill.record.ending import Ending
from kubedrill.record.telemetry import CapturedRequest
from kubedrill.waiting import wait_until

_JSON = {"Content-Type": "application/json"}
_ALERT_POLL_S = 1
_END_NOTICE_S = 2


def checked_address(address: str) -> str:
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
    """Of this machine, as the service reaches it."""

    def profile(self) -> Profile:
        return Profile(name=f"service:{self.service}", identity=None, sandboxed=False, secrets=self.service.secrets)

    def attend(self, page: Page) -> Ending:
        # Live, it is the namespace that the alerts and the telemetry name.
        name = page.access.names.shop if page.access else f"snapshot-{secrets.token_hex(4)}"
        with ExitStack() as ours, ExitStack() as stack:
            inbox = Inbox(page.snapshot, lambda: page.clock.left_s > 0)
            portal = ours.enter_context(start_blocking_portal())
            port = stack.enter_context(portal.wrap_async_context_manager(listening(self.address, inbox.handle)))
            reply_url = f"http://{self.address}:{port}"
            episode = {"version": 1, "id": name, "task": page.task, "reply_url": reply_url, "token": inbox.token}
            pager = None
            if page.access:
                endpoints, kubeconfig = self._expose(page.access, inbox.token, portal, stack)
                episode |= {"mode": page.clock.conditions.mode, "namespace": name}
                episode |= {"endpoints": endpoints, "kubeconfig": kubeconfig}
                pager = _AlertRelay(
                    self.service, ours.enter_context(page.access.journals()), name, is_ticket=page.is_ticket
                )
            else:
                episode |= {"mode": "offline", "snapshot_url": f"{reply_url}/snapshot.tar"}

            page.clock.start()
            episode["expires_at"] = datetime.fromtimestamp(time.time() + page.clock.left_s, UTC).isoformat()
            courier = _Sender(self.service, name, json.dumps(episode).encode(), pager)
            reason = "cancelled"
            try:
                page.clock.runs_until(lambda: inbox.has_answer or courier.error)
                if not courier.error:
                    reason = "submission" if inbox.has_answer else "time limit"
            finally:
                courier.stop()
                # Its access ends before it hears so.
                stack.close()
                courier.say_goodbye(reason, page.clock.stop)
        # Once it has answered, what it did stands, whether or not it still listens.
        if not inbox.has_answer and courier.error:
            raise courier.error
        return inbox.ending()

    def _expose(
        self, access: GatewayAccess, token: str, portal: BlockingPortal, stack: ExitStack
    ) -> tuple[dict[str, str], str]:
        """Makes the gateway reachable until the stack closes, and returns the service's endpoints and kubeconfig."""
        if self.address == LOOPBACK:
            ports = stack.enter_context(access.forwarded())
            return urls(LOOPBACK, ports), access.kubeconfig(LOOPBACK, ports[KUBERNETES_PORT])
        # The gateway asks for a credential only on the port for Kubernetes, so the others stay on loopback.
        kubernetes = stack.enter_context(access.forwarded(self.address, [KUBERNETES_PORT]))[KUBERNETES_PORT]
        guarded = {
            port: stack.enter_context(portal.wrap_async_context_manager(guarding(self.address, local, token)))
            for port, local in stack.enter_context(access.forwarded(LOOPBACK, PORTS.values())).items()
        }
        return urls(f"on-call:{token}@{self.address}", guarded), access.kubeconfig(self.address, kubernetes)


class _Sender:
    """Posts from a thread of its own, so that a service that is slow to reply holds up neither the clock nor Ctrl-C."""

    def __init__(self, service: Receiver, name: str, opening: bytes, pager: "_AlertRelay | None") -> None:
        self._service, self._name = service, name
        self._stopping = threading.Event()
        self._reason: SimpleQueue[str] = SimpleQueue()
        self.error: KubedrillError | None = None
        self._thread = threading.Thread(target=self._post, args=(opening, pager), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()

    def say_goodbye(self, reason: str, interrupted: threading.Event) -> None:
        self._reason.put(reason)
        # Each post has a deadline, so the thread ends.
        while self._thread.is_alive() and not interrupted.is_set():
            self._thread.join(0.2)
        self._thread.join(_END_NOTICE_S)

    def _post(self, opening: bytes, pager: "_AlertRelay | None") -> None:
        try:
            self._service.post("/episodes", opening, _JSON)
        except KubedrillError as error:
            self.error = error
            return
        try:
            while pager and not self._stopping.is_set():
                pager.pass_on()
                self._stopping.wait(_ALERT_POLL_S)
        except KubedrillError as error:
            self.error = None if self._stopping.is_set() else error
        with suppress(ProviderError):
            ending = {"id": self._name, "reason": self._reason.get()}
            self._service.post(f"/episodes/{self._name}/end", json.dumps(ending).encode(), _JSON)


class _AlertRelay:
    """Passes on what the episode's Alertmanager has sent, unchanged."""

    def __init__(self, service: Receiver, journals: Journals, episode: str, *, is_ticket: bool) -> None:
        self._service, self._journals, self._episode = service, journals, episode
        # What came before the page is history, but for the last word on each group that still fires.
        groups: dict[str, CapturedRequest] = {}

        def firing() -> list[CapturedRequest]:
            groups.update({json.loads(posted.body)["groupKey"]: posted for posted in self._news()})
            return [posted for posted in groups.values() if json.loads(posted.body)["status"] == "firing"]

        self._waiting = firing() if is_ticket else wait_until("Alertmanager sends its page", firing, timeout_s=30)

    def pass_on(self) -> None:
        due, self._waiting = [*self._waiting, *self._news()], []
        for posted in due:
            self._service.post("/alerts", posted.body, posted.headers | {"X-Episode": self._episode})

    def _news(self) -> list[CapturedRequest]:
        return [posted for piece in self._journals.news("pages", CapturedRequest) for posted in piece]
