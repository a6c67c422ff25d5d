"""Writes the scripts of the reference agent, which is told the answer to show that a task can be solved."""

import json
import shlex
from collections.abc import Sequence

from kubedrill.chaos.commands import shell_line
from kubedrill.grading.key import cause_names
from kubedrill.model.faults.steps import Step
from kubedrill.model.plan import Plan

REFERENCE = "reference"


def reference_script(plan: Plan) -> str:
    """Returns a script that makes the first fix of each Fault. A Fault that masks another is fixed first."""
    faults = [plan.faults[name] for name in sorted(plan.faults, key=lambda name: name in plan.masked)]
    if plan.conditions.read_only:
        return answer_line(cause_names(plan))
    steps = [step for fault in faults for step in next(iter(fault.fixes.values()), [])]
    return script_of(plan, steps)


def answer_line(names: Sequence[str], *, fixed: bool = False) -> str:
    """Returns a shell command that writes an answer which blames these objects."""
    answer = {"contributing_factors": [{"name": name} for name in names], "fixed": fixed}
    return f"echo {shlex.quote(json.dumps(answer))} > agent_output.json"


def script_of(plan: Plan, steps: Sequence[Step]) -> str:
    """Returns a script that takes the steps with kubectl. It names the true cause, so only the repair is tested."""
    lines = ["set -eux", answer_line(cause_names(plan), fixed=not plan.diagnosis_only), *map(shell_line, steps)]
    return "\n".join(lines) + "\n"
