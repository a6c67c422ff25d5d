"""Groups saved results into entries. An entry is one agent's run on one set of terms, with its shards merged."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kubedrill.errors import InputError
from kubedrill.files.json_files import read_model
from kubedrill.model.conditions.spec import ActiveConditions
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result, TaskFacts
from kubedrill.record.results_folder import find_episodes
from kubedrill.record.run import ERRORS_FILE, RUN_FILE, FailedEpisode, Run, read_failed_episodes
from kubedrill.report.measures import Measure
from kubedrill.report.pooling.terms import Terms

TaskKey = tuple[str, str]
"""A task's name and digest."""


@dataclass(frozen=True)
class SavedEpisode:
    """An episode's result, and the folder that it was read from."""

    folder: Path
    result: Result

    @property
    def label(self) -> str:
        return f"{self.result.scenario}/{self.folder.name}"

    @property
    def facts(self) -> TaskFacts:
        """Returns what is known of the task, which for an error may be nothing."""
        return self.result.task or TaskFacts(digest="")

    @property
    def task(self) -> TaskKey:
        return self.result.scenario, self.facts.digest


@dataclass(eq=False)
class Entry:
    """The episodes that a report averages together, and shows as one agent."""

    terms: Terms
    conditions: ActiveConditions
    folders: list[Path]
    episodes: list[SavedEpisode] = field(default_factory=list)
    planned: set[str] = field(default_factory=set)
    """The labels of the episodes that run.json lists, and of those that were begun."""
    suite: dict[str, str] | None = None
    """The digest of each task in run.json. Results of `submit` and of the Python API have no such file."""
    failed_tries: list[FailedEpisode] = field(default_factory=list)
    name: str = ""
    """The agent's name as the report shows it."""
    label: str = ""
    """The name, with whatever sets this entry apart.

    `labels.label` sets both, since they depend on the other entries and on whether the report is public.
    """

    @property
    def graded(self) -> list[SavedEpisode]:
        return [episode for episode in self.episodes if episode.result.status == "graded"]

    @property
    def errors(self) -> list[SavedEpisode]:
        return [episode for episode in self.episodes if episode.result.status == "error"]

    @property
    def incidents(self) -> list[SavedEpisode]:
        """The graded incidents and tickets."""
        return [episode for episode in self.graded if episode.result.type != "false-alarm"]

    @property
    def false_alarms(self) -> list[SavedEpisode]:
        return [episode for episode in self.graded if episode.result.type == "false-alarm"]

    @property
    def missing(self) -> list[str]:
        return sorted(self.planned - {episode.label for episode in self.episodes})

    @property
    def ungraded(self) -> list[str]:
        """Returns the task's name once for each episode that ended in an error or has no result."""
        return [episode.result.scenario for episode in self.errors] + [name.rpartition("/")[0] for name in self.missing]

    def is_same_run(self, other: "Entry", *, is_copy: bool) -> bool:
        """Returns whether the other entry is more of this run: a shard, or a copy of its folder that was resumed.

        Two folders that both played one episode are two runs, such as two nights', even if one has only errors.
        """
        both_graded = self.graded and other.graded
        if self.terms.unversioned != other.terms.unversioned or (both_graded and self.terms != other.terms):
            return False
        ours, theirs = ({p.label for p in (entry.graded if is_copy else entry.episodes)} for entry in (self, other))
        return ours.isdisjoint(theirs) and self.suite == other.suite and (is_copy or self.suite is not None)

    def merge(self, other: "Entry") -> None:
        """Adds the other entry's episodes. Where both have an episode, a graded result wins over an error."""
        if other.graded:
            self.terms = other.terms
        both = sorted([*self.episodes, *other.episodes], key=lambda episode: episode.result.status == "graded")
        self.episodes = sorted({episode.label: episode for episode in both}.values(), key=_order)
        self.folders += other.folders
        self.planned |= other.planned
        self.failed_tries = list(dict.fromkeys([*self.failed_tries, *other.failed_tries]))


