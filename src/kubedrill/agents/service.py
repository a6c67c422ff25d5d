"""service:URL, a product that is already running. docs/services.md gives the protocol."""

import json
import secrets
import socket
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from kubedrill.agents.access import Journals
from kubedrill.agents.inbox import Inbox
from kubedrill.agents.outside import Page, Profile
from kubedrill.agents.receivers import Receiver
from kubedrill.errors import InputError, ProviderError
from kubedrill.model.ending import ANSWER_FILE, Ending
from kubedrill.model.endpoints import KUBERNETES_PORT, urls
from kubedrill.model.telemetry import Posted
from kubedrill.waiting import wait_until

_JSON = {"Content-Type": "application/json"}
_PAGES_S = 1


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
        with ExitStack() as stack:
            inbox = stack.enter_context(Inbox(self.address, page.snapshot))
            episode = {"version": 1, "id": name, "task": page.task, "reply_url": inbox.url, "token": inbox.token}
            pager = None
            if page.access:
                ports = stack.enter_context(page.access.forwarded(self.address))
                endpoints = urls(self.address, ports)
                kubeconfig = page.access.kubeconfig(self.address, ports[KUBERNETES_PORT])
                episode |= {"mode": "live", "namespace": name, "endpoints": endpoints, "kubeconfig": kubeconfig}
                pager = _Pager(self.service, stack.enter_context(page.access.journals()), name)
            else:
                episode |= {"mode": "offline", "snapshot_url": f"{inbox.url}/snapshot.tar"}

            page.clock.start()
            episode["expires_at"] = datetime.fromtimestamp(time.time() + page.clock.left_s, UTC).isoformat()
            self.service.post("/episodes", json.dumps(episode).encode(), _JSON)
            reason = "cancelled"
            try:
                answered = page.clock.runs_until(lambda: _is_answered(inbox, pager))
                ending = Ending.left(dict(inbox.files), ended_by="submission" if answered else "time limit")
                reason = ending.ended_by
                return ending
            finally:
                # Its access ends before it hears so. If it has stopped listening, what it did still stands.
                stack.close()
                with suppress(ProviderError):
                    self.service.post(
                        f"/episodes/{name}/end", json.dumps({"id": name, "reason": reason}).encode(), _JSON
                    )


class _Pager:
    """Passes on what the episode's Alertmanager has sent, unchanged."""

    def __init__(self, service: Receiver, journals: Journals, episode: str) -> None:
        self._service, self._journals, self._episode = service, journals, episode
        self._asked_at = 0.0
        # What came before the page is history, but for the last word on each group that still fires.
        groups: dict[str, Posted] = {}

        def firing() -> list[Posted]:
            groups.update({json.loads(posted.body)["groupKey"]: posted for posted in self._news()})
            return [posted for posted in groups.values() if json.loads(posted.body)["status"] == "firing"]

        self._waiting = wait_until("Alertmanager sends its page", firing, timeout_s=30)

    def pass_on(self) -> None:
        if time.monotonic() - self._asked_at < _PAGES_S:
            return
        due, self._waiting = [*self._waiting, *self._news()], []
        for posted in due:
            self._service.post("/alerts", posted.body, posted.headers | {"X-Episode": self._episode})
        self._asked_at = time.monotonic()

    def _news(self) -> list[Posted]:
        return [posted for piece in self._journals.news("pages", Posted) for posted in piece]


def _is_answered(inbox: Inbox, pager: _Pager | None) -> bool:
    if pager and ANSWER_FILE not in inbox.files:
        pager.pass_on()
    return ANSWER_FILE in inbox.files
