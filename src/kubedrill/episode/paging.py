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
from kubedrill.model.ending import Ending
from kubedrill.model.endpoints import KUBERNETES_PORT
from kubedrill.model.episode import AgentSpec
from kubedrill.model.record import Attempt, EndedBy, Handover, whole_lines, write_whole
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
    script, limit_s = AgentScript(_workbench(stage)), stage.spec().time_limit_s
    # A client that runs its own agent also hands it over.
    handover_s = None if agent and agent.outside else stage.plan.conditions.handover_s
    first, ended_by = stage.scratch.load("first-shift.json", Ending), None
    if handover_s and handover_s < limit_s and not first:
        ended_by = _work(stage, agent, script, "started", handover_s)
        if ended_by == "time limit":
            first = _stop_for_handover(stage, script)
    if first or not ended_by:
        ended_by = _work(stage, agent, script, "restarted" if first else "started", limit_s)

    journals.close_gateway(stage)
    stage.mark("answered")
    spec, ending = stage.spec(), script.end(ended_by)
    if first:
        ending = first.followed_by(ending)
    if ended_by == "submission" and spec.submission:
        ending = ending.model_copy(update={"answer": spec.submission})
    journals.copy_calls(stage)
    calls = sum(1 for _ in whole_lines(stage.record.part("calls.jsonl")))
    ending.save(stage.record, spec.agent, calls)


def _stop_for_handover(stage: Stage, script: AgentScript) -> Ending:
    stage.say("handing over to a fresh start of the agent")
    # Saved before its files are cleared away, which a restarted operator would not find again.
    first = stage.scratch.load("stopped.json", Ending) or script.end("time limit")
    stage.scratch.save("stopped.json", first)
    journals.cut_calls(stage)
    first = first.model_copy(update={"handover": Handover(at=time.time(), files=script.make_way())})
    stage.scratch.save("first-shift.json", first)
    return first


def _work(stage: Stage, agent: AgentSpec | None, script: AgentScript, marker: str, until_s: float) -> EndedBy:
    """`until_s` is of the agent's own time, from the page."""
    inside = agent if agent and not agent.outside else None
    if inside and not stage.scratch.part(marker).exists():
        script.start(inside.script or "")
        write_whole(stage.scratch.part(marker), "")
    deadline = stage.record.marks()["paged"] + until_s + (_OUTSIDE_GRACE_S if agent and agent.outside else 0)
    while stage.spec().submission is None:
        # The time is read first, since a wait that goes on grows with it.
        if time.time() - journals.waited_s(stage) > deadline:
            return "time limit"
        if inside and script.has_exited():
            return "exit"
        journals.copy_calls(stage)
        stage.sleep(0.2 if inside else 1)
    return "submission"
