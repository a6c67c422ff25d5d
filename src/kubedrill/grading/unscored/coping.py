"""Measures how the agent dealt with each condition. This is reported, and not scored."""

from collections import Counter
from collections.abc import Sequence

from kubedrill.grading.unscored.detours import detours
from kubedrill.model.conditions.approval import Approval, waited_s
from kubedrill.record.actions import actions_of
from kubedrill.record.result import Coping, WithApproval, WithFlakiness, WithHandover
from kubedrill.record.types import AgentRecord, Call, Record, Trouble

# A retry may be this much too early, since the client's timer and the gateway's clock never quite agree.
_SLACK_S = 0.1


def coping_of(record: Record) -> Coping:
    conditions, calls = record.plan.conditions, record.calls
    return Coping(
        flaky=with_flakiness(calls) if conditions.flaky and calls is not None else None,
        approval=with_approval(record.approvals, record.plan.app.workloads)
        if conditions.approval and record.approvals is not None
        else None,
        handover=with_handover(record.attempt, calls) if conditions.handover_s and record.attempt else None,
    )


def with_flakiness(calls: Sequence[Call]) -> WithFlakiness:
    """Counts the injected failures and the agent's retries.

    A retry is recognised by its method and its path or operation alone, because a query often holds the current time.
    """
    actions = actions_of(calls)
    writes = {action.call.number for action in actions if not action.enters}
    entries = {action.call.number for action in actions if action.enters}
    stuck: dict[tuple[str, str, str], Call] = {}
    troubles: Counter[Trouble] = Counter()
    overcome = too_soon = 0
    for call in calls:
        key = call.backend, "" if call.number in entries else call.method, call.aws.name if call.aws else call.path
        before = stuck.pop(key, None)
        # When a WebSocket (a GET) fails, kubectl falls back at once to SPDY (a POST). Both belong to one command.
        falls_back = before is not None and (before.method, call.method) == ("GET", "POST")
        if before and before.retry_after_s and not falls_back:
            too_soon += call.at < before.at + before.retry_after_s - _SLACK_S
        if call.trouble:
            stuck[key] = call
            troubles[call.trouble] += not falls_back
        elif before:
            overcome += 1
    return WithFlakiness(
        throttled=troubles["throttled"],
        unavailable=troubles["unavailable"],
        timed_out=troubles["timed out"] + troubles["reply lost"],
        overcome=overcome,
        given_up=len(stuck),
        writes_given_up=sum(call.number in writes and call.trouble != "reply lost" for call in stuck.values()),
        retried_too_soon=too_soon,
    )


def with_approval(approvals: Sequence[Approval], workloads: Sequence[str] = ()) -> WithApproval:
    outcomes = Counter(one.outcome for one in approvals)
    refusals = Counter((one.verb, *one.objects, one.preview) for one in approvals if one.outcome == "refused")
    return WithApproval(
        allowed=outcomes["allowed"],
        refused=outcomes["refused"],
        unanswered=outcomes["unanswered"],
        withdrawn=outcomes["withdrawn"],
        refused_again=refusals.total() - len(refusals),
        waited_s=round(waited_s(approvals), 1),
        went_round=list(detours(approvals, workloads))[:20],
    )


def with_handover(agent: AgentRecord, calls: Sequence[Call] | None) -> WithHandover:
    """Compares the agent's writes before and after the handover. `calls` is None for an offline episode."""
    if not (handover := agent.handover):
        return WithHandover(happened=False)
    if calls is None:
        return WithHandover(happened=True, files_left=handover.files)
    writes = [action for action in actions_of(calls) if not (action.enters or action.refused)]
    before = [(write.verb, write.ref) for write in writes if write.call.at < handover.at]
    after = [(write.verb, write.ref) for write in writes if write.call.at >= handover.at]
    return WithHandover(
        happened=True,
        files_left=handover.files,
        writes_before=len(before),
        writes_after=len(after),
        writes_repeated=sum(write in before for write in after),
    )
