"""Times the report on 1,000 results, to write it and to open it: python -m benchmarks.report RUN

RUN is the --out of a live run, whose records are repeated. It needs Chromium, and no cluster.
"""

import os
import shutil
import tempfile
import time
from itertools import cycle
from pathlib import Path
from statistics import median

import click
from playwright.sync_api import Browser, sync_playwright

from benchmarks.timing import records_in, timed_s
from kubedrill.record.folder import RecordFolder

RESULTS = 1000
OPENINGS = 5


def multiply(records: list[RecordFolder], out: Path) -> None:
    """Makes many complete records as hard links to these few."""
    for number, record in zip(range(RESULTS), cycle(records)):
        folder = shutil.copytree(record.root, out / record.root.parent.name / str(number + 1), copy_function=os.link)
        # A report leaves out exact copies, so each timeline gets its own amount of white space.
        timeline = RecordFolder(folder).part("timeline.jsonl")
        timeline.unlink()
        timeline.write_bytes(b" " * number + record.part("timeline.jsonl").read_bytes())


def opening_s(browser: Browser, file: Path) -> float:
    """Returns the time until the page has loaded and has drawn a frame."""
    with browser.new_page(offline=True) as page:
        start = time.monotonic()
        page.goto(file.resolve().as_uri(), timeout=120_000)
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        return time.monotonic() - start


@click.command()
@click.argument("run", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(run: Path) -> None:
    if not (records := records_in(run)):
        raise click.ClickException(f"{run} holds no result")
    if not (program := shutil.which("chromium")):
        raise click.ClickException("chromium is not on PATH")
    # Hard links need the same file system.
    with tempfile.TemporaryDirectory(dir=run.parent) as many, sync_playwright() as playwright:
        multiply(records, Path(many))
        write_s, file = timed_s("report", many), Path(many, "report.html")
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-quic", "--no-first-run"])
        open_s = median(opening_s(browser, file) for _ in range(OPENINGS))
        click.echo("| figure | measured | target |\n|---|---|---|")
        click.echo(f"| `report` on {RESULTS:,} results | {write_s:.1f} s | 10 s |")
        click.echo(f"| Opening its {file.stat().st_size / 1e6:.0f} MB in Chromium | {open_s:.1f} s | |")


if __name__ == "__main__":
    main()
