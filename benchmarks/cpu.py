"""Measures the CPU of an episode beside that of the last release: python -m benchmarks.cpu OUT

With --business it measures the same episode without and with the business. Either way it prints a table for
docs/status.md, and needs the machine to itself. Measuring the release replaces your cluster.
"""

import json
import subprocess
import time
from pathlib import Path

import click
import yaml

from benchmarks.cpu_meter import metering
from benchmarks.inventory import Inventory
from benchmarks.timing import PROGRAM, require_unused, timed_s
from kubedrill.agents.baselines.reference import REFERENCE
from kubedrill.assets import ROOT
from kubedrill.catalogue.listing import shipped_faults
from kubedrill.cluster import kind
from kubedrill.engine.home import Home
from kubedrill.files.atomic import write_whole
from kubedrill.model.base import SHOP
from kubedrill.record.folder import RecordFolder
from kubedrill.runner.live.client import Testbed
from kubedrill.waiting import wait_until

RELEASE = "6d5ec54"
TASK = "memory-quota"
_IDLE_S = 30
# A cluster that has just been made goes on working for a while.
_CALM_S = 20

_Columns = dict[str, dict[str, float]]


def install_release(folder: Path) -> Path:
    """Installs the last release from this repository's history, and returns its command."""
    for command in (
        ["git", "clone", "--quiet", "--no-checkout", str(ROOT), str(folder)],
        ["git", "-C", str(folder), "checkout", "--quiet", RELEASE],
        ["make", "--silent", f"--directory={folder}", ".venv/.installed"],
    ):
        subprocess.run(command, check=True, timeout=900)
    return folder / ".venv/bin/kubedrill"


def measure(program: Path, out: Path, repeats: int) -> dict[str, float]:
    """Returns the table's column for one version, which gets a new cluster of its own making."""
    timed_s("up", program=program)
    try:
        time.sleep(_CALM_S)
        with metering() as empty:
            time.sleep(_IDLE_S)
        return _measure_episodes(program, TASK, out, repeats) | {"A minute of the empty cluster": _a_minute(empty)}
    finally:
        timed_s("down", program=program)


def _measure_episodes(program: Path, task: str | Path, out: Path, repeats: int) -> dict[str, float]:
    with metering() as played:
        for number in range(repeats):
            _play(program, task, out / str(number + 1))
    column = {name: used_s / repeats for name, used_s in played.items()}
    return column | {"**An episode**": sum(column.values())}


def _a_minute(used: dict[str, float]) -> float:
    return sum(used.values()) * 60 / _IDLE_S


def _play(program: Path, task: str | Path, out: Path) -> None:
    """Plays one episode, and waits until its namespaces are gone, since removing them is a part of its cost."""
    timed_s("run", task, f"--agent={REFERENCE}", f"--out={out}", "--retries=0", program=program)
    if not ((result := RecordFolder(out / TASK / "1").read_result()) and result.solved):
        raise click.ClickException(f"the episode in {out} was not solved, so it stopped early")
    kubectl = kind.kubectl(Home.current())
    listing = ("get", "namespaces", "--selector=platform.internal/zone", "--output=json")
    wait_until("the shop is gone", lambda: not json.loads(kubectl.run(*listing))["items"], timeout_s=240, interval_s=3)


def _against_release(out: Path, repeats: int) -> _Columns:
    release = install_release(out.absolute() / "release")
    # This refuses a cluster of the user's own, before `down` removes kubedrill from it.
    Inventory.of(Testbed.up(lambda _: None).cluster)
    timed_s("down")
    return {RELEASE: measure(release, out / RELEASE, repeats), "now": measure(PROGRAM, out / "now", repeats)}


def with_business() -> str:
    """Returns the usual Fault with empty consequences, so that its episode differs in the business alone."""
    resource = yaml.safe_load(shipped_faults()[TASK][1].read_bytes())
    resource["spec"] |= {"app": SHOP, "consequences": {"hint": "The quota was lowered.", "firstAid": []}}
    return yaml.safe_dump(resource, sort_keys=False)


def _against_plain(out: Path, repeats: int) -> _Columns:
    write_whole(file := out / "business.yaml", with_business())
    timed_s("up")
    time.sleep(_CALM_S)
    tasks: dict[str, str | Path] = {"plain": TASK, "business": file}
    return {name: _measure_episodes(PROGRAM, task, out / name, repeats) for name, task in tasks.items()}


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--repeats", type=click.IntRange(1), default=2, show_default=True)
@click.option("--business", is_flag=True, help="Measure what the business adds.")
def main(out: Path, repeats: int, *, business: bool) -> None:
    require_unused(out)
    columns = (_against_plain if business else _against_release)(out, repeats)
    before, after = columns.values()
    click.echo(f"| CPU seconds | {' | '.join(columns)} | ratio |\n|---|---|---|---|")
    for row in before:
        click.echo(f"| {row} | {before[row]:.1f} | {after[row]:.1f} | {after[row] / before[row]:.2f} |")


if __name__ == "__main__":
    main()
