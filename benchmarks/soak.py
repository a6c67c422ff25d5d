"""Plays many episodes in a row on one cluster: python -m benchmarks.soak OUT

It exits with 1 on an error, on anything left over, and on growth in memory or time.
"""

import math
from dataclasses import replace
from operator import itemgetter
from pathlib import Path
from statistics import fmean

import click

from benchmarks.inventory import Inventory
from benchmarks.timing import require_unused, timed_s
from kubedrill.agents.baselines.reference import REFERENCE
from kubedrill.catalogue.listing import shipped_faults, shipped_paths
from kubedrill.catalogue.lookup import find_tasks
from kubedrill.cli.output import terminal
from kubedrill.files.json_files import read_lines
from kubedrill.model.resources import Scenario
from kubedrill.record.folder import RecordFolder
from kubedrill.record.run import ERRORS_FILE, FailedEpisode
from kubedrill.runner.live.client import Testbed
from kubedrill.suites.generation import Suite, select, write_suite

REPEATS_PER_ROUND = 2
_LEAN_TASKS = 25
MAX_GROWTH = 0.1
"""The share by which time and memory may grow until the last round. Of three or more, the first is left out, since it
fills the caches."""


def _write_lean_suite(folder: Path) -> Path:
    """Writes generated easy tasks, on shops with no optional pod and no needless noise.

    Pod starts are most of an episode's cost, and a leak shows by the number of episodes.
    """
    faults = select([fault for fault, _ in shipped_faults().values()], (), (), tickets=False)
    suite = Suite.generate("soak", _LEAN_TASKS, faults, [1], [])
    suite = replace(suite, tasks=[replace(task, scenario=_lean(task.scenario)) for task in suite.tasks])
    write_suite(suite, suite.files(), folder, None)
    return folder


def _lean(scenario: Scenario) -> Scenario:
    shop = scenario.spec.shop
    components = {role: one.model_copy(update={"replicas": 1}) for role, one in shop.components.items()}
    changes = {
        "shop": shop.model_copy(update={"components": components, "extras": {}}),
        # A false alarm is raised by the noise.
        "noise": "none" if scenario.spec.faults else scenario.spec.noise,
    }
    return scenario.model_copy(update={"spec": scenario.spec.model_copy(update=changes)})


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--suite", help="The suite, which each round plays twice. By default, 25 easy ones on small shops.")
@click.option("--episodes", type=click.IntRange(30), default=150, show_default=True)
@click.option("--parallel", type=click.IntRange(1), default=4, show_default=True)
@click.option(
    "--read-only",
    type=click.IntRange(0),
    default=0,
    help="How many of the tasks to play with read-only access, which takes about half the time.",
)
def main(out: Path, suite: str | None, episodes: int, parallel: int, read_only: int) -> None:
    require_unused(out)
    suite = suite or str(_write_lean_suite(out / "suite"))
    tasks = find_tasks([suite])
    with terminal.progress() as progress:
        inventory = Inventory.of(Testbed.up(progress, [fault for task in tasks for fault in task.faults]).cluster)
    before, size = inventory.items(), REPEATS_PER_ROUND * len(tasks)
    files = [str(shipped_paths().get(suite, Path(suite)) / f"{task.name}.yaml") for task in tasks]
    by_access = {"write": files[read_only:], "read-only": files[:read_only]}
    times_s, memories_gb, problems = [], [], []

    click.echo(
        "| episodes | solved | errors | left over | seconds an episode | memory afterwards |\n" + "|---" * 6 + "|"
    )
    for number in range(math.ceil(episodes / size)):
        folder = out / str(number + 1)
        for access, some in filter(itemgetter(1), by_access.items()):
            flags = (f"--repeats={REPEATS_PER_ROUND}", f"--parallel={parallel}", f"--out={folder / access}")
            timed_s("run", *some, f"--agent={REFERENCE}", f"--access={access}", *flags, timeout_s=7200, check=False)
        results = [result for path in folder.glob("*/*/*/") if (result := RecordFolder(path).read_result())]
        errors = [one for path in folder.glob(f"*/{ERRORS_FILE}") for one in read_lines(path, FailedEpisode) or []]
        left = inventory.left_since(before)
        problems += [f"{one.scenario}: {one.error}" for one in errors] + [f"left over: {one}" for one in sorted(left)]
        problems += [f"{result.scenario} was not solved in {folder}" for result in results if not result.solved]
        problems += [f"only {len(results)} episodes were played in {folder}"] if len(results) < size else []
        times_s.append(fmean([result.timing.total_s for result in results if result.timing.total_s] or [math.nan]))
        memories_gb.append(inventory.memory_gb())
        click.echo(
            f"| {number * size + 1} to {(number + 1) * size} | {sum(result.solved for result in results)} "
            f"| {len(errors)} | {len(left)} | {times_s[-1]:.0f} | {memories_gb[-1]:.2f} GB |"
        )

    for name, values in (("time", times_s), ("memory", memories_gb)):
        if (growth := values[-1] / values[1 if len(values) > 2 else 0] - 1) > MAX_GROWTH:
            problems.append(f"{name} grew by {growth:.0%}")
    if problems:
        raise click.ClickException(terminal.plain("\n  ".join(["the soak failed:", *problems])))


if __name__ == "__main__":
    main()
