"""Fetches packages into a build context. The host does this, because the private engine has no route out."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from uv import find_uv_bin

from kubedrill import versions
from kubedrill.engine import debian
from kubedrill.engine.commands import run
from kubedrill.engine.home import Home
from kubedrill.errors import InputError, KubedrillError
from kubedrill.images import conda
from kubedrill.model.problems import suggestion

_MACHINES = {"amd64": "x86_64", "arm64": "aarch64"}


@dataclass(frozen=True)
class Wheels:
    """Installs the context's requirements.txt into wheels/, at the versions in its requirements.lock."""

    architecture: str
    python: str = versions.PYTHON_IN_IMAGES

    def fetch(self, context: Path, home: Home) -> None:
        if self.architecture not in _MACHINES:
            raise KubedrillError(f"the engine runs on {self.architecture}; use one on amd64 or arm64")
        flags = {
            "--requirement": "requirements.txt",
            "--constraint": "requirements.lock",
            "--target": "wheels",
            "--python": sys.executable,
            "--python-version": self.python,
            "--python-platform": f"{_MACHINES[self.architecture]}-manylinux_2_36",
            "--only-binary": ":all:",
            "--link-mode": "copy",
        }
        install = [find_uv_bin(), "pip", "install", *(f"{flag}={value}" for flag, value in flags.items())]
        run(install, cwd=context, timeout_s=900)
        # These scripts name the host's interpreter.
        shutil.rmtree(context / "wheels/bin", ignore_errors=True)
        _make_world_readable(context / "wheels")


@dataclass(frozen=True)
class Programs:
    """Puts the named programs from conda-forge's packages into the context's programs/."""

    specs: tuple[str, ...]
    names: tuple[str, ...]

    def fetch(self, context: Path, home: Home) -> None:
        source = conda.fetch(home, self.specs)
        (context / "programs").mkdir()
        for name in self.names:
            if not (source / name).is_file():
                hint = suggestion(name, [path.name for path in source.glob("*")])
                raise InputError(f"there is no program {name} in {', '.join(self.specs)}{hint}")
            os.link((source / name).resolve(), context / "programs" / name)
        _make_world_readable(context / "programs")


@dataclass(frozen=True)
class RootFilesystem:
    """Builds rootfs.tar: Debian with the context's packages.txt, installed under the settings in its etc/."""

    suite: str = debian.SUITE

    def fetch(self, context: Path, home: Home) -> None:
        debian.bootstrap(
            context / "rootfs.tar",
            (context / "packages.txt").read_text().split(),
            "--variant=apt",
            "--setup-hook=sync-in etc /etc",
            # The first packages are unpacked without dpkg. --dpkgopt would trim them too, but very slowly.
            '--essential-hook=rm -rf "$1"/usr/share/info/* "$1"/usr/share/locale/* "$1"/usr/share/man/*',
            # With no sources, `apt-get update` and `install` succeed without a network.
            '--customize-hook=rm -f "$1"/etc/apt/sources.list "$1"/etc/apt/sources.list.d/*',
        )


def _make_world_readable(directory: Path) -> None:
    # Whatever the user's umask, the images' user must be able to read these.
    for path in [directory, *directory.rglob("*")]:
        path.chmod(0o755 if path.stat().st_mode & 0o100 else 0o644)
