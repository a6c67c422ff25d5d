"""The flags for production conditions, which `run` and `open` share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from kubedrill.cli import completion, options
from kubedrill.errors import InputError

if TYPE_CHECKING:
    from kubedrill.model.conditions import Conditions

_ASK = "ask"


def flags(command: options.F) -> options.F:
    for flag in (
        click.option(
            "--handover",
            type=options.SECONDS,
            metavar="SECONDS",
            help="Replace the agent with a fresh one after this time, as at an on-call handover.",
        ),
        click.option(
            "--approval",
            shell_complete=completion.files,
            is_flag=False,
            flag_value=_ASK,
            metavar="[POLICY]",
            help="Hold each write and exec until it is approved: by you at the terminal, or by a POLICY file.",
        ),
        click.option(
            "--access",
            type=click.Choice(["write", "read-only"]),
            default="write",
            help="With read-only, the agent can only diagnose.",
        ),
        click.option("--flaky", is_flag=True, help="Throttle, fail and time out some of the agent's calls."),
    ):
        command = flag(command)
    return command


def conditions_of(
    flaky: bool, access: str, approval: str | None, handover: int | None, time_limit: int
) -> "Conditions":
    """Checks the flags against each other, reads any approval policy, and returns the conditions that they set."""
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
