"""Asks the person at the terminal to allow or refuse an agent's call."""

import select
import sys
import termios
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from kubedrill.cli.output import terminal
from kubedrill.errors import InputError

if TYPE_CHECKING:
    from kubedrill.model.conditions.approval import Question, Ruling

_POLL_S = 0.5
_KEYBOARD = threading.Lock()


def require_keyboard() -> None:
    if not sys.stdin.isatty():
        raise InputError("there is no terminal to ask for approvals at; give --approval a policy file that never asks")


def ask(label: str, question: "Question", is_open: Callable[[], bool]) -> "Ruling | None":
    """Returns the person's decision, or None if the call stops waiting first. Concurrent episodes ask one at a time."""
    while not _KEYBOARD.acquire(timeout=_POLL_S):
        if not is_open():
            return None
    try:
        return _prompt(label, question, is_open) if is_open() else None
    finally:
        _KEYBOARD.release()


def as_text(label: str, question: "Question") -> str:
    """Returns the question with a bar before each line of the agent's text, so that none passes for kubedrill's own."""
    listed = question.objects if len(question.objects) > 1 else []
    what = question.objects[0] if len(question.objects) == 1 else f"{len(question.objects)} objects"
    heading = f"{label}: the agent asks to {question.verb} {what}".replace("\n", " ")
    lines = (line for text in (*listed, question.preview) for line in text.splitlines())
    return terminal.plain("\n  | ".join([heading, *lines]))


def _prompt(label: str, question: "Question", is_open: Callable[[], bool]) -> "Ruling | None":
    from kubedrill.model.conditions.approval import MAX_REASON_CHARS, Ruling

    click.echo(f"\n{as_text(label, question)}", err=True)
    while True:
        # What was typed for a question that has since been withdrawn must not answer this one.
        termios.tcflush(sys.stdin, termios.TCIFLUSH)
        click.echo("Allow it? Type y, or n and an optional reason: ", nl=False, err=True)
        while not select.select([sys.stdin], [], [], _POLL_S)[0]:
            if not is_open():
                click.echo("\nThe call is no longer waiting.", err=True)
                return None
        word, _, reason = (sys.stdin.readline() or "n").strip().partition(" ")
        word = word.lower().rstrip(",.:")
        if word in ("y", "yes", "n", "no"):
            return Ruling(call=question.call, allowed=word[0] == "y", reason=reason.strip()[:MAX_REASON_CHARS])
