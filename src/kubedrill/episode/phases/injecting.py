"""The Injecting phase of an incident, which breaks the shop and proves that customers are hurt."""

import time

from kubedrill.chaos import activities, probes
from kubedrill.episode import cloud_account, observers_client, reuse
from kubedrill.episode.business import opening
from kubedrill.episode.business.auditing import missing_harm
from kubedrill.episode.business.capturing import capture_business
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.evidence import state
from kubedrill.episode.evidence.capture import take_snapshot
from kubedrill.episode.phases.steady import PROOF_S, patience_s, unhealthy
from kubedrill.episode.steps import make_changes
from kubedrill.grading.slo import harm_s, hurt_journeys
from kubedrill.planning.paging_alert import BURN, paging_rule_of
from kubedrill.snapshot import layout

_EVIDENCE_S = 40


def inject(context: EpisodeContext) -> None:
    if "paged" in context.record.marks():
        return
    if "injected" not in context.record.marks():
        context.say("making the changes")
        # A reused shop already has its noise.
        make_changes(context, "changes", context.plan.inject if context.plan.after else context.plan.changes)
    since = context.mark("injected")
    if context.plan.peak_factor > 1:
        since = _raise_load(context, since)
    _await_alert(context, since)
    if not context.plan.after:
        _capture_evidence(context, since)
    if context.plan.has_business:
        opening.publish_repository(context)
    note_the_page(context)
    # A live agent reads the business for itself.
    if context.plan.has_business and context.spec().capture:
        capture_business(context)


def note_the_alerts(context: EpisodeContext) -> None:
    """Saves the alerts for the task to quote. It is called as soon as they fire, since one may come and go."""
    context.scratch.save("page.json", observers_client.alerts(context, time.time()))


def note_the_page(context: EpisodeContext) -> None:
    """Saves the shop as the agent will find it."""
    if context.plan.app.cloud:
        cloud_account.deliver_trail(context)
    state.save(context, "paged", state.read_at_page(context))
    reuse.remember(context, "paged")


def _raise_load(context: EpisodeContext, since: float) -> float:
    if "peaked" not in context.record.marks():
        if all(fault.peak_visits_per_s for fault in context.plan.faults.values()):
            context.say("proving that the changes do no harm under the usual load")
            context.wait(
                f"the {context.noun} is healthy before the peak", lambda: unhealthy(context, since), timeout_s=PROOF_S
            )
        observers_client.begin_peak(context)
    return context.mark("peaked")


def _capture_evidence(context: EpisodeContext, since: float) -> None:
    """Takes snapshots until one holds the Fault's evidence, or the time for that runs out.

    On a busy machine customers are hurt before the kubelet has said why, and the task would lack its clue.
    """
    deadline = time.monotonic() + _EVIDENCE_S
    while True:
        context.say("taking the snapshot")
        take_snapshot(context, time.time())
        if not layout.missing_texts(context.record.snapshot, context.plan.evidence) or time.monotonic() > deadline:
            return
        context.sleep(4)
        _await_alert(context, since)


def _await_alert(context: EpisodeContext, since: float) -> None:
    if context.plan.complaint:
        _await_complaint(context, since)
    elif context.plan.faults:
        context.say("waiting until customers are hurt and an alert fires")
        context.wait(
            "the fault hurts customers and fires an alert",
            lambda: _missing_outage(context, since),
            timeout_s=patience_s(context),
        )
    else:
        context.say(f"waiting until an alert fires on a healthy {context.noun}")
        context.wait(
            f"an alert fires on a healthy {context.noun}",
            lambda: unhealthy(context, since) or _missing_alert(context, paging_rule_of(context.plan).alert),
            timeout_s=PROOF_S,
        )
    note_the_alerts(context)


def _await_complaint(context: EpisodeContext, since: float) -> None:
    context.say("waiting until a customer complains")
    # By then a change has had the time to hurt visits too, if it is going to.
    context.sleep(max(0, since + harm_s(context.plan) - time.time()))
    if context.plan.faults:
        context.wait(
            "the fault harms customers", lambda: missing_harm(context, time.time()), timeout_s=PROOF_S, interval_s=3
        )
    else:
        context.wait(f"the {context.noun} is healthy", lambda: unhealthy(context, since), timeout_s=PROOF_S)


def _missing_outage(context: EpisodeContext, since: float) -> str | None:
    visits, now = observers_client.visits(context)
    if not hurt_journeys(context.plan, visits, since, now):
        return "no journey keeps failing"
    # The error budget alert must fire whichever alert pages, so that the agent can always find the harm.
    return _missing_alert(context, BURN) or _missing_alert(context, paging_rule_of(context.plan).alert)


def _missing_alert(context: EpisodeContext, name: str) -> str | None:
    url = observers_client.prometheus_url(context)
    firing = activities.probe("an alert is firing", probes.alert_is_firing, prometheus_url=url, alert=name)
    # The page and the snapshot quote the collector's copy, which lags Prometheus by a moment.
    copied = observers_client.alerts(context, time.time()).firing()
    if activities.unmet([firing]) or not any(alert["labels"]["alertname"] == name for alert in copied):
        return f"the alert {name} is not firing"
    return None
