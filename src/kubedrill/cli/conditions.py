"""The flags for production conditions, which `run` and `open` share, and the prompt for an approval."""

import select
import sys
import termios
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kubedrill.cli import completion, options
from kubedrill.cli.output import terminal
from kubedrill.errors import InputError

if TYPE_CHECKING:
    from kubedrill.model.approval import Question, Ruling
    from kubedrill.model.conditions import Conditions

_ASK = "ask"
_POLL_S = 0.5
_KEYBOARD = threading.Lock()


def flags(command: options.F) -> options.F:
    for flag in (
        click.option(
            "--handover", type=options.SECONDS, metavar="SECONDS", help="Start the agent afresh after so long."
        ),
        click.option(
            "--approval",
            shell_complete=completion.files,
            is_flag=False,
            flag_value=_ASK,
            metavar="[POLICY]",
            help="Writes and execs wait for a yes: yours, or a policy file's.",
        ),
        click.option("--access", type=click.Choice(["write", "read-only"]), default="write", help="Or diagnosis only."),
        click.option("--flaky", is_flag=True, help="Throttle, fail and time out some of the agent's calls."),
    ):
        command = flag(command)
    return command


def conditions_of(
    flaky: bool, access: str, approval: str | None, handover: int | None, time_limit: int
) -> "Conditions":
    from kubedrill.catalogue.resource_files import read_policy
    from kubedrill.kube.fields import pointers_of
    from kubedrill.model.conditions import ASK_A_PERSON, Conditions

    if handover and handover >= time_limit:
        raise InputError(f"--handover {handover} would never come, since the time limit is {time_limit} s")
    if approval is not None and access == "read-only":
        raise InputError("with --access read-only there is nothing to approve; leave out --approval")
    policy = (
        None if approval is None else ASK_A_PERSON if approval == _ASK else read_policy(Path(approval), pointers_of)
    )
    return Conditions.model_validate({"flaky": flaky, "access": access, "approval": policy, "handover_s": handover})


def require_keyboard() -> None:
    if not sys.stdin.isatty():
        raise InputError("there is no terminal to ask for approvals at; give --approval a policy file that never asks")


def ask(label: str, question: "Question", is_open: Callable[[], bool]) -> "Ruling | None":
    """Episodes that play side by side take turns."""
    while not _KEYBOARD.acquire(timeout=_POLL_S):
        if not is_open():
            return None
    try:
        return _prompt(label, question, is_open) if is_open() else None
    finally:
        _KEYBOARD.release()


def _prompt(label: str, question: "Question", is_open: Callable[[], bool]) -> "Ruling | None":
    from kubedrill.model.approval import MAX_REASON_CHARS, Ruling

    # The bar keeps an agent's text from passing for ours.
    lines = [*(question.objects if len(question.objects) > 1 else []), *question.preview.splitlines()]
    what = question.objects[0] if len(question.objects) == 1 else f"{len(question.objects)} objects"
    heading = f"{label}: the agent asks to {question.verb} {what}".replace("\n", " ")
    click.echo(terminal.plain("\n  | ".join([f"\n{heading}", *lines])), err=True)
    while True:
        # What was typed for a question that has since been withdrawn must not answer this one.
        termios.tcflush(sys.stdin, termios.TCIFLUSH)
        click.echo("Allow it? y, or n and any reason: ", nl=False, err=True)
        while not select.select([sys.stdin], [], [], _POLL_S)[0]:
            if not is_open():
                click.echo("\nIt is no longer waiting.", err=True)
                return None
        word, _, reason = (sys.stdin.readline() or "n").strip().partition(" ")
        word = word.lower().rstrip(",.:")
        if word in ("y", "yes", "n", "no"):
            return Ruling(call=question.call, allowed=word[0] == "y", reason=reason.strip()[:MAX_REASON_CHARS])
