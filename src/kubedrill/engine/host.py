"""Installs the Debian packages that the host needs to build stand-in images or to run the private engine."""

import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from kubedrill.engine.commands import run
from kubedrill.errors import KubedrillError
from kubedrill.waiting import Progress

# Each Debian package maps to a program or a file whose presence shows that it is installed.
FOR_STAND_INS = {
    "mmdebstrap": "mmdebstrap",
    "debian-archive-keyring": "/usr/share/keyrings/debian-archive-keyring.gpg",
}
FOR_PRIVATE_ENGINE = {
    **FOR_STAND_INS,
    "iproute2": "ip",
    "iptables": "iptables",
    "runc": "runc",
    "socat": "socat",
}


class NoEngineError(KubedrillError):
    """No usable container engine is available until the user installs or starts something."""


def is_linux_root() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0


def install_missing(packages: Mapping[str, str], progress: Progress, *, otherwise: str) -> None:
    """Installs the missing packages with apt-get. Where it cannot, the error is `otherwise` plus their names."""
    missing = [name for name, marker in packages.items() if not _is_present(marker)]
    if not missing:
        return
    if not (is_linux_root() and shutil.which("apt-get")):
        raise NoEngineError(f"{otherwise} {', '.join(missing)}.")
    progress(f"Installing on this machine with apt-get: {', '.join(missing)}")
    env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    apt = ["apt-get", "--option=DPkg::Lock::Timeout=120"]
    run([*apt, "update"], env=env, timeout_s=300)
    run([*apt, "install", "--yes", "--no-install-recommends", *missing], env=env, timeout_s=600)


def _is_present(marker: str) -> bool:
    return Path(marker).exists() if marker.startswith("/") else shutil.which(marker) is not None
