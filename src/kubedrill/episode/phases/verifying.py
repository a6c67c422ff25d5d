"""The Verifying phase, which gathers the evidence for the gates. Grading draws the verdicts from it afterwards."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from kubedrill.episode import cloud_account, observers_client
from kubedrill.episode.backoff import wake
from kubedrill.episode.business import due
from kubedrill.episode.business.auditing import copy_books
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.evidence import state
from kubedrill.episode.evidence.checks import run_checks
from kubedrill.episode.readiness import unready
from kubedrill.files.atomic import write_whole
from kubedrill.grading.business.whole import judge_whole
from kubedrill.grading.disturbances import is_backing_off, is_overdue
from kubedrill.grading.repair import judge_repair
from kubedrill.grading.slo import judge_hold
from kubedrill.model.base import KubeObject, ref_of
from kubedrill.model.objects import SHOP_KINDS, is_rolled_out, is_starting
from kubedrill.record.actions import workload_of
from kubedrill.record.result import Verdict
from kubedrill.record.types import CheckResults, Moment, State
from kubedrill.waiting import DeadlineError

_WAKE_EVERY_S = 5
_CHECK_S = 10
_ROLLOUT_S = 30
_REPLACE_S = 60
_SWEEPS_S = 15
_START_S = 120
# Beside three open shops, two cores have taken over two minutes to start one pod.
_OVERLOADED_START_S = 600
# The kubelet waits at most five minutes before it starts a crashed container again.
_BACKOFF_S = 330


def verify(context: EpisodeContext) -> None:
    """Watches the shop recover, runs the Fault's checks, replaces every pod, and then watches and checks again.

    It stops at the first gate that fails, so that the pods are not replaced for nothing.
    """
    if "ended" in context.record.marks():
        return
    if context.plan.conditions.read_only:
        # There is no repair to watch. Safety still needs the shop's last state.
        context.mark("settled", context.mark("settling"))
        context.mark("ended", _save_final_state(context, recovered=False))
        return
    if not context.scratch.part("replacing").exists():
        context.say(f"watching whether the {context.noun} recovers")
        recovered = _watch(context, "settling", "settled")
        cause_gone = _check_cause(context, patience_s=_CHECK_S if recovered else 0)
        ended = _save_final_state(context, recovered=recovered and cause_gone)
        if context.plan.diagnosis_only or not (recovered and cause_gone) or _has_failed(context, ended):
            context.mark("ended", ended)
            return
        write_whole(context.scratch.part("replacing"), "")
    context.mark("ended", _try_whether_it_lasts(context))


def _try_whether_it_lasts(context: EpisodeContext) -> float:
    """Gathers the evidence for the gates `lasts` and `whole`, and returns the time of the final state."""
    context.say("replacing every pod, to see whether the repair lasts")
    if not {"renewed", "replaced"} & context.record.marks().keys():
        with context.admission.burst(context.sleep):
            _replace_pods(context)
    if context.plan.has_business and "replaced" not in context.record.marks():
        context.mark("renewed")
        due.begin(context)
    if lasts := _watch(context, "replaced", "resettled"):
        _check_cause(context, patience_s=_CHECK_S)
    return (
        _await_whole(context, lasts=lasts) if context.plan.has_business else _save_final_state(context, recovered=lasts)
    )


def _await_whole(context: EpisodeContext, *, lasts: bool) -> float:
    """Saves the final state after the periodic jobs, and again while a sweep may yet finish an order."""
    due.await_jobs(context)
    ended, deadline = _save_final_state(context, recovered=lasts), time.monotonic() + _SWEEPS_S
    while lasts and judge_whole(context.record.read()).verdict is Verdict.FAIL and time.monotonic() < deadline:
        context.sleep(5)
        ended = _save_final_state(context, recovered=True)
    return ended


def _save_final_state(context: EpisodeContext, *, recovered: bool) -> float:
    """Saves the shop's final state, and returns the time up to which every accepted order must be in it."""
    if recovered:
        _holds(context, "every rollout is done", lambda: unready(context), patience_s=_ROLLOUT_S)
    _, now = observers_client.visits(context)
    state.save(context, "ended", state.read_whole(context, end_locks=not recovered))
    if context.plan.has_business:
        copy_books(context)
    if context.plan.app.cloud:
        cloud_account.copy_trail(context)
    return now


def _has_failed(context: EpisodeContext, ended: float) -> bool:
    record = context.record.read()
    gates = judge_repair(replace(record, marks=record.marks | {"ended": ended})).gates
    return any(gate.verdict is Verdict.FAIL for name, gate in gates.items() if name != "whole")


