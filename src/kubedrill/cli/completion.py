"""What the shell offers for an argument."""

from collections.abc import Iterable

import click
from click.shell_completion import CompletionItem

from kubedrill.assets import ROOT


def tasks(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    from kubedrill.catalogue.lookup import shipped_paths
    from kubedrill.catalogue.offline_tasks import SAMPLE

    return _names_or_files([*shipped_paths(), SAMPLE], typed)


def files(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """For an argument that is a file or a word, so that click.Path will not do."""
    return _names_or_files([], typed)


def faults(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    return _names_or_files((path.stem for path in (ROOT / "faults").rglob("*.yaml")), typed)


def agents(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    from kubedrill.agents.baselines.builtin import builtin_names

    return _names_or_files(builtin_names(), typed)


def _names_or_files(names: Iterable[str], typed: str) -> list[CompletionItem]:
    # Never both: in bash, click drops the names once it offers files.
    found = [CompletionItem(name) for name in sorted(names) if name.startswith(typed)]
    return found or [CompletionItem(typed, type="file")]
