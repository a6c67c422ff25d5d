"""Lists an episode's phases in order, with the work of each. The operator's driver runs the list.

Every function here can be run again from its start, which is how a restarted operator resumes a phase.
"""

from collections.abc import Callable
from functools import partial

from kubedrill.episode import reuse, testbed_health
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.phases import injecting, injecting_ticket, open, provisioning, steady, verifying
from kubedrill.errors import KubedrillError
from kubedrill.model.episode import AgentSpec, Phase
from kubedrill.model.plan import Plan
from kubedrill.record.folder import RecordFolder

PhaseWork = Callable[[EpisodeContext], None]

_RETRIES = 2
_RETRY_AFTER_S = 5


def phases_of(
    plan: Plan,
    agent: AgentSpec | None,
    *,
    capture: bool,
    predecessor: tuple[RecordFolder, RecordFolder] | None,
    hold: PhaseWork,
) -> dict[Phase, list[PhaseWork]]:
    """Returns the work of each phase between Pending, which makes the Plan, and the grade.

    `predecessor` is the record and the scratch folder of the Episode whose shop this one takes over, and `hold` waits
    for as long as the Episode's spec.hold is set.
    """
    provision: PhaseWork = provisioning.provision
    if predecessor:
        provision = partial(reuse.take_over, record=predecessor[0], scratch=predecessor[1])
    inject = partial(injecting_ticket.prove_work, ticket=plan.ticket) if plan.ticket else injecting.inject

    phases: dict[Phase, list[PhaseWork]] = {
        Phase.PROVISIONING: [provision, hold],
        Phase.STEADY: [steady.prove_health, steady.look_for_evidence_while_healthy],
    }
    if capture:
        return phases | {Phase.INJECTING: [inject, testbed_health.prove]}
    return phases | {
        Phase.INJECTING: [inject, open.page],
        Phase.OPEN: [with_retries(partial(open.await_answer, agent=agent))],
        Phase.VERIFYING: [with_retries(verifying.verify), with_retries(testbed_health.prove)],
    }


def with_retries(work: PhaseWork) -> PhaseWork:
    """Runs the work again after a failed step, since an error from the page on would lose what the agent has done.

    It goes on from its recorded marks, as after a restart, so a window that has failed is not watched again.
    """

    def retrying(context: EpisodeContext) -> None:
        for _ in range(_RETRIES):
            try:
                return work(context)
            except KubedrillError as error:
                context.say(f"trying again after an error of the testbed: {error}"[:2000])
                context.sleep(_RETRY_AFTER_S)
        return work(context)

    return retrying
