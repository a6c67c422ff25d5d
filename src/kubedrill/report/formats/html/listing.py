"""Lists every episode of a report, with the values by which the page filters and links them."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from kubedrill.record.result import Result
from kubedrill.report.failure_reasons import failure_of
from kubedrill.report.measures import FLAGS
from kubedrill.report.pooling.entries import Entry, SavedEpisode

_DIFFICULTIES = {"easy": 1, "medium": 3, "hard": 5}


@dataclass(frozen=True)
class Listed:
    entry: Entry
    saved: SavedEpisode
    repeats: Sequence[SavedEpisode]
    """This agent's episodes of the same task, this one included."""

    @property
    def solved_repeats(self) -> int:
        return sum(one.result.solved for one in self.repeats)

    @property
    def graded_repeats(self) -> int:
        return sum(one.result.status == "graded" for one in self.repeats)

    @property
    def level(self) -> int | None:
        """The task's level. A result from before there were levels has only the name of one."""
        return self.saved.facts.level or _DIFFICULTIES.get(self.saved.facts.difficulty or "")

    @property
    def filters(self) -> dict[str, list[str]]:
        """The values that this episode has for each filter."""
        result, facts = self.saved.result, self.saved.facts
        is_graded = result.status == "graded"
        return {
            "agent": [self.entry.label],
            "mode": [result.mode],
            "outcome": [
                outcome_of(result),
                *(["graded"] * is_graded),
                *(["unsolved"] * (is_graded and not result.solved)),
            ],
            "type": ["false alarm" if result.type == "false-alarm" else "incident or ticket"] * is_graded,
            "family": facts.families or ["no family"],
            "difficulty": [facts.difficulty or "unrated"],
            "level": [str(facts.level)] * bool(facts.level),
            "flag": [heading for heading, has in FLAGS.values() if is_graded and has(result)],
        }


def outcome_of(result: Result) -> str:
    return "error" if result.status == "error" else failure_of(result) or "solved"


def listed(entries: Sequence[Entry]) -> Iterator[Listed]:
    """Yields each agent's episodes by level and Fault, since the name of a generated task is only a hash."""
    for entry in entries:
        by_task: dict[str, list[SavedEpisode]] = {}
        for saved in entry.episodes:
            by_task.setdefault(saved.result.scenario, []).append(saved)
        rows = (Listed(entry, saved, repeats) for repeats in by_task.values() for saved in repeats)
        yield from sorted(rows, key=lambda row: (row.level or 0, row.saved.facts.families, row.saved.facts.faults))


def anchor_of(saved: SavedEpisode) -> str:
    """Returns an episode's link target. One based on position would lead elsewhere in a report with more episodes."""
    return f"episode-{hashlib.sha256(bytes(saved.folder)).hexdigest()[:12]}"
