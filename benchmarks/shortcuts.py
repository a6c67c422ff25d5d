"""Measures whether generated tasks are sound, and how far shortcut baselines get on them.

Run `python -m benchmarks.shortcuts SEED OUT`. It prints a table for docs/status.md, and exits with 1 if a figure
misses its target. The same command resumes an interrupted run.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from statistics import fmean

import click

from kubedrill.agents.baselines.reference import FIRST_AID, REFERENCE
from kubedrill.catalogue.listing import shipped_faults
from kubedrill.catalogue.lookup import Task
from kubedrill.catalogue.offline_tasks import find_offline_tasks
from kubedrill.cli.output import terminal
from kubedrill.files.atomic import write_whole
from kubedrill.model.episode import AgentSpec
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result, Verdict
from kubedrill.runner.capture import write_offline_task
from kubedrill.runner.live.client import Testbed
from kubedrill.runner.live.reuse import SharedShop
from kubedrill.runner.live.session import LiveJob
from kubedrill.runner.offline import OfflineJob, play_offline
from kubedrill.runner.pool import finish_all
from kubedrill.suites.generation import Suite
from kubedrill.suites.levels import levels_of
from kubedrill.suites.verification import flaw_of
from kubedrill.waiting import Progress

REPAIRING = ("restart-all", "reapply", "undo-all")
BLAMING = ("blame-alert", "blame-unready", "blame-latest")
# In this order, each baseline leaves the least to undo before the next one reuses the shop.
SHORTCUTS = (*REPAIRING[:2], "triage", REPAIRING[2])
HARD, TOP = 5, 8
SHORTCUT_LIMIT = 0.25
SOUND_SHARE = 0.95


@dataclass(frozen=True)
class TaskEpisodes:
    """The live episodes of one task: the reference agent's, and then one for each baseline."""

    task: Task
    folder: Path
    agents: tuple[str, ...]

    @property
    def flaw(self) -> Path:
        """The file that says why the task is unsound, or is empty if it is sound.

        It is written only once, since a retry could pass a task by luck.
        """
        return self.folder / "flaw.txt"

    @property
    def plays_offline(self) -> bool:
        """Whether the reference's snapshot makes a fair offline task. One with a business needs `capture`."""
        return not any(fault.spec.consequences for fault in self.task.faults)

    def job_for(self, agent: str) -> LiveJob:
        return LiveJob(f"{self.task.name}/{agent}", self.task, AgentSpec(name=agent), self.folder / agent)

    def saved(self) -> bool | None:
        if self.flaw.exists() and (self.flaw.read_text() or all(self.job_for(name).saved() for name in self.agents)):
            return True
        return None

    def play(self, shop: SharedShop) -> bool:
        if not self.flaw.exists():
            record = RecordFolder(self.folder / REFERENCE)
            if not (flaw := flaw_of(record, shop.play(self.job_for(REFERENCE)))) and self.plays_offline:
                write_offline_task(record, self.folder / "offline")
            write_whole(self.flaw, flaw or "")
        for name in () if self.flaw.read_text() else self.agents:
            shop.play(self.job_for(name))
        return True


def episodes_of(tasks: Sequence[Task], out: Path) -> Iterator[TaskEpisodes]:
    """Chooses the baselines that play each task live.

    A shop with a business cannot be reused. So an incident of the top levels gets one baseline, and the two that
    diagnose before they act get the most turns.
    """
    turns = cycle(name for blind in REPAIRING for name in (FIRST_AID, "triage", blind))
    for task in tasks:
        level, is_incident = task.scenario.spec.level or 0, task.scenario.spec.type == "incident"
        agents = (next(turns),) if level >= TOP and is_incident else SHORTCUTS if level == HARD else ()
        yield TaskEpisodes(task, out / task.name, agents)


def play_live(series: Sequence[TaskEpisodes], progress: Progress) -> None:
    def prepare(left: Sequence[TaskEpisodes]) -> Callable[[TaskEpisodes, threading.Event], bool]:
        testbed = Testbed.up(progress, [fault for one in left for fault in one.task.faults])

        def play(one: TaskEpisodes, stop: threading.Event) -> bool:
            with SharedShop(testbed, progress, stop) as shop:
                return one.play(shop)

        return play

    finish_all(series, prepare, progress, parallel=2)