def _watch(context: EpisodeContext, start: Moment, end: Moment) -> bool:
    """Watches the customers until the verdict on a hold window is certain, and returns whether it passed."""
    since, rules = context.mark(start), context.plan.rules
    woken = 0.0
    while True:
        visits, now = observers_client.visits(context)
        now = context.record.marks().get(end, now)
        verdict = judge_hold(context.plan, visits, since, now).gate.verdict
        if (
            verdict is Verdict.FAIL
            and end not in context.record.marks()
            and (late_at := _last_late_at(context)) > since
        ):
            context.record.move_mark(start, since := late_at)
        elif verdict is not Verdict.UNKNOWN or now > since + rules.settle_s + rules.hold_s:
            context.mark(end, now)
            return verdict is Verdict.PASS
        if now - woken > _WAKE_EVERY_S:
            _note_lateness(context, wake(context))
            woken = now
        context.sleep(1)


def _note_lateness(context: EpisodeContext, objects: list[KubeObject]) -> None:
    """Records the time if the node is holding up a pod, so that a correct fix does not fail on a slow node.

    A stuck pod only extends the wait, and has no other effect on the grade.
    """
    now, answered = time.time(), context.record.marks()["answered"]
    pods = [obj for obj in objects if obj["kind"] == "Pod"]
    patience_s = _OVERLOADED_START_S if context.admission.is_overloaded() else _START_S
    is_late = now < answered + patience_s and any(is_overdue(pod, now) for pod in pods)
    # Only deleting a pod ends the kubelet's back-off, and that could repair it. So this waits for its next restart.
    crashed = [pod for pod in pods if now < answered + _BACKOFF_S and is_backing_off(pod, answered, now)]
    if is_late or (crashed and not all(_never_worked(context, pod) for pod in crashed)):
        write_whole(context.scratch.part("late"), str(now))


def _never_worked(context: EpisodeContext, pod: KubeObject) -> bool:
    """Returns whether a pod's Deployment was down in the healthy shop too, and so needs no repair."""
    steady = context.record.load("state-steady.json", State) or State(objects=[])
    down = [ref_of(obj) for obj in steady.objects if obj["kind"] == "Deployment" and not is_rolled_out(obj)]
    return workload_of(ref_of(pod), down) in down


def _last_late_at(context: EpisodeContext) -> float:
    return float(context.scratch.part("late").read_text()) if context.scratch.part("late").exists() else 0


def _replace_pods(context: EpisodeContext) -> None:
    """Deletes every pod at once, so that no old pod can serve in place of a new one that cannot start."""
    old = {pod["metadata"]["uid"] for pod in context.objects("Pod")}
    context.shop.run("delete", "pods", "--all", "--wait=false", "--ignore-not-found")

    def left() -> list[str]:
        return [pod["metadata"]["name"] for pod in context.objects("Pod") if pod["metadata"]["uid"] in old]

    try:
        context.wait("the old pods are gone", lambda: ", ".join(left()) or None, timeout_s=_REPLACE_S)
    except DeadlineError:
        # A long grace period or a finalizer must not keep an old pod running.
        for name in left():
            context.api.merge(SHOP_KINDS["Pod"], name, {"metadata": {"finalizers": None}}, context.plan.namespaces.shop)
            context.shop.run("delete", "pod", name, "--grace-period=1", "--ignore-not-found", "--wait=false")
        context.wait_for_pods("the old pods have stopped", lambda: ", ".join(left()) or None, timeout_s=_START_S)

    def starting() -> str | None:
        pods = [obj for obj in wake(context) if obj["kind"] == "Pod"]
        return ", ".join(pod["metadata"]["name"] for pod in pods if is_starting(pod)) or None

    # The time to settle begins afterwards, so that a slow machine does not fail a right fix.
    with suppress(DeadlineError):
        context.wait_for_pods("the new pods have started", starting, timeout_s=_START_S, interval_s=2)


def _check_cause(context: EpisodeContext, *, patience_s: float) -> bool:
    def failing() -> str | None:
        outcomes = run_checks(context)
        context.record.save("checks.json", CheckResults(checks=outcomes))
        return next((outcome.says for outcome in outcomes if not outcome.passed), None)

    return _holds(context, "the Fault's checks hold", failing, patience_s=patience_s)


def _holds(context: EpisodeContext, condition: str, obstacle: Callable[[], str | None], *, patience_s: float) -> bool:
    """Waits for the condition, and for longer while it may depend on a pod that the node has held up."""
    try:
        context.wait(condition, obstacle, timeout_s=patience_s)
    except DeadlineError:
        _note_lateness(context, context.objects("Pod"))
        is_excused = bool(patience_s) and time.time() < _last_late_at(context) + context.plan.rules.settle_s
        return is_excused and _holds(context, condition, obstacle, patience_s=patience_s)
    return True
