"""Downloads kind and kubectl for this machine's platform into kubedrill's home directory."""

import hashlib
import platform
from pathlib import Path

import requests

from kubedrill import versions
from kubedrill.engine.home import Home
from kubedrill.errors import KubedrillError
from kubedrill.images import conda
from kubedrill.waiting import Progress

_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}


def path(home: Home, name: str) -> Path:
    """Returns the path that kind or kubectl has once it has been fetched."""
    return conda.directory(home, _specs()) / name


def fetch(home: Home, progress: Progress) -> None:
    if not conda.is_fetched(home, _specs()):
        progress(f"Fetching {' and '.join(_specs())} from conda-forge")
        conda.fetch(home, _specs())
    if _platform() in versions.KUBECTL_SHA256 and not path(home, "kubectl").exists():
        url = f"{versions.KUBECTL_RELEASE}/{_platform()}/kubectl"
        progress(f"Fetching {url}")
        _download(url, versions.KUBECTL_SHA256[_platform()], path(home, "kubectl"))


def _platform() -> str:
    return f"{platform.system().lower()}/{_ARCHITECTURES.get(platform.machine(), platform.machine())}"


def _specs() -> list[str]:
    kubectl = [] if _platform() in versions.KUBECTL_SHA256 else [f"kubernetes-client=={versions.KUBERNETES}"]
    return [f"kubernetes-kind=={versions.KIND}", *kubectl]


def _download(url: str, sha256: str, target: Path) -> None:
    try:
        reply = requests.get(url, timeout=60)
        reply.raise_for_status()
    except requests.RequestException as error:
        raise KubedrillError(f"cannot fetch {url}: {error}\nOr fetch it yourself, as the program {target}") from None
    if (found := hashlib.sha256(reply.content).hexdigest()) != sha256:
        raise KubedrillError(f"{url} came with the SHA-256 {found}, and not {sha256}. Is a proxy changing downloads?")
    draft = target.with_suffix(".draft")
    draft.write_bytes(reply.content)
    draft.chmod(0o755)
    draft.replace(target)
