"""Open: pages the agent, and waits until it exits, an answer is submitted or time runs out."""

import time

from kubedrill.episode import observers_client
from kubedrill.episode.business.meanwhile import make_due_events
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.evidence import state
from kubedrill.episode.phases.provisioning import credentials
from kubedrill.errors import InfrastructureError
from kubedrill.files.atomic import write_whole
from kubedrill.files.json_files import whole_lines
from kubedrill.kube.api import NAMESPACE
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.episode import AgentSpec, EndedBy
from kubedrill.model.observers.endpoints import KUBERNETES_PORT
from kubedrill.planning.rendering.task_text import live_task
from kubedrill.record.ending import Ending
from kubedrill.record.telemetry import Alerts
from kubedrill.record.types import AgentRecord, Handover
from kubedrill.sandbox.agent_script import AgentScript
from kubedrill.sandbox.workbench import Workbench

# A client that enforces the time limit itself gets this much longer, to start its agent and to send the ending.
_OUTSIDE_GRACE_S = 120
# Each look into the workbench costs a kubectl, a TLS handshake and a runc, and ends at once when the agent exits.
_POLL_S = 10


def _workbench(context: EpisodeContext) -> Workbench:
    return Workbench.pod(Kubectl().within(context.plan.namespaces.workbench))


def page(context: EpisodeContext) -> None:
    """Puts task.md and a kubeconfig into the workbench. It runs before Open, so a client that sees Open finds both."""
    alerts = context.scratch.load("page.json", Alerts) or Alerts(at_ns=0, alerts=[])
    task = live_task(context.plan, alerts.firing(), context.spec().time_limit_s)
    write_whole(context.record.root / "task.md", task)
    kubeconfig = credentials(context).kubeconfig("gateway", KUBERNETES_PORT, context.plan.namespaces.shop)
    if context.plan.after:
        AgentScript(_workbench(context)).clear_previous_agent()
        observers_client.reopen_gateway(context)
    _workbench(context).put("task.md", task.encode())
    _workbench(context).put("kubeconfig", kubeconfig.encode())
    context.mark("paged")


def await_answer(context: EpisodeContext, agent: AgentSpec | None) -> None:
    """Runs the agent, whose script must be filled in, and saves the state in which it leaves the shop."""
    if context.record.load("attempt.json", AgentRecord) is None:
        context.say(f"{agent.name} is at work" if agent else "waiting for a submission")
        _collect(context, agent)
    state.save(context, "answered", state.read(context))
    if not context.spec().keep:
        context.api.delete(NAMESPACE, context.plan.namespaces.workbench)


def _collect(context: EpisodeContext, agent: AgentSpec | None) -> None:
    """Waits for the agent to end, closes the gateway, and saves the agent's answer and output."""
    script, limit_s = AgentScript(_workbench(context)), context.spec().time_limit_s
    # A client that runs its own agent also makes the handover.
    handover_s = None if agent and agent.outside else context.plan.conditions.handover_s
    first, ended_by = context.scratch.load("first-shift.json", Ending), None
    if handover_s and handover_s < limit_s and not first:
        ended_by = _work(context, agent, script, "started", handover_s)
        if ended_by == "time limit":
            first = _stop_for_handover(context, script)
    if first or not ended_by:
        ended_by = _work(context, agent, script, "restarted" if first else "started", limit_s)

    observers_client.close_gateway(context)
    context.mark("answered")
    spec, ending = context.spec(), script.end(ended_by)
    if first:
        ending = first.followed_by(ending)
    if spec.ending:
        ending = ending.overridden_by(spec.ending)
    elif ended_by == "time limit" and agent and agent.outside:
        # The client reports a time limit itself. It may hold an answer, so a grade without that would be unfair.
        raise InfrastructureError(f"the client that runs the agent was silent {_OUTSIDE_GRACE_S} s past the time limit")
    elif ended_by == "submission" and spec.submission:
        ending = ending.model_copy(update={"answer": spec.submission})
    observers_client.copy_calls(context)
    calls = sum(1 for _ in whole_lines(context.record.part("calls.jsonl")))
    ending.save(context.record, spec.agent, calls)


def _stop_for_handover(context: EpisodeContext, script: AgentScript) -> Ending:
    context.say("handing over to a fresh start of the agent")
    # The ending is saved before its files are removed, since a restarted operator would not find them again.
    first = context.scratch.load("stopped.json", Ending) or script.end("time limit")
    context.scratch.save("stopped.json", first)
    observers_client.cut_calls(context)
    first = first.model_copy(update={"handover": Handover(at=time.time(), files=script.prepare_handover())})
    context.scratch.save("first-shift.json", first)
    return first


def _work(
    context: EpisodeContext, agent: AgentSpec | None, script: AgentScript, marker: str, until_s: float
) -> EndedBy:
    """Starts the agent's script unless `marker` shows that it has started, and returns why it ended.

    `until_s` counts the agent's own time from the page, without its waits for approval.
    """
    inside = agent if agent and not agent.outside else None
    if inside and not context.scratch.part(marker).exists():
        script.start(inside.script or "")
        write_whole(context.scratch.part(marker), "")
    deadline = context.record.marks()["paged"] + until_s + (_OUTSIDE_GRACE_S if agent and agent.outside else 0)
    copied_at = 0.0
    while (spec := context.spec()).submission is None and spec.ending is None:
        # The time is read first, since a wait for approval that is still open grows with it.
        if (left_s := deadline - time.time() + observers_client.waited_s(context)) < 0:
            return "time limit"
        calm_s = make_due_events(context)
        if inside and script.has_exited(within_s=min(left_s, calm_s, _POLL_S)):
            return "exit"
        if time.time() > copied_at + _POLL_S:
            observers_client.copy_calls(context)
            copied_at = time.time()
        context.sleep(0.2 if inside else 1)
    return "submission"
