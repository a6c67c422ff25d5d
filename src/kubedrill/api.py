"""The Python API, for an agent with its own loop: open an episode, act, submit, and get the result.

with open_episode("missing-image", out="out/mine") as episode:
    print(episode.task, episode.shell("kubectl get pods"))
    result = episode.submit({"contributing_factors": [...]})
"""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from kubedrill.agents.support.shell import DEFAULT_TIMEOUT_S, Output
from kubedrill.errors import EpisodeOverError, InputError, KubedrillError, ProviderError
from kubedrill.record.result import Mode, Result, Usage
from kubedrill.sessions.callers import name_for
from kubedrill.sessions.own_loop import OwnLoop, open_loop

__all__ = [
    "Episode",
    "EpisodeOverError",
    "InputError",
    "KubedrillError",
    "Output",
    "ProviderError",
    "Result",
    "Usage",
    "open_episode",
]


class Episode:
    """An open episode, as `open_episode` yields it."""

    def __init__(self, loop: OwnLoop) -> None:
        self._loop = loop

    @property
    def task(self) -> str:
        """The text of task.md."""
        return self._loop.task

    @property
    def mode(self) -> Mode:
        return self._loop.mode

    @property
    def folder(self) -> Path:
        """The folder that the result and the record will be saved in."""
        return self._loop.folder

    def shell(self, command: str, timeout_s: float = DEFAULT_TIMEOUT_S) -> Output:
        """Runs bash in the workbench. Raises EpisodeOverError after `submit`, or once the time is up."""
        if not isinstance(command, str):
            raise InputError(f"the command must be text for bash, not {command!r}")
        if not (isinstance(timeout_s, int | float) and timeout_s >= 0):
            raise InputError(f"timeout_s must be a number of seconds, not {timeout_s!r}")
        return self._loop.shell(command, timeout_s)

    def note(self, role: str, text: str) -> None:
        """Adds a message to the transcript, which already has each command and its output."""
        self._loop.transcript.add(str(role), str(text))

    def submit(self, answer: Mapping[str, object] | str | None = None, *, usage: Usage | None = None) -> Result:
        """Ends the episode, and waits for its grade. With no `answer`, the workbench's agent_output.json is graded.

        If the time has already run out, that file was graded, and `answer` is ignored.
        """
        if not isinstance(usage, Usage | None):
            raise InputError(f"usage must be a kubedrill.api.Usage, not {usage!r}")
        try:
            text = answer if answer is None or isinstance(answer, str) else json.dumps({**answer})
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError(f"the answer must be text, or a mapping that JSON can hold: {error}") from None
        self._loop.end("submission", text, usage)
        return self._loop.result()


@contextmanager
def open_episode(
    scenario: str | os.PathLike[str],
    *,
    app: str | os.PathLike[str] = "shop",
    out: str | os.PathLike[str] = "out",
    agent: str | None = None,
    time_limit_s: int = 1800,
    progress: Callable[[str], None] | None = None,
) -> Iterator[Episode]:
    """Opens an episode, and yields it once the agent is paged.

    `scenario` is one task, live or offline, as `kubedrill run` takes it, and `app` is its --app. `agent` is the name in
    the result, which goes to OUT/<scenario>/<the next free number>. By default each run of your program gets a
    new name.

    Leaving the block without submitting grades the episode as it stands, even on an exception. Raise ProviderError to
    have it saved as an error of your model's provider instead.
    """
    for name, path in (("scenario", scenario), ("app", app), ("out", out)):
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"{name} must be text or a path, not {path!r}")
    if not (progress is None or callable(progress)):
        raise InputError(f"progress must be a function such as print, not {progress!r}")
    agent = name_for(agent, "python")
    say = progress or (lambda _: None)
    with open_loop(os.fspath(scenario), Path(out), agent, time_limit_s, say, app=os.fspath(app)) as loop:
        yield Episode(loop)
