"""What the user sees while waiting. Progress goes to standard error, which leaves --json output clean."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from kubedrill.waiting import Progress

_HEARTBEAT_S = 30


def console(*, stderr: bool = False) -> Console:
    # Agents and logs supply some of the text, so none of it is read as markup.
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


@contextmanager
def progress() -> Iterator[Progress]:
    """Print each step as it starts. A terminal gets a spinner; a log gets a line every half minute."""
    screen = console(stderr=True)
    started = time.monotonic()
    news = threading.Event()
    finished = False

    def say(text: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - started), 60)
        screen.print(Text.assemble((f"{minutes:2}:{seconds:02} ", "dim"), text), soft_wrap=True)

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
        with screen.status("working"):
            yield report
    finally:
        finished = True
        news.set()
