"""HTTP servers that tests set up on loopback."""

import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from kubedrill.assets import ROOT
from kubedrill.waiting import wait_until


@dataclass
class Request:
    path: str
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Server:
    port: int = 0
    requests: list[Request] = field(default_factory=list)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"


@contextmanager
def scripted_server(answer, tls=None):
    """`answer` takes a Request, and gives a status, a body that is bytes or JSON, and perhaps headers."""
    server = Server()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = Request(self.path, self.headers, self.rfile.read(int(self.headers.get("Content-Length", 0))))
            server.requests.append(request)
            status, body, *headers = answer(request)
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(data),
                **dict(*headers),
            }.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        if tls:
            http.socket = tls.wrap_socket(http.socket, server_side=True)
        server.port = http.server_port
        threading.Thread(target=http.serve_forever, args=[0.05], daemon=True).start()
        yield server
        http.shutdown()


@contextmanager
def refusing_port():
    """One that is ours, and that nothing listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextmanager
def listening(*command):
    """Runs a program whose last argument is its port, and yields it with its address."""
    with refusing_port() as port:
        pass

    def answers():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([*command, str(port)], stdout=subprocess.PIPE, text=True) as process:
        try:
            wait_until("the program listens", answers, timeout_s=120, interval_s=0.1)
            yield process, f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


def example_service():
    return listening(sys.executable, ROOT / "examples/service.py")
