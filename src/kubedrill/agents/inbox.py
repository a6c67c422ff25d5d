"""Where a service puts the files that another agent would leave in its working directory."""

import hmac
import secrets
import tarfile
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, cast

from pydantic import ValidationError

from kubedrill.cluster.sandbox import pack
from kubedrill.errors import InputError
from kubedrill.model.ending import AGENT_FILES, ANSWER_FILE
from kubedrill.model.result import Usage
from kubedrill.scoring.answer import parse_answer


class Inbox(ThreadingHTTPServer):
    def __init__(self, address: str, snapshot: Mapping[str, Path], is_open: Callable[[], bool]) -> None:
        super().__init__((address, 0), _Handler)
        self.url, self.token = f"http://{address}:{self.server_port}", secrets.token_urlsafe(32)
        self.snapshot, self.is_open = snapshot, is_open
        self.files: dict[str, str] = {}
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    timeout = 60

    def do_GET(self) -> None:
        if inbox := self._inbox():
            if self.path != "/snapshot.tar" or not inbox.snapshot:
                return self._reply(404, "only an offline episode has something to get, at /snapshot.tar")
            self.send_response(200)
            self.send_header("Content-Type", "application/x-tar")
            self.end_headers()
            with suppress(ConnectionError), tarfile.open(fileobj=self.wfile, mode="w|") as tar:
                pack({f"snapshot/{name}": path for name, path in inbox.snapshot.items()}, tar)
        return None

    def do_POST(self) -> None:
        if inbox := self._inbox():
            self._reply(*self._take(inbox, self.path.removeprefix("/")))

    do_PUT = do_POST

    def log_message(self, format: str, *args: Any) -> None:
        """Not on the terminal, which shows the run."""

    def _take(self, inbox: Inbox, name: str) -> tuple[int, str]:
        length = self.headers.get("Content-Length", "")
        if name not in AGENT_FILES:
            return 404, f"post to one of /{', /'.join(AGENT_FILES)}"
        if not length.isdecimal():
            return 411, "give a Content-Length"
        if len(length) > 12 or int(length) > AGENT_FILES[name]:
            return 413, f"{name} may have {AGENT_FILES[name] // 1024} KiB"
        text = self.rfile.read(int(length)).decode("utf-8-sig", "replace")
        if ANSWER_FILE in inbox.files or not inbox.is_open():
            return 409, "the episode has ended"
        try:
            if name == ANSWER_FILE:
                parse_answer(text)
            elif name == "usage.json":
                Usage.model_validate_json(text)
        except (InputError, ValidationError) as error:
            return 400, f"{error}. The episode is still open"
        inbox.files[name] = text
        return 200, "taken"

    def _inbox(self) -> Inbox | None:
        inbox = cast(Inbox, self.server)
        offered = self.headers.get("Authorization", "").encode(errors="replace")
        if hmac.compare_digest(offered, f"Bearer {inbox.token}".encode()):
            return inbox
        self._reply(401, "send the episode's token as Authorization: Bearer TOKEN")
        return None

    def _reply(self, status: int, text: str) -> None:
        body = f"{text}\n".encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
