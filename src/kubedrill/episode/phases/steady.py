"""The Steady phase, which starts the customers' traffic and proves that the shop is healthy."""

import time

from kubedrill.chaos import activities, probes
from kubedrill.episode import observers_client, reuse
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.evidence import checks, state
from kubedrill.episode.evidence.capture import take_snapshot
from kubedrill.episode.readiness import unready
from kubedrill.errors import KubedrillError
from kubedrill.grading.slo import judge_window
from kubedrill.record.result import Verdict
from kubedrill.record.types import CONTROL_FILE, Control
from kubedrill.snapshot import layout

PROOF_S = 120
# For a reused shop, a long wait costs more than building a fresh one does.
_REUSED_SHOP_PROOF_S = 60


def patience_s(context: EpisodeContext) -> float:
    return _REUSED_SHOP_PROOF_S if context.plan.after else PROOF_S


def prove_health(context: EpisodeContext) -> None:
    if "steady" in context.record.marks():
        return
    context.say(f"proving that the {context.noun} is healthy")
    observers_client.let_customers_in(context)
    context.wait(f"the {context.noun} is healthy", lambda: unhealthy(context), timeout_s=patience_s(context))
    steady = state.read_whole(context)
    if steady.database_error:
        raise KubedrillError(f"the healthy {context.noun}'s database could not be read: {steady.database_error}")
    if unread := sorted(context.plan.app.data.keys() - steady.rows.keys()):
        raise KubedrillError(f"the command of the App's data {unread[0]} fails in the healthy application")
    state.save(context, "steady", steady)
    checks.remember_tokens(context)
    reuse.remember(context, "steady")
    context.mark("steady")


def unhealthy(context: EpisodeContext, since: float = 0) -> str | None:
    """Returns the reason why the shop is not yet proven healthy, or None if it is."""
    visits, now = observers_client.visits(context)
    start = max(since, now - context.plan.rules.hold_s, visits[0].at if visits else now)
    window = judge_window(context.plan, visits, start, now + 1e-3)
    if window.verdict is not Verdict.PASS:
        return window.evidence
    url = observers_client.prometheus_url(context)
    journeys = len(context.plan.rules.journeys)
    unmet = activities.unmet(
        [
            activities.probe("every journey succeeds", probes.journeys_are_seen, prometheus_url=url, journeys=journeys),
            activities.probe(
                "everything is scraped",
                probes.services_are_scraped,
                prometheus_url=url,
                # Nothing says which of an App's components have metrics.
                services=len(context.plan.app.services) if context.plan.app.is_shop else 0,
            ),
            activities.probe("no journey is failing", probes.customers_are_hurt, expected=False, prometheus_url=url),
        ]
    )
    return f"Prometheus does not show that {unmet}" if unmet else unready(context)


def look_for_evidence_while_healthy(context: EpisodeContext) -> None:
    """Records which of the Fault's evidence texts already appear in a snapshot of the healthy shop.

    This costs a snapshot, so it is done only for a fresh shop that is kept for certification.
    """
    wanted = context.plan.evidence
    if wanted and context.spec().keep and not context.plan.after:
        take_snapshot(context, time.time())
        absent = layout.missing_texts(context.record.snapshot, wanted)
        context.record.save(CONTROL_FILE, Control(evidence_seen=[text for text in wanted if text not in absent]))
