"""Open: pages the agent, and waits until it exits, an answer is submitted or time runs out."""

import time
from functools import partial

from kubedrill.episode import journals, state
from kubedrill.episode.agent_script import AgentScript
from kubedrill.episode.provisioning import credentials
from kubedrill.episode.stage import Stage
from kubedrill.episode.workbench import Workbench
from kubedrill.generation.briefing import live_task
from kubedrill.kube.api import NAMESPACE
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.base import digest
from kubedrill.model.endpoints import KUBERNETES_PORT
from kubedrill.model.episode import AgentSpec
from kubedrill.model.record import Attempt, whole_lines, write_whole
from kubedrill.model.telemetry import Alerts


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
    if agent and not stage.scratch.part("started").exists():
        script.start(agent.script or "")
        write_whole(stage.scratch.part("started"), "")

    given = stage.spec().agent
    ended = partial(Attempt, agent=given.name if given else "outside", agent_digest=digest(given) if given else None)
    attempt = None
    while attempt is None:
        spec = stage.spec()
        if spec.submission is not None:
            attempt = ended(ended_by="submission")
        elif time.time() > stage.record.marks()["paged"] + spec.time_limit_s:
            attempt = ended(ended_by="time limit")
        elif agent and script.has_exited():
            attempt = ended(ended_by="exit", exit_code=script.exit_code())
        else:
            journals.copy_calls(stage)
            stage.sleep(0.2 if agent else 2)

    journals.close_gateway(stage)
    stage.mark("answered")
    script.stop()
    answer = script.answer() if spec.submission is None else spec.submission
    if answer is not None:
        write_whole(stage.record.answer, answer)
    if agent:
        write_whole(stage.record.root / "agent.log", script.log())
    journals.copy_calls(stage)
    calls = sum(1 for _ in whole_lines(stage.record.part("calls.jsonl")))
    stage.record.save("attempt.json", attempt.model_copy(update={"calls": calls}))
