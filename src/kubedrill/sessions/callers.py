"""Allots result folders to agents that drive their own episode: a Python loop, an MCP client or a user of `open`.

No run lists these episodes, so a report could not tell that one is missing. Each therefore has an error as its result
from the page on, which its grade replaces.
"""

import itertools
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from kubedrill.agents.protocol import Page, Profile
from kubedrill.agents.support.secret_patterns import secrets_of
from kubedrill.agents.support.secrets import Secrets
from kubedrill.errors import InputError, KubedrillError
from kubedrill.files.atomic import atomic_dir, is_free, make_folder
from kubedrill.record.ending import Ending
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import ErrorSource, Mode
from kubedrill.runner.job import Job

_THIS_PROCESS = secrets.token_hex(4)


def name_for(given: str | None, interface: str) -> str:
    """Returns the agent's name. One with none is named after this process, so that no report pools it with another."""
    return f"{interface}-{_THIS_PROCESS}" if given is None else given


@dataclass(frozen=True)
class Caller:
    """An agent of which kubedrill knows only the name."""

    name: str

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name.strip() and self.name.isprintable()):
            raise InputError(f"the agent's name must be one line of text, not {self.name!r}")

    def profile(self) -> Profile:
        # The caller shares this process, and an exception of its model's client can quote a key. A value in its name
        # is only a stand-in for one, such as "ollama".
        keys = Secrets.of(value for value in secrets_of(os.environ) if value not in self.name)
        # We give it only the workbench, but cannot know what else it has.
        return Profile(name=self.name, identity=None, sandboxed=False, secrets=keys)

    def respond(self, page: Page) -> Ending:
        raise KubedrillError(f"the episode that {self.name} had answered is no longer in the cluster")


def lock_of(folder: Path) -> BaseFileLock:
    """Returns the lock that is held by whoever plays into this result folder."""
    return FileLock(folder.with_name(f".{folder.name}.lock"), thread_local=False)


@contextmanager
def locked_if_idle(folder: Path) -> Iterator[bool]:
    """Holds a result folder's lock for the block, or yields False if another command holds it."""
    try:
        held = lock_of(folder).acquire(blocking=False)
    except Timeout:
        yield False
        return
    except OSError as error:
        raise InputError(f"cannot write to {folder.parent}: {error.strerror}") from None
    with held:
        yield True


@contextmanager
def next_folder(parent: Path) -> Iterator[Path]:
    """Yields the first free repeat's folder, which no other thread or process takes during the block."""
    make_folder(parent)
    for folder in filter(is_free, (parent / str(number) for number in itertools.count(1))):
        with locked_if_idle(folder) as is_ours:
            if is_ours and is_free(folder):
                yield folder
                return


def save_error(job: Job, mode: Mode, source: ErrorSource, error: str) -> None:
    """Saves an error as the episode's result, unless it has been graded."""
    if (saved := RecordFolder(job.folder).read_result()) and saved.status == "graded":
        return
    with atomic_dir(job.folder) as whole:
        RecordFolder(whole).save_result(job.failure(mode, source, error))
