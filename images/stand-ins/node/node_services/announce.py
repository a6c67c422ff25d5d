"""A CNI plug-in that holds a new pod back until this node's rules know its address.

A pod's status shows its address only after its containers have started. Rules that waited for that
would drop the pod's first packets, and a lost DNS query costs five seconds.
"""

import json
import os
import socket
import sys
from pathlib import Path

CNI_VERSION = "0.4.0"
SOCKET = Path("/run/pod-network.sock")
LEASES = Path("/run/pod-leases")
WAIT_S = 10


def leases() -> dict[str, str]:
    """The address of each pod on this node, by the pod's uid."""
    found = {}
    for lease in LEASES.iterdir():
        try:
            uid, _, address = str(lease.readlink()).partition("=")
        except FileNotFoundError:
            continue
        found[uid] = address
    return found


def _announce(lease: Path, address: str) -> None:
    uid = dict(pair.split("=", 1) for pair in os.environ["CNI_ARGS"].split(";"))["K8S_POD_UID"]
    # A link, because it appears together with its content.
    lease.symlink_to(f"{uid}={address}")
    with socket.socket(socket.AF_UNIX) as service:
        service.settimeout(WAIT_S + 1)
        service.connect(str(SOCKET))
        service.sendall(f"{uid}\n".encode())
        if not service.recv(1):
            sys.exit(f"pod-network.service did not learn of pod {uid} in {WAIT_S} s")


def main() -> None:
    command = os.environ["CNI_COMMAND"]
    if command == "VERSION":
        json.dump({"cniVersion": CNI_VERSION, "supportedVersions": [CNI_VERSION]}, sys.stdout)
        return
    config = json.load(sys.stdin)
    lease = LEASES / os.environ["CNI_CONTAINERID"]
    if command == "ADD":
        _announce(lease, config["prevResult"]["ips"][0]["address"].partition("/")[0])
        json.dump(config["prevResult"], sys.stdout)
    elif command == "DEL":
        lease.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
