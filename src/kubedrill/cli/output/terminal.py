"""What the user sees while waiting. Progress goes to standard error, which leaves --json output clean."""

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
    """Text from agents and logs, with nothing left in it that a terminal would obey."""
    return "".join(char if char.isprintable() or char == "\n" else ascii(char)[1:-1] for char in text)


def program() -> str:
    """How to run this program again, from any folder. `make demo` runs it from a .venv that is not on PATH."""
    return "kubedrill" if shutil.which("kubedrill") else shlex.quote(str(Path(sys.argv[0]).absolute()))


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    # Agents and logs supply some of the text, so none of it is read as markup.
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def progress(status: "RenderableType | None" = "working") -> Iterator[Progress]:
    """Print each step as it starts. A terminal gets a spinner and any `status`; a log gets a line every half minute."""
    from rich.text import Text

    screen = console(stderr=True)
    started = time.monotonic()
    news = threading.Event()
    finished = False

    def say(text: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - started), 60)
        screen.print(Text.assemble((f"{minutes:2}:{seconds:02} ", "dim"), plain(text)), soft_wrap=True)

    def report(step: str) -> None:
        news.set()
        say(step)

    def beat() -> None:
        while not finished:
            if not news.wait(_HEARTBEAT_S) and not screen.is_terminal:
                say("  still working")
            news.clear()

    threading.Thread(target=beat, daemon=True).start()
    try:
        with nullcontext() if status is None else screen.status(status):
            yield report
    finally:
        finished = True
        news.set()
