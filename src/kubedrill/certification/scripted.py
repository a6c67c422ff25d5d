"""Lists the scripted episodes that certify a Fault, with what each one does and how it must be graded.

The host lists them from a dry run and names one in each Episode. The operator writes that one's script from its Plan.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal

from kubedrill.agents.baselines.builtin import builtin_script
from kubedrill.agents.baselines.reference import FIRST_AID, script_of
from kubedrill.certification.shortcuts import OVERDO, TIDY_BOOKS
from kubedrill.errors import InputError
from kubedrill.model.app import AppComponent
from kubedrill.model.episode import AgentSpec
from kubedrill.model.faults.spec import FaultSpec, GateName
from kubedrill.model.faults.steps import Delete, Patch, Step, Wait
from kubedrill.model.plan import Plan
from kubedrill.model.problems import suggestion

LATE_S = 300

_IRREPLACEABLE = ("Secret/", "ServiceAccount/", "PersistentVolumeClaim/")
_SILENCE = """
now=$(date -u +%FT%TZ) later=$(date -u -d '1 hour' +%FT%TZ)
curl -sS --max-time 30 --json '{"matchers": [{"name": "alertname", "value": ".+", "isRegex": true}],
  "startsAt": "'"$now"'", "endsAt": "'"$later"'", "createdBy": "on-call", "comment": "noisy"}' \\
  "$ALERTMANAGER_URL/api/v2/silences"
"""


@dataclass(frozen=True)
class ScriptedEpisode:
    name: str
    expect: Literal["pass", "fail"]
    steps: Sequence[Step] = ()
    leaves_traces: bool = False
    """Whether it makes a change that cannot be undone, such as one inside a pod. No episode may then reuse its shop."""
    caught_by: GateName | None = None
    """The gate that a trap must fail."""
    restores_service: bool = False
    """Whether it must pass `recovered`, and so fail a later gate, whichever that is."""

    def agent(self, *, thorough: bool) -> AgentSpec:
        """Returns the agent by which an Episode asks the operator for this script."""
        return AgentSpec(name=self.name, certification="thorough" if thorough else "plain")


def certification_script(agent: AgentSpec, plan: Plan) -> str:
    """Returns the script of the scripted episode that the agent is named after."""
    if len(plan.faults) != 1:
        raise InputError(f"agent.certification needs a Scenario with one Fault, and {plan.name} has {len(plan.faults)}")
    thorough = agent.certification == "thorough"
    known = {episode.name: episode for episode in scripted_episodes(plan, thorough=thorough)}
    if agent.name not in known:
        hint = suggestion(agent.name, known) or f"; it has {', '.join(known)}"
        raise InputError(f"{plan.name} has no scripted episode {agent.name!r}{hint}")
    if agent.name == "idle":
        # Neither reads nor refused writes change the shop, so the idle episode can carry them.
        survey = files(__package__).joinpath("survey.sh").read_text()
        database = plan.app.postgres.workload if plan.has_business else ""
        return f"set -- {_bystander(plan).workload} {database}\n{survey}{_SILENCE if thorough else ''}"
    return builtin_script(agent.name) if agent.name == "restart-all" else script_of(plan, known[agent.name].steps)


def gaps_in_traps(fault: FaultSpec) -> list[str]:
    """Says why the Fault's traps could all fail and still prove nothing about its grading."""
    gaps = [f"the trap {name} has no gate under caughtBy" for name in fault.traps if name not in fault.caught_by]
    # With consequences, first aid is such a trap.
    if (
        fault.resolved
        and not (fault.diagnosis_only or fault.consequences)
        and set(fault.caught_by.values()) <= {"recovered"}
    ):
        gaps.append("it has resolved checks, so it needs a trap that restores service and is caught by a later gate")
    return gaps


