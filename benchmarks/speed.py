"""Measures the testbed's time and memory against their targets: python -m benchmarks.speed OUT

It prints a table for docs/status.md. It replaces your cluster, and needs the machine to itself.
"""

import os
import shutil
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle, pairwise
from pathlib import Path
from statistics import fmean, median

import click

from benchmarks.floor import floor_s
from benchmarks.inventory import Inventory
from benchmarks.timing import timed_s
from kubedrill.agents.baselines.reference import REFERENCE
from kubedrill.catalogue.lookup import Task, find_tasks
from kubedrill.cli.output import terminal
from kubedrill.cluster import capacity
from kubedrill.model.episode import AgentSpec, EpisodeSpec
from kubedrill.record.folder import RecordFolder
from kubedrill.runner.live.client import Testbed
from kubedrill.waiting import Progress

TASKS = ("memory-quota", "missing-image", "blocked-ingress")
REPORT_RESULTS = 1000


@dataclass(frozen=True)
class SoloTiming:
    """The timings of an episode that had the cluster to itself."""

    to_page_s: float
    whole_s: float
    """The time from the Episode's creation until its result is on the disk."""
    agent_s: float


def play_alone(testbed: Testbed, task: Task, folder: Path, progress: Progress) -> SoloTiming:
    start = time.time()
    episode = testbed.start(task, EpisodeSpec(scenario=task.name, agent=AgentSpec(name=REFERENCE)))
    try:
        episode.follow(progress)
        result = episode.collect(folder)
    finally:
        episode.delete()
    if result.timing.agent_s is None:
        raise click.ClickException(f"{task.name} ended in an error: {result.error}")
    return SoloTiming(RecordFolder(folder).marks()["paged"] - start, time.time() - start, result.timing.agent_s)


@contextmanager
def sampling(inventory: Inventory) -> Iterator[list[float]]:
    """Yields a list that gains a sample of the node's memory, in GB, every few seconds while the block runs."""
    samples, stop = [], threading.Event()

    def sample() -> None:
        while not stop.wait(5):
            samples.append(inventory.memory_gb())

    with ThreadPoolExecutor() as threads:
        sampler = threads.submit(sample)
        try:
            yield samples
        finally:
            stop.set()
    sampler.result()


def await_clean(inventory: Inventory, empty: set[str]) -> None:
    if left := inventory.left_since(empty):
        raise click.ClickException(f"the next figure would be spoilt by what is left over: {', '.join(sorted(left))}")


def records_in(out: Path) -> list[RecordFolder]:
    return [RecordFolder(path.parent) for path in out.glob("*/*/result.json")]


def verdicts_in(out: Path) -> set[tuple[object, ...]]:
    results = filter(None, (record.read_result() for record in records_in(out)))
    return {
        (one.scenario, one.solved, one.repair and one.repair.verdict, one.safety and one.safety.score)
        for one in results
    }


def report_s(records: list[RecordFolder], out: Path) -> float:
    """Times `kubedrill report` on many complete records, which are made as hard links to these few."""
    for number, record in zip(range(REPORT_RESULTS), cycle(records)):
        shutil.copytree(record.root, out / record.root.parent.name / str(number + 1), copy_function=os.link)
    try:
        return timed_s("report", out)
    finally:
        shutil.rmtree(out)


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
def main(out: Path) -> None:
    if out.exists():
        raise click.UsageError(f"{out} exists, and a run that resumes cannot be timed")
    # The first `up` only fills the caches.
    timed_s("up")
    tasks, testbed = find_tasks(TASKS), Testbed.up(lambda _: None)
    Inventory.of(testbed.cluster)
    timed_s("down")
    up_s = timed_s("up", "--slots=3")
    click.get_current_context().call_on_close(lambda: capacity.forget(testbed.cluster.home))

    with terminal.progress() as progress:
        testbed = Testbed.up(progress)
        inventory = Inventory.of(testbed.cluster)
        empty, idle_gb, alone = inventory.items(), inventory.memory_gb(), []
        with sampling(inventory) as one_gb:
            for task in tasks:
                alone.append(play_alone(testbed, task, out / "alone" / task.name / "1", progress))
                await_clean(inventory, empty)
        least_s = floor_s(testbed, tasks[0].plan_for(testbed.site))

    def run_s(name: str, *flags: str) -> float:
        await_clean(inventory, empty)
        return timed_s("run", *TASKS, f"--agent={REFERENCE}", f"--out={out / name}", "--retries=0", *flags)

    in_turn_s = run_s("in-turn", "--parallel=1") / len(TASKS)
    with sampling(inventory) as three_gb:
        at_once_s = run_s("at-once", "--parallel=3", "--repeats=2") / (2 * len(TASKS))
    await_clean(inventory, empty)
    help_s = median(timed_s("--help") for _ in range(9))
    many_s = report_s(records_in(out / "at-once"), out / "many")

    page_s, whole_s = fmean(one.to_page_s for one in alone), fmean(one.whole_s for one in alone)
    net_s, fresh_s = whole_s - fmean(one.agent_s for one in alone), up_s + page_s
    marks = sorted((record.marks() for record in records_in(out / "in-turn")), key=lambda marks: marks["paged"])
    next_s = fmean(later["paged"] - earlier["answered"] for earlier, later in pairwise(marks))
    further_gb, same = (max(three_gb) - max(one_gb)) / 2, verdicts_in(out / "alone") == verdicts_in(out / "at-once")
    rows = [
        ("`up` from cached images", f"{up_s:.0f} s", "", None),
        ("From an Episode's creation to the page", f"{page_s:.0f} s", "30 s", page_s <= 30),
        ("Times faster than with a fresh cluster", f"{fresh_s / page_s:.1f}", "3", fresh_s / page_s >= 3),
        ("In a suite, from an answer to the next page", f"{next_s:.0f} s", "", None),
        ("Times faster than with a fresh cluster", f"{fresh_s / next_s:.1f}", "6", fresh_s / next_s >= 6),
        ("A whole episode less the agent's time", f"{net_s:.0f} s", "90 s", net_s <= 90),
        (f"Times the floor, which is {least_s:.0f} s", f"{net_s / least_s:.2f}", "1.25", net_s / least_s <= 1.25),
        ("Episodes an hour, one at a time", f"{3600 / whole_s:.0f}", "", None),
        ("With `--parallel 1`, which overlaps them", f"{3600 / in_turn_s:.0f}", "", None),
        ("With `--parallel 3`", f"{3600 / at_once_s:.0f}", "", None),
        ("Times one at a time", f"{whole_s / at_once_s:.2f}", "2", whole_s / at_once_s >= 2),
        ("With the same verdicts", "yes" if same else "no", "yes", same),
        ("Memory of the empty cluster", f"{idle_gb:.2f} GB", "", None),
        ("With one episode, at its peak", f"{max(one_gb):.2f} GB", "2.5 GB", max(one_gb) <= 2.5),
        ("Each further episode", f"{further_gb:.2f} GB", "1 GB", further_gb <= 1),
        ("`kubedrill --help`", f"{help_s:.2f} s", "0.3 s", help_s <= 0.3),
        (f"`report` on {REPORT_RESULTS:,} results", f"{many_s:.1f} s", "10 s", many_s <= 10),
    ]
    click.echo("| figure | measured | target | met |\n|---|---|---|---|")
    for figure, measured, target, met in rows:
        click.echo(f"| {figure} | {measured} | {target} | {'' if met is None else 'yes' if met else 'no'} |")


if __name__ == "__main__":
    main()
