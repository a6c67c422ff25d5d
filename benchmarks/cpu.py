"""Measures the CPU of an episode beside that of the last release: python -m benchmarks.cpu OUT

It prints a table for docs/status.md. It replaces your cluster, and needs the machine to itself.
"""

import json
import subprocess
import time
from pathlib import Path

import click

from benchmarks.cpu_meter import metering
from benchmarks.timing import PROGRAM, timed_s
from kubedrill.agents.baselines.reference import REFERENCE
from kubedrill.assets import ROOT
from kubedrill.cluster import kind
from kubedrill.engine.home import Home
from kubedrill.record.folder import RecordFolder
from kubedrill.waiting import wait_until

RELEASE = "6d5ec54"
TASK = "memory-quota"
_IDLE_S = 30
# A cluster that has just been made goes on working for a while.
_CALM_S = 20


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
        with metering() as played:
            for number in range(repeats):
                _play(program, out / str(number + 1))
    finally:
        timed_s("down", program=program)
    column = {name: used_s / repeats for name, used_s in played.items()}
    return column | {"**An episode**": sum(column.values()), "A minute of the empty cluster": _a_minute(empty)}


def _a_minute(used: dict[str, float]) -> float:
    return sum(used.values()) * 60 / _IDLE_S


def _play(program: Path, out: Path) -> None:
    """Plays one episode, and waits until its namespaces are gone, since removing them is a part of its cost."""
    timed_s("run", TASK, f"--agent={REFERENCE}", f"--out={out}", "--retries=0", program=program)
    if not ((result := RecordFolder(out / TASK / "1").read_result()) and result.solved):
        raise click.ClickException(f"the episode in {out} was not solved, so it stopped early")
    kubectl = kind.kubectl(Home.current())
    listing = ("get", "namespaces", "--selector=platform.internal/zone", "--output=json")
    wait_until("the shop is gone", lambda: not json.loads(kubectl.run(*listing))["items"], timeout_s=240, interval_s=3)


@click.command()
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--repeats", type=click.IntRange(1), default=2, show_default=True)
def main(out: Path, repeats: int) -> None:
    if out.exists():
        raise click.UsageError(f"{out} exists, and a run that resumes cannot be timed")
    release = install_release(out.absolute() / "release")
    timed_s("down")
    then, now = measure(release, out / RELEASE, repeats), measure(PROGRAM, out / "now", repeats)
    click.echo(f"| CPU seconds | {RELEASE} | now | ratio |\n|---|---|---|---|")
    for row in then:
        click.echo(f"| {row} | {then[row]:.1f} | {now[row]:.1f} | {now[row] / then[row]:.2f} |")


if __name__ == "__main__":
    main()
