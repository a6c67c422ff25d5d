"""A recipe describes an image by everything that goes into it. The image's tag is a hash of those inputs."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from kubedrill.engine.home import Home

# With a host in the name, an engine that lacks an image never asks a public registry for it.
LOCAL = "localhost/kubedrill"


@dataclass(frozen=True)
class File:
    content: bytes
    executable: bool = False


class Download(Protocol):
    """The packages that a build needs. Its repr is hashed into the tag, so it must identify them exactly."""

    def fetch(self, context: Path, home: Home) -> None: ...


@dataclass(frozen=True)
class Recipe:
    repository: str
    files: Mapping[str, File]
    """The files of the build context. Without a Dockerfile, the image is the rootfs.tar that the download leaves."""
    parents: Mapping[str, "Recipe | str"] = field(default_factory=dict)
    """The value of each ARG in the Dockerfile: another recipe, or the reference of an image that the engine has."""
    download: Download | None = None
    given_tag: str | None = None
    """A tag to use in place of the computed one, for an image whose inputs have been hashed elsewhere."""

    @cached_property
    def tag(self) -> str:
        if self.given_tag:
            return self.given_tag
        files = [
            (name, file.executable, hashlib.sha256(file.content).hexdigest())
            for name, file in sorted(self.files.items())
        ]
        inputs = (files, sorted(self.arguments.items()), self.download)
        return hashlib.sha256(repr(inputs).encode()).hexdigest()[:7]

    @property
    def reference(self) -> str:
        """The image's full name in the engine."""
        return f"{LOCAL}/{self.repository}:{self.tag}"

    @property
    def arguments(self) -> dict[str, str]:
        return {name: reference_of(parent) for name, parent in self.parents.items()}

    def write_context(self, context: Path) -> None:
        # Modes are set explicitly, so that an image does not depend on the umask of a checkout.
        for name, file in self.files.items():
            path = context / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(file.content)
            path.chmod(0o755 if file.executable else 0o644)
        for directory in filter(Path.is_dir, context.rglob("*")):
            directory.chmod(0o755)


def reference_of(image: Recipe | str) -> str:
    return image if isinstance(image, str) else image.reference


def read(source: Path, name: str = "", *, without: Path | None = None, hidden_too: bool = False) -> dict[str, File]:
    """Reads a file, or the files of a directory, and returns them by their paths under `name` in a build context.

    They are read only once, so an edit during a build cannot put other content under the tag.
    """
    paths = {Path(name or source.name): source}
    if source.is_dir():
        files = (path for path in source.rglob("*") if path.is_file() and without not in path.parents)
        inside = (path.relative_to(source) for path in files)
        kept = (path for path in inside if not any(_is_ignored(part, hidden_too=hidden_too) for part in path.parts))
        paths = {name / path: source / path for path in kept}
    return {
        target.as_posix(): File(path.read_bytes(), bool(path.stat().st_mode & 0o100)) for target, path in paths.items()
    }


def _is_ignored(name: str, *, hidden_too: bool) -> bool:
    return name in ("__pycache__", ".git") or (name.startswith(".") and not hidden_too)