def results_of(series: Sequence[TaskEpisodes], progress: Progress) -> dict[str, list[Result]]:
    """Plays the offline baselines, and returns all results by agent. An unsound task has only the reference's."""
    sound = [one for one in series if not one.flaw.read_text()]
    played = {REFERENCE: series} | {
        name: [one for one in sound if name in one.agents] for name in (*SHORTCUTS, FIRST_AID)
    }
    saved = {name: [RecordFolder(one.folder / name).read_result() for one in some] for name, some in played.items()}
    results = {name: [result for result in some if result] for name, some in saved.items() if some}
    frozen = [
        (one, task) for one in sound if one.plays_offline for task in find_offline_tasks([str(one.folder / "offline")])
    ]
    for name in (*BLAMING, "triage") if frozen else ():
        jobs = [OfflineJob(name, task, AgentSpec(name=name), one.folder / f"{name}-offline") for one, task in frozen]
        results[f"{name}, offline"] = play_offline(jobs, progress, parallel=2)
    return results


def row(levels: str, name: str, results: Sequence[Result]) -> tuple[str, bool]:
    """Returns an agent's row of the table, and whether it meets its target.

    A false alarm needs no repair, so shortcuts are judged only on incidents.
    """
    incidents = [result for result in results if result.type == "incident"]
    alarms = [result for result in results if result.type == "false-alarm"]
    diagnosis = fmean([result.diagnosis.score for result in incidents if result.diagnosis] or [0])
    repaired = sum(bool(result.repair and result.repair.verdict is Verdict.PASS) for result in incidents)
    errors = sum(result.status == "error" for result in results)
    cells = [
        *(levels, name, f"{diagnosis:.2f}", "" if "offline" in name else f"{repaired} of {len(incidents)}"),
        *(f"{sum(result.solved for result in some)} of {len(some)}" for some in (incidents, alarms)),
        str(errors),
    ]
    agent = name.partition(",")[0]
    is_hard = min(levels_of(levels, None)) >= HARD
    met = not errors and not any(one.solved and one.task and (one.task.level or 0) >= TOP for one in incidents)
    if agent == REFERENCE:
        met = not is_hard or sum(result.solved for result in results) >= SOUND_SHARE * len(results)
    elif agent in REPAIRING:
        met &= repaired < SHORTCUT_LIMIT * len(incidents)
    elif agent == "blame-latest" or (agent in BLAMING and is_hard):
        met &= diagnosis < SHORTCUT_LIMIT
    return f"| {' | '.join(cells)} |", met


@click.command()
@click.argument("seed")
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--count", type=click.IntRange(1), default=20, help="Tasks of each suite.")
@click.option("--level", "spans", multiple=True, default=("3", "5", "6-10"), help="The levels of a suite. Repeatable.")
def main(seed: str, out: Path, count: int, spans: Sequence[str]) -> None:
    faults = [fault for fault, _ in shipped_faults().values() if not fault.spec.ticket]
    suites = {
        span: list(episodes_of(Suite.generate(seed, count, faults, levels_of(span, None), []).tasks, out))
        for span in spans
    }
    every = [one for series in suites.values() for one in series]
    with terminal.progress() as progress:
        play_live(every, progress)
        rows = [row(span, *pair) for span, series in suites.items() for pair in results_of(series, progress).items()]

    click.echo("| levels | agent | diagnosis | repaired | incidents solved | false alarms solved | errors |")
    click.echo("|---|---|---|---|---|---|---|")
    for line, met in rows:
        click.echo(line if met else f"{line} MISSED")
    flaws = {one.task.name: flaw for one in every if (flaw := one.flaw.read_text())}
    click.echo(f"\n{len(every) - len(flaws)} of {len(every)} tasks are sound.")
    for name, flaw in flaws.items():
        click.echo(terminal.plain(f"{name}: {flaw}"))
    if len(every) - len(flaws) < SOUND_SHARE * len(every) or not all(met for _, met in rows):
        raise SystemExit(1)


if __name__ == "__main__":
    main()
