"""What the shell offers for an argument."""

from collections.abc import Iterable

import click
from click.shell_completion import CompletionItem


def tasks(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    from kubedrill.suite.catalogue import shipped_paths

    return _names_or_files(shipped_paths(), typed)


def faults(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    from kubedrill.suite.catalogue import shipped_faults

    return _names_or_files(shipped_faults(), typed)


def agents(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    from kubedrill.agents.builtin import builtin_names

    return _names_or_files(builtin_names(), typed)


def _names_or_files(names: Iterable[str], typed: str) -> list[CompletionItem]:
    # Never both: in bash, click drops the names once it offers files.
    found = [CompletionItem(name) for name in sorted(names) if name.startswith(typed)]
    return found or [CompletionItem(typed, type="file")]