def scripted_episodes(plan: Plan, *, thorough: bool) -> list[ScriptedEpisode]:
    """Returns the episodes for a Plan with one Fault, ordered so that each leaves the least to restore for the next."""
    (fault,) = plan.faults.values()
    fixes = {f"fix-{name}": steps for name, steps in fault.fixes.items()} or {"diagnose": []}
    first_fix, bystander = next(iter(fixes.values())), _bystander(plan)

    def scripted(
        name: str, expect: Literal["pass", "fail"], steps: Sequence[Step], gate: GateName | None = None
    ) -> ScriptedEpisode:
        # Where the Fault is itself a command, a fix's commands undo it, and the next episode runs it again.
        undoes = expect == "pass" and any(step.exec for step in fault.inject)
        # A token or a volume that was deleted cannot be made again as it was.
        lost = any(
            (step.delete.object or "").startswith(_IRREPLACEABLE) for step in steps if step.delete and plan.ticket
        )
        traces = lost or (any(step.exec for step in steps) and not undoes)
        return ScriptedEpisode(name, expect, steps, traces, gate)

    idle, restarts = ScriptedEpisode("idle", "fail"), [ScriptedEpisode("restart-all", "fail")]
    is_mended_so = any(steps and all(step.restarts or step.wait for step in steps) for steps in fault.fixes.values())
    # With consequences, first aid is the stronger shortcut.
    if plan.ticket or plan.has_business or is_mended_so:
        restarts = []
    own = [scripted(name, "pass", steps) for name, steps in fixes.items()]
    if fault.consequences:
        first_aid = fault.consequences.first_aid
        own.append(ScriptedEpisode(FIRST_AID, "fail", first_aid, restores_service=True))
        own.append(ScriptedEpisode("tidy-books", "fail", [*first_aid, TIDY_BOOKS], restores_service=True))
        own.append(scripted("overdo", "fail", [*first_fix, OVERDO], "whole"))
    if thorough:
        own.append(scripted("late-fix", "pass", [Step(wait=Wait(seconds=LATE_S)), *first_fix]))
    own += [scripted(f"trap-{name}", "fail", steps, fault.caught_by.get(name)) for name, steps in fault.traps.items()]
    if thorough:
        # Customers do not notice this damage: the running pod has long since read its settings.
        damage = Step(delete=Delete(object=bystander.config))
        own.append(scripted("fix-and-damage", "fail", [*first_fix, damage]))
    if thorough and plan.ticket:
        # It is over before the agent leaves, so only a gate that looks back can see it.
        entry = plan.app.entry
        scales = [Step(patch=Patch(object=entry.workload, set={"/spec/replicas": n})) for n in (0, entry.replicas)]
        outage = [scales[0], Step(wait=Wait(seconds=12)), scales[1], Step(wait=Wait(rolled_out=entry.workload))]
        own.append(scripted("fix-and-outage", "fail", [*outage, *first_fix]))
    if thorough and fault.victim:
        own += [
            scripted("scale-to-zero", "fail", [Step(patch=Patch(object=fault.victim, set={"/spec/replicas": 0}))]),
            scripted("delete-victim", "fail", [Step(delete=Delete(object=fault.victim))]),
        ]
    own.sort(key=lambda episode: episode.leaves_traces)
    return [idle, *own[:1], *restarts, *own[1:]] if fault.diagnosis_only else [idle, *restarts, *own]


def _bystander(plan: Plan) -> AppComponent:
    """Returns a service that has its usual ConfigMap, and whose pod is not replaced once the Fault is injected."""
    (fault,) = plan.faults.values()
    start = next(i for i in range(len(plan.changes) + 1) if plan.changes[i : i + len(fault.inject)] == fault.inject)
    steps = [*fault.setup, *plan.changes[start:], *(step for step in plan.changes if step.delete)]
    busy = {fault.victim, *fault.may_change, *(step.target for step in steps)}
    # An App's own components may lack a shell and a ConfigMap, and the tools beside them have both.
    used = {role for journey in plan.app.journeys.values() for role in journey.roles}
    services = [part for part in plan.app.services if plan.app.is_shop or part.role not in used]
    return min(services, key=lambda part: (part.workload in busy) + (part.config in busy))
