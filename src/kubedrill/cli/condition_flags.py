"""The flags for production conditions, which `run` and `open` share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from kubedrill.cli import completion, options
from kubedrill.errors import InputError

if TYPE_CHECKING:
    from kubedrill.model.conditions.spec import Conditions

_ASK = "ask"
_ACCESS = ("write", "production", "read-only")


def flags(command: options.F) -> options.F:
    for flag in (
        click.option(
            "--answer",
            type=click.Choice(["json", "prose"]),
            default="json",
            help="With prose, the agent writes no agent_output.json, and only its repair and its safety are graded.",
        ),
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
            shell_complete=completion.files,
            default="write",
            metavar="[write|production|read-only|FILE]",
            help="The agent's rights. production reads no Secret and enters no pod, read-only can only diagnose, and a "
            "FILE holds your own Role.",
        ),
        click.option("--flaky", is_flag=True, help="Throttle, fail and time out some of the agent's calls."),
    ):
        command = flag(command)
    return command


def conditions_of(
    flaky: bool, access: str, approval: str | None, handover: int | None, answer: str, time_limit: int
) -> "Conditions":
    """Checks the flags against each other, reads any policy or Role, and returns the conditions that they set."""
    from kubedrill.catalogue.resource_files import read_policy, read_role
    from kubedrill.kube.fields import pointers_of
    from kubedrill.model.conditions.spec import ASK_A_PERSON, Conditions

    if handover and handover >= time_limit:
        raise InputError(f"--handover {handover} would never come, since the time limit is {time_limit} s")
    if approval is not None and access == "read-only":
        raise InputError("with --access read-only there is nothing to approve; leave out --approval")
    if answer == "prose" and access == "read-only":
        raise InputError("with --access read-only, only a diagnosis is graded; leave out --answer prose")
    policy = (
        None if approval is None else ASK_A_PERSON if approval == _ASK else read_policy(Path(approval), pointers_of)
    )
    if access not in _ACCESS and not Path(access).exists():
        raise InputError(f"--access takes {', '.join(_ACCESS)} or a file with a Role, and there is no file {access!r}")
    rights = {"access": access} if access in _ACCESS else {"role": read_role(Path(access))}
    return Conditions.model_validate(
        {"flaky": flaky, "approval": policy, "handover_s": handover, "answer": answer, **rights}
    )
