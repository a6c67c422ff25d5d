"""Finds results, and gathers them into entries: one agent's run, with its shards merged."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kubedrill.errors import InputError
from kubedrill.model.conditions import Named, words_of
from kubedrill.model.record import RecordFolder, read_lines, read_model
from kubedrill.model.result import Mode, Result
from kubedrill.model.run import ERRORS_FILE, RUN_FILE, FailedTry, Run

TaskKey = tuple[str, str]
"""A task's name and digest."""


@dataclass(frozen=True)
class Played:
    folder: Path
    result: Result

    @property
    def label(self) -> str:
        return f"{self.result.scenario}/{self.folder.name}"

    @property
    def task(self) -> TaskKey:
        return self.result.scenario, self.result.task.digest if self.result.task else ""


@dataclass
class Entry:
    agent: str
    mode: Mode
    identity: tuple[object, ...]
    folders: list[Path]
    episodes: list[Played]
    conditions: Named = field(default_factory=dict)
    planned: set[str] = field(default_factory=set)
    """The labels of all that its run is to have, if it says."""
    digests: dict[str, str] = field(default_factory=dict)
    """Of its run's tasks, played here or not."""
    failed_tries: list[FailedTry] = field(default_factory=list)
    label: str = ""

    @property
    def name(self) -> str:
        return f"{self.agent} [{words_of(self.conditions)}]" if self.conditions else self.agent

    @property
    def graded(self) -> list[Played]:
        return [played for played in self.episodes if played.result.status == "graded"]

    @property
    def incidents(self) -> list[Played]:
        return [played for played in self.graded if played.result.type != "false-alarm"]

    @property
    def missing(self) -> list[str]:
        return sorted(self.planned - {played.label for played in self.episodes})

    def takes(self, other: "Entry") -> bool:
        """Two runs that both graded one episode are two runs, such as two nights', and not shards."""
        ours = {played.label for played in self.graded}
        agree = all(self.digests.get(name, digest) == digest for name, digest in other.digests.items())
        return self.identity == other.identity and agree and ours.isdisjoint(played.label for played in other.graded)

    def merge(self, other: "Entry") -> None:
        both = sorted([*self.episodes, *other.episodes], key=lambda played: played.result.status == "graded")
        self.episodes = sorted({played.label: played for played in both}.values(), key=_order)
        self.folders += other.folders
        self.planned |= other.planned
        self.digests |= other.digests
        self.failed_tries += other.failed_tries


def find_entries(outs: Sequence[Path], *, public: bool = False) -> list[Entry]:
    """A folder's name may name a task, so a public label has a number in its place."""
    runs: dict[Path, dict[Path, Played]] = {}
    for out in outs:
        folders = list(_result_folders(out))
        # A shard is empty if there are more shards than episodes.
        if not folders and not (out / RUN_FILE).is_file():
            raise InputError(f"there is no result in {out}; give the --out folder of a run")
        for folder in folders:
            if result := RecordFolder(folder).read_result():
                runs.setdefault(folder.parent.parent, {})[folder] = Played(folder, result)
    if not runs:
        raise InputError(f"nothing has been played yet in {outs[0]}")

    entries: list[Entry] = []
    for entry in (entry for root, found in runs.items() for entry in _entries_in(root, found.values())):
        if earlier := next((earlier for earlier in entries if earlier.takes(entry)), None):
            earlier.merge(entry)
        else:
            entries.append(entry)

    names = Counter((entry.name, entry.mode) for entry in entries)
    places = Counter((entry.name, entry.mode, entry.folders[0].name) for entry in entries)
    for number, entry in enumerate(entries, 1):
        place = entry.folders[0].name
        which = f"#{number}" if public or places[entry.name, entry.mode, place] > 1 else place
        entry.label = entry.name if names[entry.name, entry.mode] == 1 else f"{entry.name} ({which})"
    return entries


def by_task(episodes: Iterable[Played], value: Callable[[Result], float | None]) -> dict[TaskKey, list[float]]:
    """The values that are known."""
    found: dict[TaskKey, list[float]] = {}
    for played in episodes:
        if (known := value(played.result)) is not None:
            found.setdefault(played.task, []).append(float(known))
    return found


def _result_folders(out: Path) -> Iterable[Path]:
    seen = set()
    for path, children, files in os.walk(out, followlinks=True):
        folder = Path(path).resolve()
        # A hidden folder is a result that is still being written.
        children[:] = [] if folder in seen else sorted(child for child in children if not child.startswith("."))
        seen.add(folder)
        if "result.json" in files:
            children.clear()
            yield folder


def _entries_in(root: Path, episodes: Iterable[Played]) -> list[Entry]:
    """`submit` and the Python API may put the results of several agents into one folder."""
    run = read_model(root / RUN_FILE, Run) if (root / RUN_FILE).is_file() else None
    entries: dict[tuple[object, ...], Entry] = {}
    for played in sorted(episodes, key=_order):
        result, made = played.result, played.result.provenance
        agent = result.agent or "outside"
        terms = made and made.options.get("time_limit_s"), words_of(result.conditions)
        identity = (agent, result.mode, made and made.agent_digest, terms)
        new = Entry(agent, result.mode, identity, [root], [], result.conditions)
        entries.setdefault(identity, new).episodes.append(played)
    planned = run and (run.agent, run.mode, run.agent_digest, (run.time_limit_s, words_of(run.conditions)))
    if run and planned and (entry := entries.get(planned)):
        entry.planned = {f"{name}/{number + 1}" for name in run.tasks for number in range(run.repeats)}
        entry.digests = dict(run.tasks)
        entry.failed_tries = read_lines(root / ERRORS_FILE, FailedTry) or []
    return list(entries.values())


def _order(played: Played) -> tuple[str, int, str]:
    return played.result.scenario, len(played.folder.name), played.folder.name
