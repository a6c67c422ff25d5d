"""Keeps the address of each pod on this node, which the CNI plug-in /usr/lib/cni/announce reports.

A pod's status shows its address only after its containers have started. Rules that waited for that
would drop the pod's first packets, and a lost DNS query costs five seconds.
"""

import json
import socketserver
import threading
from collections.abc import Callable
from pathlib import Path

# The plug-in names both paths, and removes a lease itself.
_SOCKET = Path("/run/pod-network.sock")
_LEASES = Path("/run/pod-leases")
WAIT_S = 10


def addresses() -> dict[str, str]:
    """Returns the address of each pod on this node, by the pod's uid."""
    found = {}
    for lease in _LEASES.iterdir():
        try:
            uid, _, address = str(lease.readlink()).partition("=")
        except FileNotFoundError:
            continue
        found[uid] = address
    return found


def serve(await_rules: Callable[[str, str], bool]) -> None:
    """Answers the plug-in in the background, once `await_rules` has said that a pod's uid and address are enforced."""

    class Announcement(socketserver.StreamRequestHandler):
        timeout = WAIT_S

        def handle(self) -> None:
            sandbox, arguments = self.rfile.readline().decode().split()
            uid = dict(pair.split("=", 1) for pair in arguments.split(";"))["K8S_POD_UID"]
            result = json.load(self.rfile)["prevResult"]
            address = result["ips"][0]["address"].partition("/")[0]
            # A link, because it appears together with its content.
            (_LEASES / sandbox).symlink_to(f"{uid}={address}")
            if await_rules(uid, address):
                self.wfile.write(json.dumps(result).encode())

    class Listener(socketserver.ThreadingUnixStreamServer):
        daemon_threads = True
        # A whole shop starts at once.
        request_queue_size = 128

    _LEASES.mkdir(exist_ok=True)
    _SOCKET.unlink(missing_ok=True)
    threading.Thread(target=Listener(str(_SOCKET), Announcement).serve_forever, daemon=True).start()
