"""What this machine must have before it can build stand-ins or run the private engine."""

import os
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from kubedrill.engine.commands import run
from kubedrill.errors import KubedrillError
from kubedrill.waiting import Progress

# Debian packages, each with a program or a file that shows it is there.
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
    """No cluster can be had on this machine until the user installs or starts something."""


def is_linux_root() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0


def install_missing(packages: Mapping[str, str], progress: Progress, *, otherwise: str) -> None:
    """Install what is missing. Where that cannot be done, fail with `otherwise` and the packages' names."""
    missing = [name for name, sign in packages.items() if not _present(sign)]
    if not missing:
        return
    if not (is_linux_root() and shutil.which("apt-get")):
        raise NoEngineError(f"{otherwise} {', '.join(missing)}.")
    progress(f"Installing on this machine with apt-get: {', '.join(missing)}")
    env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    apt = ["apt-get", "--option=DPkg::Lock::Timeout=120"]
    run([*apt, "update"], env=env, timeout_s=300)
    run([*apt, "install", "--yes", "--no-install-recommends", *missing], env=env, timeout_s=600)


def _present(sign: str) -> bool:
    return Path(sign).exists() if sign.startswith("/") else shutil.which(sign) is not None
