"""Steady and Injecting: proves that the shop is healthy, breaks it, and proves that customers are hurt."""

import time

from kubedrill.chaos import activities, probes
from kubedrill.episode import checking, journals, state, succession
from kubedrill.episode.capture import take_snapshot
from kubedrill.episode.changes import make_changes
from kubedrill.episode.provisioning import unready
from kubedrill.episode.stage import Stage
from kubedrill.errors import KubedrillError
from kubedrill.generation.pages import BURN, page_of
from kubedrill.grading.slo import hurt_journeys, judge_window
from kubedrill.model.result import Verdict
from kubedrill.model.shop import SERVICES
from kubedrill.snapshot import layout

_PROOF_S = 120
# In a shop that was taken over, a long wait costs more than a fresh shop does.
_SECOND_PROOF_S = 60
_EVIDENCE_S = 40


def _patience_s(stage: Stage) -> float:
    return _SECOND_PROOF_S if stage.plan.after else _PROOF_S


def prove_health(stage: Stage) -> None:
    if "steady" in stage.record.marks():
        return
    stage.say("proving that the shop is healthy")
    journals.let_customers_in(stage)
    stage.wait("the shop is healthy", lambda: _unhealthy(stage), timeout_s=_patience_s(stage))
    steady = state.read_whole(stage)
    if steady.database_error:
        raise KubedrillError(f"the healthy shop's database could not be read: {steady.database_error}")
    state.save(stage, "steady", steady)
    checking.remember_tokens(stage)
    succession.remember(stage, "steady")
    stage.mark("steady")


def _unhealthy(stage: Stage, since: float = 0) -> str | None:
    visits, now = journals.visits(stage)
    start = max(since, now - stage.plan.rules.hold_s, visits[0].at if visits else now)
    window = judge_window(stage.plan, visits, start, now + 1e-3)
    if window.verdict is not Verdict.PASS:
        return window.evidence
    url = journals.prometheus_url(stage)
    journeys = len(stage.plan.rules.journeys)
    unmet = activities.unmet(
        [
            activities.probe("every journey succeeds", probes.journeys_are_seen, prometheus_url=url, journeys=journeys),
            activities.probe(
                "everything is scraped",
                probes.services_are_scraped,
                prometheus_url=url,
                services=len(SERVICES),
            ),
            activities.probe("no journey is failing", probes.customers_are_hurt, expected=False, prometheus_url=url),
        ]
    )
    return f"Prometheus does not show that {unmet}" if unmet else unready(stage)


def inject(stage: Stage) -> None:
    if "paged" in stage.record.marks():
        return
    if "injected" not in stage.record.marks():
        stage.say("making the changes")
        # A shop that was taken over has its noise already.
        make_changes(stage, "changes", stage.plan.inject if stage.plan.after else stage.plan.changes)
    since = stage.mark("injected")
    if stage.plan.peak_factor > 1:
        since = _raise_load(stage, since)
    _await_alert(stage, since)
    if not stage.plan.after:
        _capture_evidence(stage, since)
    note_the_page(stage)


def note_the_alerts(stage: Stage) -> None:
    """Saves the alerts for the task to quote. It is called as soon as they fire, since one may come and go."""
    stage.scratch.save("page.json", journals.alerts(stage, time.time()))


def note_the_page(stage: Stage) -> None:
    """Saves the shop as the agent will find it."""
    state.save(stage, "paged", state.read_at_page(stage))
    succession.remember(stage, "paged")


def _raise_load(stage: Stage, since: float) -> float:
    if "peaked" not in stage.record.marks():
        if all(fault.peak_visits_per_s for fault in stage.plan.faults.values()):
            stage.say("proving that the changes do no harm under the usual load")
            stage.wait("the shop is healthy before the peak", lambda: _unhealthy(stage, since), timeout_s=_PROOF_S)
        journals.begin_peak(stage)
    return stage.mark("peaked")


def _capture_evidence(stage: Stage, since: float) -> None:
    """On a busy machine customers are hurt before the kubelet has said why, and the task would lack its clue."""
    deadline = time.monotonic() + _EVIDENCE_S
    while True:
        stage.say("taking the snapshot")
        take_snapshot(stage, time.time())
        if not layout.lacking(stage.record.snapshot, stage.plan.evidence) or time.monotonic() > deadline:
            return
        stage.sleep(4)
        _await_alert(stage, since)


def _await_alert(stage: Stage, since: float) -> None:
    if stage.plan.faults:
        stage.say("waiting until customers are hurt and an alert fires")
        stage.wait(
            "the fault hurts customers and fires an alert", lambda: _unhurt(stage, since), timeout_s=_patience_s(stage)
        )
    else:
        stage.say("waiting until an alert fires on a healthy shop")
        stage.wait(
            "an alert fires on a healthy shop",
            lambda: _unhealthy(stage, since) or _unalerted(stage, page_of(stage.plan.scenario).alert),
            timeout_s=_PROOF_S,
        )
    note_the_alerts(stage)


def _unhurt(stage: Stage, since: float) -> str | None:
    visits, now = journals.visits(stage)
    if not hurt_journeys(stage.plan, visits, since, now):
        return "no journey keeps failing"
    # Whichever alert pages, the agent can find the one that tells of the harm.
    return _unalerted(stage, BURN) or _unalerted(stage, page_of(stage.plan.scenario).alert)


def _unalerted(stage: Stage, name: str) -> str | None:
    url = journals.prometheus_url(stage)
    firing = activities.probe("an alert is firing", probes.alert_is_firing, prometheus_url=url, alert=name)
    # The page and the snapshot quote the collector's copy, which lags Prometheus by a moment.
    copied = journals.alerts(stage, time.time()).firing()
    if activities.unmet([firing]) or not any(alert["labels"]["alertname"] == name for alert in copied):
        return f"the alert {name} is not firing"
    return None