def find_entries(outs: Sequence[Path]) -> tuple[list[Entry], list[str]]:
    """Returns the entries in these folders, and a sentence about each thing there that was left out."""
    found = find_episodes(*outs)
    places = [*found.runs, *found.episodes, *found.copies]
    for out in outs:
        # A folder that was already searched under another name is not searched again.
        if not any(place.is_relative_to(out) or place.resolve().is_relative_to(out.resolve()) for place in places):
            raise InputError(f"there is no result in {out}; give the --out folder of a run")

    roots: dict[Path, list[Path]] = {}
    for folder in found.episodes:
        roots.setdefault(_root_of(folder), []).append(folder.resolve())
    # A run that has no result yet is shown too, unless it is an empty shard of another.
    roots |= {run.resolve(): [] for run in found.runs if run.resolve() not in roots}
    copied = {(_root_of(copy), _root_of(original)) for copy, original in found.copies.items()}

    entries: list[Entry] = []
    ignored = list(found.ignored)
    for root, folders in roots.items():
        for entry in _entries_in(root, folders, ignored):
            for earlier in entries:
                is_copy = any({(root, other), (other, root)} & copied for other in earlier.folders)
                if root not in earlier.folders and earlier.is_same_run(entry, is_copy=is_copy):
                    earlier.merge(entry)
                    break
            else:
                entries.append(entry)
    if not any(entry.episodes for entry in entries):
        raise InputError(f"nothing has been played yet in {outs[0]}")
    return entries, ignored


def by_task(episodes: Iterable[SavedEpisode], measure: Measure) -> dict[TaskKey, list[float]]:
    """Returns each task's values of a measure, without those that are unknown."""
    found: dict[TaskKey, list[float]] = {}
    for episode in episodes:
        if (known := measure(episode.result)) is not None:
            found.setdefault(episode.task, []).append(float(known))
    return found


def _root_of(episode: Path) -> Path:
    return episode.resolve().parent.parent


def _entries_in(root: Path, folders: Sequence[Path], ignored: list[str]) -> list[Entry]:
    """Returns the entries in one results folder.

    There may be several, since `submit`, the Python API and a resume after an upgrade can save results on different
    terms.
    """
    results = {folder: RecordFolder(folder).read_result() for folder in folders}
    episodes = sorted((SavedEpisode(folder, result) for folder, result in results.items() if result), key=_order)
    run = _read_run(root, ignored, is_needed=bool(folders))

    by_terms: dict[Terms, Entry] = {}
    for episode in episodes:
        if episode.result.status == "graded":
            terms = Terms.of(episode.result)
            by_terms.setdefault(terms, Entry(terms, episode.result.conditions, [root])).episodes.append(episode)
    entries = list(by_terms.values())

    if run:
        ours = [entry for entry in entries if entry.terms.unversioned == Terms.planned_by(run)]
        if not ours:
            entries += (ours := [Entry(Terms.planned_by(run), run.conditions, [root])])
        for entry in ours:
            entry.planned = run.labels
            entry.suite = run.tasks
        ours[0].failed_tries = _failed_episodes(root, ignored)

    for episode in episodes:
        if episode.result.status == "error":
            if not (owner := _owner_of(episode, entries)):
                entries.append(owner := Entry(Terms.of(episode.result), episode.result.conditions, [root]))
            owner.episodes.append(episode)
    for entry in entries:
        entry.episodes.sort(key=_order)

    for folder in (folder for folder, result in results.items() if not result):
        label = f"{folder.parent.name}/{folder.name}"
        if len(entries) == 1:
            entries[0].planned.add(label)
        elif not any(label in entry.planned for entry in entries):
            ignored.append(f"{folder} is left out, since it has no result to say whose episode it is")
    return entries


def _owner_of(error: SavedEpisode, entries: Sequence[Entry]) -> Entry | None:
    """Returns the entry that an episode in error belongs to, if there is one.

    The terms cannot simply be compared: an error may come before the versions are known, and the operator's errors have
    no provenance at all.
    """
    terms = Terms.of(error.result).unversioned
    if error.result.provenance:
        return next((entry for entry in entries if entry.terms.unversioned == terms), None)
    planners = (entry for entry in entries if error.label in entry.planned)
    namesakes = (e for e in entries if Terms(e.terms.agent, e.terms.mode, e.terms.conditions) == terms)
    return next(planners, None) or next(namesakes, None)


def _read_run(root: Path, ignored: list[str], *, is_needed: bool) -> Run | None:
    try:
        return read_model(root / RUN_FILE, Run) if (root / RUN_FILE).is_file() else None
    except InputError as error:
        if is_needed:
            raise
        # With no episode beside it, it may well be another tool's.
        ignored.append(f"{root} is left out: {error}")
        return None


def _failed_episodes(root: Path, ignored: list[str]) -> list[FailedEpisode]:
    """Reads errors.jsonl. A damaged line must not hold back the results."""
    lines = list(read_failed_episodes(root))
    ignored += (
        f"line {number} of {root / ERRORS_FILE} is left out, since it is damaged: there were more errors than are shown"
        for number, failed in enumerate(lines, 1)
        if not failed
    )
    return list(filter(None, lines))


def _order(episode: SavedEpisode) -> tuple[str, int, str]:
    return episode.result.scenario, len(episode.folder.name), episode.folder.name
