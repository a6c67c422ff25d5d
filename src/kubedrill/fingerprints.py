"""Computes digests of the files that decide how an episode is played and graded.

A certificate and a result each record them, so a change to any of those files shows without anybody raising a number.
They are digests of the text: an edit to a comment counts too, since no tool can tell that an edit is harmless.
"""

import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from kubedrill import assets

# A path that starts with kubedrill/ is in the Python package, and any other is among the shipped files.
SOURCES = {
    "shop": (
        "apps/shop",
        "apps/overlay",
        "kubedrill/apps",
        "kubedrill/planning",
    ),
    "episodes": (
        "operator/kubedrill_operator",
        "manifests/namespaces",
        "manifests/observers",
        "manifests/operator",
        "manifests/roles",
        "manifests/workbench",
        "kubedrill/aws",
        "kubedrill/chaos",
        "kubedrill/episode",
        "kubedrill/kube",
        "kubedrill/observers",
        "kubedrill/sandbox",
        "kubedrill/snapshot",
        "kubedrill/waiting.py",
    ),
    "grading": ("kubedrill/grading", "kubedrill/scoring", "kubedrill/record", "kubedrill/model", "kubedrill/files"),
    "cluster": (
        "images",
        "kind-config.yaml",
        "manifests/cluster",
        "requirements.lock",
        "kubedrill/images/definitions.py",
        "kubedrill/versions.py",
    ),
    "certification": (
        "kubedrill/certification",
        "kubedrill/agents/baselines",
        "kubedrill/runner/live/reuse.py",
    ),
}


def shop_version() -> str:
    """Identifies the shop and the way that a live episode is played. Grading a result again cannot renew it."""
    return fingerprint("shop", "episodes")


def grading_version() -> str:
    """Identifies the code that turns a record into a result."""
    return fingerprint("grading")


@cache
def fingerprint(*parts: str) -> str:
    """Returns one digest of these parts of SOURCES. It is the same in a checkout and in a wheel, on any platform."""
    whole = hashlib.sha256()
    for name, path in (file for part in parts for source in SOURCES[part] for file in _files(source)):
        # Git may check a file out with Windows line ends.
        text = path.read_bytes().replace(b"\r\n", b"\n")
        whole.update(f"{hashlib.sha256(text).hexdigest()}  {name}\n".encode())
    return whole.hexdigest()[:12]


def _files(source: str) -> Iterator[tuple[str, Path]]:
    """Yields each file of a source with its name, and leaves out what Python, editors and file managers put there."""
    root = assets.PACKAGE.parent if source.startswith("kubedrill/") else assets.ROOT
    top = root / source
    for path in sorted(top.rglob("*")) if top.is_dir() else [top]:
        name = path.relative_to(root)
        is_stray = any(part.startswith(".") or part.endswith("~") or part == "__pycache__" for part in name.parts)
        if not (is_stray or path.is_dir()):
            yield name.as_posix(), path
