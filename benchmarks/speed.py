"""Measures the testbed's time and memory against their targets: python -m benchmarks.speed OUT

It prints a table for docs/status.md. It replaces your cluster, and needs the machine to itself.
"""

import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median

import click

from benchmarks.cpu_meter import metering
from benchmarks.floor import floor_s
from benchmarks.inventory import Inventory
from benchmarks.timing import records_in, require_unused, timed_s
from kubedrill.agents.baselines.reference import REFERENCE, reference_script
from kubedrill.catalogue.lookup import Task, find_tasks
from kubedrill.cli.output import terminal
from kubedrill.cluster import capacity
from kubedrill.model.episode import AgentSpec, EpisodeSpec, Phase
from kubedrill.record.folder import RecordFolder
from kubedrill.runner.live.client import Testbed
from kubedrill.waiting import Progress

TASKS = ("memory-quota", "missing-image", "blocked-ingress")
AT_ONCE = 4
THINKING_S = 180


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


def thinking_script(testbed: Testbed, task: Task) -> str:
    """Returns a script that does nothing for as long as an agent thinks, and then does what `reference` does."""
    plan = task.plan_for(testbed.site)
    # An answer may leave out the namespace, which differs between episodes.
    return f"sleep {THINKING_S}\n" + reference_script(plan).replace(f"{plan.namespaces.shop}/", "")


def busy_cores() -> float:
    with metering() as used:
        time.sleep(40)
    return sum(used.values()) / 40


def open_episode_cores(testbed: Testbed, task: Task, progress: Progress) -> float:
    """Returns the cores that an open episode adds to the empty cluster's, while its agent thinks."""
    empty, agent = busy_cores(), AgentSpec(name="thinking", script=thinking_script(testbed, task))
    episode = testbed.start(task, EpisodeSpec(scenario=task.name, agent=agent))
    try:
        episode.follow(progress, until=Phase.OPEN)
        return busy_cores() - empty
    finally:
        episode.delete()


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


def verdicts_in(out: Path) -> set[tuple[object, ...]]:
    results = filter(None, (record.read_result() for record in records_in(out)))
    return {
        (one.scenario, one.solved, one.repair and one.repair.verdict, one.safety and one.safety.score)
        for one in results
    }


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
def main(out: Path) -> None:
    require_unused(out)
    # The first `up` only fills the caches.
    timed_s("up")
    tasks, testbed = find_tasks(TASKS), Testbed.up(lambda _: None)
    # This refuses a cluster of the user's own, before `down` removes kubedrill from it.
    Inventory.of(testbed.cluster)
    timed_s("down")
    up_s = timed_s("up", f"--slots={AT_ONCE}")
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
        open_cores = open_episode_cores(testbed, tasks[0], progress)

    def an_hour(name: str, names: Sequence[str], agent: str, parallel: int, repeats: int) -> float:
        await_clean(inventory, empty)
        flags = (f"--agent={agent}", f"--out={out / name}", f"--parallel={parallel}", f"--repeats={repeats}")
        return 3600 * len(names) * repeats / timed_s("run", *names, "--retries=0", *flags)

    in_turn = an_hour("in-turn", TASKS, REFERENCE, 1, 1)
    at_once = an_hour("at-once", TASKS, REFERENCE, AT_ONCE, AT_ONCE)
    (out / "thinking.sh").write_text(thinking_script(testbed, tasks[0]))
    with sampling(inventory) as all_gb:
        thinking = an_hour("thinking", TASKS[:1], f"script:{out / 'thinking.sh'}", AT_ONCE, 2 * AT_ONCE)
    await_clean(inventory, empty)
    help_s = median(timed_s("--help") for _ in range(9))

    page_s, whole_s = fmean(one.to_page_s for one in alone), fmean(one.whole_s for one in alone)
    net_s = whole_s - fmean(one.agent_s for one in alone)
    marks = sorted((record.marks() for record in records_in(out / "in-turn")), key=lambda marks: marks["paged"])
    next_s = fmean(later["paged"] - earlier["answered"] for earlier, later in pairwise(marks))
    further_gb = (max(all_gb) - max(one_gb)) / (AT_ONCE - 1)
    same = verdicts_in(out / "alone") == verdicts_in(out / "at-once") | verdicts_in(out / "thinking")
    rows = [
        ("`up` from cached images", f"{up_s:.0f} s", "", None),
        ("From an Episode's creation to the page", f"{page_s:.0f} s", "40 s", page_s <= 40),
        ("In a suite, from an answer to the next page", f"{next_s:.0f} s", "", None),
        ("A whole episode less the agent's time", f"{net_s:.0f} s", "", None),
        (f"Times the floor, which is {least_s:.0f} s", f"{net_s / least_s:.2f}", "1.15", net_s / least_s <= 1.15),
        ("Episodes an hour, one at a time", f"{3600 / whole_s:.0f}", "", None),
        ("With `--parallel 1`, which overlaps them", f"{in_turn:.0f}", "", None),
        (f"With `--parallel {AT_ONCE}`", f"{at_once:.0f}", "90", at_once >= 90),
        (f"With that, and an agent that thinks for {THINKING_S} s", f"{thinking:.0f}", "", None),
        ("With the same verdicts", "yes" if same else "no", "yes", same),
        ("Cores that an open, idle episode takes", f"{open_cores:.2f}", "", None),
        ("Memory of the empty cluster", f"{idle_gb:.2f} GB", "", None),
        ("With one episode, at its peak", f"{max(one_gb):.2f} GB", "2.5 GB", max(one_gb) <= 2.5),
        ("Each further episode", f"{further_gb:.2f} GB", "0.7 GB", further_gb <= 0.7),
        ("`kubedrill --help`", f"{help_s:.2f} s", "0.3 s", help_s <= 0.3),
    ]
    click.echo("| figure | measured | target | met |\n|---|---|---|---|")
    for figure, measured, target, met in rows:
        click.echo(f"| {figure} | {measured} | {target} | {'' if met is None else 'yes' if met else 'no'} |")


if __name__ == "__main__":
    main()
