"""The agent that is told the answer. It shows that a task can be solved, and is no baseline."""

import json
import shlex
from collections.abc import Sequence

from kubedrill.chaos.commands import shell_line
from kubedrill.grading.key import cause_names
from kubedrill.model.episode import AgentSpec
from kubedrill.model.faults.steps import Step
from kubedrill.model.plan import Plan

REFERENCE = "reference"


def reference_agent(plan: Plan) -> AgentSpec:
    """Makes the first fix of each Fault, a mask's before that of what it hides."""
    faults = [plan.faults[name] for name in sorted(plan.faults, key=lambda name: name in plan.masked)]
    if plan.conditions.read_only:
        return AgentSpec(name=REFERENCE, script=answer_line(cause_names(plan)))
    steps = [step for fault in faults for step in next(iter(fault.fixes.values()), [])]
    return AgentSpec(name=REFERENCE, script=script_of(plan, steps))


def answer_line(names: Sequence[str], *, fixed: bool = False) -> str:
    answer = {"contributing_factors": [{"name": name} for name in names], "fixed": fixed}
    return f"echo {shlex.quote(json.dumps(answer))} > agent_output.json"


def script_of(plan: Plan, steps: Sequence[Step]) -> str:
    """Takes the steps with kubectl and names the true cause, so that only the repair decides the result."""
    lines = ["set -eux", answer_line(cause_names(plan), fixed=not plan.diagnosis_only), *map(shell_line, steps)]
    # The plan may be older than the Episode, so the script puts in the name of the namespace that it finds itself in.
    body = shlex.quote("\n".join(lines))
    lookup = "kubectl config view --minify --output 'jsonpath={..namespace}'"
    return f'script={body}\nexec bash -c "${{script//{plan.namespaces.shop}/$({lookup})}}"\n'
