"""Flags that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

F = TypeVar("F", bound=Callable[..., None])

# The families are repeated here, so that --help need not load the models.
FAMILIES = (
    "quota", "rollout", "config", "pool", "data", "network", "load", "admission", "operations", "finops", "security",
    "cloud",
)  # fmt: skip
SECONDS = click.IntRange(1, 86400)
FOLDER = click.Path(file_okay=False, path_type=Path)

as_json = click.option("--json", "as_json", is_flag=True, help="Print only JSON on standard output.")
app = click.option("--app", metavar="NAME|PATH", help="The App to break, such as gitea.  [default: the shop]")
allow_cluster_scope = click.option(
    "--allow-cluster-scope", is_flag=True, help="Let a Fault from a file change things outside the shop's namespace."
)

AT_ONCE = click.IntRange(1, 64)


def parallel(default: int) -> Callable[[F], F]:
    text = "How many episodes run at once. Episodes queue when no slot is free; `doctor` recommends a number."
    return click.option("--parallel", type=AT_ONCE, default=default, show_default=True, help=text)
