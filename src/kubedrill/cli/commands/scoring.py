"""The `score` command."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from kubedrill.cli import options
from kubedrill.cli.output import terminal
from kubedrill.errors import InputError

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.option("--truth", required=True, type=_FILE, help="A ground_truth.yaml, from kubedrill or ITBench.")
@click.option("--answer", required=True, type=_FILE, help="An agent_output.json, in ITBench-AA's format or IBM's.")
@options.as_json
def score(truth: Path, answer: Path, as_json: bool) -> None:
    """Score one diagnosis against its ground truth: 0 if a root cause is missed, and otherwise its precision."""
    from kubedrill.record.key import Grouping
    from kubedrill.scoring.answer import parse_answer, read_answer
    from kubedrill.scoring.diagnosis import judge

    key = Grouping.read(truth)
    try:
        given = parse_answer(read_answer(answer))
    except OSError as error:
        raise InputError(f"cannot read {answer}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{answer}: {error}") from None
    judgement = judge(key.model_dump(), given)
    if as_json:
        click.echo(json.dumps(asdict(judgement), indent=2))
    else:
        click.echo(terminal.plain(f"{judgement.score:.2f}  {judgement.evidence}"))
