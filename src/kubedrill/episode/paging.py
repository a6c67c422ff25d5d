"""Open: pages the agent, and waits until it exits, an answer is submitted or time runs out."""

import time
from functools import partial
from importlib.resources import files

import jinja2

from kubedrill.episode import journals, state
from kubedrill.episode.provisioning import credentials
from kubedrill.episode.stage import Stage
from kubedrill.episode.workbench import Workbench
from kubedrill.kube.api import NAMESPACE
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.base import digest
from kubedrill.model.endpoints import KUBERNETES_PORT
from kubedrill.model.episode import MAX_ANSWER_BYTES, AgentSpec
from kubedrill.model.plan import Plan
from kubedrill.model.record import Attempt, whole_lines, write_whole
from kubedrill.model.result import COSTS
from kubedrill.model.telemetry import Alerts

MAX_LOG_BYTES = 1024 * 1024

_CONTROL = "/tmp/.on-call"
_POLL_S = 3


def task_text(plan: Plan, page: Alerts, time_limit_s: int) -> str:
    """Takes nothing from the Faults, so it cannot give them away."""
    template: jinja2.Template = jinja2.Template(
        files(__package__).joinpath("task.md").read_text(), undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    alerts = sorted(page.firing(), key=lambda a: (a["labels"].get("severity") != "critical", a["labels"]["alertname"]))
    return template.render(
        namespace=plan.namespaces.shop,
        alerts=alerts,
        rules=plan.rules,
        costs=COSTS,
        time_limit_s=time_limit_s,
    )


def _workbench(stage: Stage) -> Workbench:
    return Workbench(Kubectl().within(stage.plan.namespaces.workbench))


def page(stage: Stage) -> None:
    """Runs before the phase is Open, so that whoever sees that phase finds the task."""
    alerts = stage.scratch.load("page.json", Alerts) or Alerts(at_ns=0, alerts=[])
    task = task_text(stage.plan, alerts, stage.spec().time_limit_s)
    write_whole(stage.record.root / "task.md", task + "\n")
    kubeconfig = credentials(stage).kubeconfig("gateway", KUBERNETES_PORT, stage.plan.namespaces.shop)
    if stage.plan.after:
        _workbench(stage).exec('rm -f "$1".* agent_output.json', _CONTROL, timeout_s=30).check_returncode()
        journals.reopen_gateway(stage)
    _workbench(stage).put("task.md", task.encode() + b"\n")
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
    workbench = _workbench(stage)
    if agent and not stage.scratch.part("started").exists():
        script = agent.script or ""
        start = files(__package__).joinpath("start-agent.sh").read_text()
        # Saved with Windows line ends, the #! line would name a program that does not exist.
        script = script.removeprefix("\ufeff").replace("\r\n", "\n")
        script = script if script.startswith("#!") else f"#!/bin/bash\n{script}"
        workbench.put(f"{_CONTROL}.script", script.encode())
        workbench.exec(start, _CONTROL, timeout_s=30).check_returncode()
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
        elif agent and _has_exited(workbench):
            code = (workbench.get(f"{_CONTROL}.exit", max_bytes=4) or "").strip()
            attempt = ended(ended_by="exit", exit_code=int(code) if code.isdecimal() else None)
        else:
            journals.copy_calls(stage)
            stage.sleep(0.2 if agent else 2)

    journals.close_gateway(stage)
    stage.mark("answered")
    # An agent that has used up the workbench's processes would keep its files from being read.
    workbench.exec("kill -KILL -1", timeout_s=30)
    answer = spec.submission
    if answer is None:
        answer = workbench.get("agent_output.json", max_bytes=MAX_ANSWER_BYTES + 1)
    if answer is not None:
        write_whole(stage.record.answer, answer)
    if agent:
        write_whole(stage.record.root / "agent.log", workbench.get(f"{_CONTROL}.log", max_bytes=MAX_LOG_BYTES) or "")
    journals.copy_calls(stage)
    calls = sum(1 for _ in whole_lines(stage.record.part("calls.jsonl")))
    stage.record.save("attempt.json", attempt.model_copy(update={"calls": calls}))


def _has_exited(workbench: Workbench) -> bool:
    return workbench.exec(f'exec flock --wait {_POLL_S} "$1.lock" true', _CONTROL, timeout_s=60).returncode == 0
