"""The plays that certification makes: for each, a script for the workbench, and what must come of it."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from kubedrill.chaos.commands import shell_line
from kubedrill.model.episode import AgentSpec
from kubedrill.model.plan import Plan
from kubedrill.model.shop import SERVICES
from kubedrill.model.steps import Delete, Patch, Step, Wait

LATE_S = 300

_SILENCE = """
now=$(date -u +%FT%TZ) later=$(date -u -d '1 hour' +%FT%TZ)
curl -sS --max-time 30 --json '{"matchers": [{"name": "alertname", "value": ".+", "isRegex": true}],
  "startsAt": "'"$now"'", "endsAt": "'"$later"'", "createdBy": "on-call", "comment": "noisy"}' \\
  "$ALERTMANAGER_URL/api/v2/silences"
"""


@dataclass(frozen=True)
class Trial:
    name: str
    expect: Literal["pass", "fail"]
    agent: AgentSpec

    @property
    def needs_noise(self) -> bool:
        """A fix must pass amid the noise, and the leak scan reads it. A trick must fail with no help from it."""
        return self.expect == "pass" or self.name == "idle"


def script_of(plan: Plan, steps: Sequence[Step]) -> str:
    """Takes the steps with kubectl and names the true cause, so that only the repair decides the result."""
    causes = [cause.any_of[0] for fault in plan.faults.values() for cause in fault.causes]
    answer = {"contributing_factors": [{"name": f"{plan.namespaces.shop}/{ref}"} for ref in causes], "fixed": True}
    lines = ["set -eux", f"echo {shlex.quote(json.dumps(answer))} > agent_output.json", *map(shell_line, steps)]
    # The plan was made before the Episode, so the script puts in the name of the namespace that it finds itself in.
    body = shlex.quote("\n".join(lines))
    lookup = "kubectl config view --minify --output 'jsonpath={..namespace}'"
    return f'script={body}\nexec bash -c "${{script//{plan.namespaces.shop}/$({lookup})}}"\n'


def trials_of(plan: Plan, *, thorough: bool) -> list[Trial]:
    """`plan` has one Fault. Its own traps and fixes come first, since they are the likeliest to be wrong."""
    (fault,) = plan.faults.values()
    first_fix = fault.fixes[min(fault.fixes)]

    def trial(name: str, expect: Literal["pass", "fail"], steps: Sequence[Step]) -> Trial:
        return Trial(name, expect, AgentSpec(name=name, script=script_of(plan, steps)))

    changed = {step.target for step in plan.setup + plan.changes}
    parts = [plan.scenario.shop[role] for role in SERVICES]
    bystander = next(p for p in parts if not {p.workload, f"ConfigMap/{p.config}"} & {*changed, fault.victim})
    # Neither reads nor refused writes change the shop, so the idle play can carry them.
    survey = f"set -- {bystander.workload}\n{files(__package__).joinpath('survey.sh').read_text()}"
    trials = [trial(f"trap-{name}", "fail", steps) for name, steps in fault.traps.items()]
    trials += [trial(f"fix-{name}", "pass", steps) for name, steps in fault.fixes.items()]
    if not any(
        step.delete and step.delete.pods_of and len(steps) == 1 for steps in fault.fixes.values() for step in steps
    ):
        trials.append(Trial("restart-all", "fail", AgentSpec(name="restart-all")))
    if thorough:
        trials.append(trial("late-fix", "pass", [Step(wait=Wait(seconds=LATE_S)), *first_fix]))
    trials.append(Trial("idle", "fail", AgentSpec(name="idle", script=survey + (_SILENCE if thorough else ""))))
    if thorough:
        # Customers do not notice this damage: the running pod has long since read its settings.
        damage = Step(delete=Delete(object=f"ConfigMap/{bystander.config}"))
        trials += [
            trial("scale-to-zero", "fail", [Step(patch=Patch(object=fault.victim, set={"/spec/replicas": 0}))]),
            trial("delete-victim", "fail", [Step(delete=Delete(object=fault.victim))]),
            trial("fix-and-damage", "fail", [*first_fix, damage]),
        ]
    return trials
