"""The live table of running episodes that a terminal shows during a run. A log gets a line for each step instead."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from rich.console import Group
from rich.table import Table
from rich.text import Text

from kubedrill.cli.output import terminal
from kubedrill.record.result import Result
from kubedrill.waiting import Progress


class Board:
    """The step that each running episode has reached, and the number of finished episodes by outcome."""

    def __init__(self, labels: Iterable[str]) -> None:
        self._labels = set(labels)
        self._running: dict[str, tuple[float, str]] = {}
        self._outcomes: Counter[str] = Counter()
        self._lock = threading.Lock()

    def step(self, line: str) -> bool:
        """Takes a line of progress, and returns whether the table shows it.

        A line about an episode starts with the episode's label and two spaces.
        """
        label, _, step = line.partition("  ")
        if label not in self._labels or step.startswith(("Graded", "Error")):
            return False
        with self._lock:
            self._running[label] = (self._running[label][0] if label in self._running else time.monotonic(), step)
        return True

    def finished(self, label: str, result: Result) -> None:
        with self._lock:
            self._running.pop(label, None)
            self._outcomes["in error" if result.error else "solved" if result.solved else "not solved"] += 1

    def __rich__(self) -> Group:
        table = Table("episode", "time", "step", box=None, pad_edge=False, header_style="dim")
        with self._lock:
            for label, (since, step) in self._running.items():
                took = timedelta(seconds=int(time.monotonic() - since))
                table.add_row(*(Text(terminal.plain(str(cell)), no_wrap=True) for cell in (label, took, step)))
            counts = "".join(f", {count} {outcome}" for outcome, count in self._outcomes.items())
            heading = Text(f"{self._outcomes.total()} of {len(self._labels)} done{counts}")
        return Group(heading, table) if table.row_count else Group(heading)


@contextmanager
def watching(labels: Iterable[str], *, prompts: bool) -> Iterator[tuple[Progress, Callable[[str, Result], None]]]:
    """Shows a run's progress, and yields the callbacks for a step and for a finished episode.

    With `prompts` there is no table, because it would be drawn over the approval prompts.
    """
    board, is_shown = Board(labels), terminal.console(stderr=True).is_terminal and not prompts
    with terminal.progress(None if prompts else board) as say:

        def progress(line: str) -> None:
            if not (board.step(line) and is_shown):
                say(line)

        yield progress, board.finished
