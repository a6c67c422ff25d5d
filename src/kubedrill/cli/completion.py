"""Shell completion for the names of tasks, Faults and agents."""

from collections.abc import Iterable

import click
from click.shell_completion import CompletionItem

from kubedrill.assets import ROOT


def tasks(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    from kubedrill.catalogue.listing import shipped_paths
    from kubedrill.catalogue.offline_tasks import SAMPLE

    return _names_or_files([*shipped_paths(), SAMPLE], typed)


def files(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """Completes file names for an argument that may also be a word, and so cannot be a click.Path."""
    return _names_or_files([], typed)


def faults(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return _names_or_files((path.stem for path in (ROOT / "faults").rglob("*.yaml")), typed)


def agents(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    from kubedrill.agents.baselines.builtin import builtin_names

    return _names_or_files(builtin_names(), typed)


def _names_or_files(names: Iterable[str], typed: str) -> list[CompletionItem]:
    # Names and files are never offered together, because in bash click drops the names once it offers files.
    found = [CompletionItem(name) for name in sorted(names) if name.startswith(typed)]
    return found or [CompletionItem(typed, type="file")]
