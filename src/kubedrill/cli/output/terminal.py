"""Prints progress and untrusted text to the terminal. Progress goes to standard error, which keeps --json clean."""

import shlex
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from kubedrill.waiting import Progress

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

_HEARTBEAT_S = 30


def plain(text: str) -> str:
    """Escapes the control characters in text from agents and logs, so that a terminal does not act on them."""
    return "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)


def program() -> str:
    """Returns the command that runs kubedrill from any folder. `make demo` uses a .venv that is not on PATH."""
    return "kubedrill" if shutil.which("kubedrill") else shlex.quote(str(Path(sys.argv[0]).absolute()))


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    # Agents and logs supply some of the text, so none of it is read as markup.
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def progress(status: "RenderableType | None" = "working") -> Iterator[Progress]:
    """Yields a function that prints each step with the time elapsed.

    A terminal also gets a spinner with any `status`. A log gets a line after each half minute of silence.
    """
    from rich.text import Text

    screen = console(stderr=True)
    started = time.monotonic()
    has_reported = threading.Event()
    finished = False

    def say(text: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - started), 60)
        screen.print(Text.assemble((f"{minutes:2}:{seconds:02} ", "dim"), plain(text)), soft_wrap=True)

    def report(step: str) -> None:
        has_reported.set()
        say(step)

    def beat() -> None:
        while not finished:
            if not has_reported.wait(_HEARTBEAT_S) and not screen.is_terminal:
                say("  still working")
            has_reported.clear()

    threading.Thread(target=beat, daemon=True).start()
    try:
        with nullcontext() if status is None else screen.status(status):
            yield report
    finally:
        finished = True
        has_reported.set()
