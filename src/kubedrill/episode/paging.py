"""Open: pages the agent, and waits until it exits, an answer is submitted or time runs out."""

import time

from kubedrill.episode import journals, state
from kubedrill.episode.agent_script import AgentScript
from kubedrill.episode.provisioning import credentials
from kubedrill.episode.stage import Stage
from kubedrill.episode.workbench import Workbench
from kubedrill.generation.briefing import live_task
from kubedrill.kube.api import NAMESPACE
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.endpoints import KUBERNETES_PORT
from kubedrill.model.episode import AgentSpec
from kubedrill.model.record import Attempt, EndedBy, whole_lines, write_whole
from kubedrill.model.telemetry import Alerts

# For a client that keeps the agent's time to start it, and to send its answer.
_OUTSIDE_GRACE_S = 120


def _workbench(stage: Stage) -> Workbench:
    return Workbench.pod(Kubectl().within(stage.plan.namespaces.workbench))


def page(stage: Stage) -> None:
    """Runs before the phase is Open, so that whoever sees that phase finds the task."""
    alerts = stage.scratch.load("page.json", Alerts) or Alerts(at_ns=0, alerts=[])
    task = live_task(stage.plan, alerts.firing(), stage.spec().time_limit_s)
    write_whole(stage.record.root / "task.md", task)
    kubeconfig = credentials(stage).kubeconfig("gateway", KUBERNETES_PORT, stage.plan.namespaces.shop)
    if stage.plan.after:
        AgentScript(_workbench(stage)).forget_the_last()
        journals.reopen_gateway(stage)
    _workbench(stage).put("task.md", task.encode())
    _workbench(stage).put("kubeconfig", kubeconfig.encode())
    stage.mark("paged")


def await_answer(stage: Stage, agent: AgentSpec | None) -> None:
    """`agent` has its script filled in."""
    if stage.record.load("attempt.json", Attempt) is None:
        stage.say(f"{agent.name} is at work" if agent else "waiting for a submission")
        _collect(stage, agent)
    state.save(stage, "answered", state.read(stage))
    if not stage.spec().keep:
        stage.api.delete(NAMESPACE, stage.plan.namespaces.workbench)


def _collect(stage: Stage, agent: AgentSpec | None) -> None:
    script = AgentScript(_workbench(stage))
    if agent and not agent.outside and not stage.scratch.part("started").exists():
        script.start(agent.script or "")
        write_whole(stage.scratch.part("started"), "")
    ended_by = _await_end(stage, agent, script)

    journals.close_gateway(stage)
    stage.mark("answered")
    spec, ending = stage.spec(), script.end(ended_by)
    if ended_by == "submission" and spec.submission:
        ending = ending.model_copy(update={"answer": spec.submission})
    journals.copy_calls(stage)
    calls = sum(1 for _ in whole_lines(stage.record.part("calls.jsonl")))
    ending.save(stage.record, spec.agent, calls)


def _await_end(stage: Stage, agent: AgentSpec | None, script: AgentScript) -> EndedBy:
    inside = agent and not agent.outside
    grace_s = _OUTSIDE_GRACE_S if agent and agent.outside else 0
    while (spec := stage.spec()).submission is None:
        if time.time() > stage.record.marks()["paged"] + spec.time_limit_s + grace_s:
            return "time limit"
        if inside and script.has_exited():
            return "exit"
        journals.copy_calls(stage)
        stage.sleep(0.2 if inside else 1)
    return "submission"
