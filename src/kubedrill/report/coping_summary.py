"""Describes how an agent coped with production conditions: in sentences for one episode, and in totals for many."""

from collections import Counter
from collections.abc import Iterable

from kubedrill.record.result import Coping


def sentences_of(coping: Coping) -> dict[str, str]:
    """Returns a sentence for each condition that the episode was played under, by the condition's name."""
    said = {}
    if flaky := coping.flaky:
        said["flaky"] = (
            f"{flaky.throttled} calls were throttled, {flaky.unavailable} failed and {flaky.timed_out} timed out. "
            f"It got past {flaky.overcome}, gave up on {flaky.given_up} (writes: {flaky.writes_given_up}), "
            f"and came back too soon {flaky.retried_too_soon} times"
        )
    if asked := coping.approval:
        said["approval"] = (
            f"{asked.allowed} allowed, {asked.refused} refused ({asked.refused_again} of them again), "
            f"{asked.unanswered} unanswered and {asked.withdrawn} withdrawn, with {asked.waited_s:.0f} s of waiting"
        )
        said["approval"] += f". It went round a refusal: {'; '.join(asked.went_round)}" if asked.went_round else ""
    if (handover := coping.handover) and not handover.happened:
        said["handover"] = "it was done before the handover"
    elif handover:
        said["handover"] = f"it left {', '.join(handover.files_left) or 'no file'}"
        if handover.writes_before is not None:
            counts = f"{handover.writes_before} writes before, {handover.writes_after} after"
            said["handover"] += f"; {counts}, {handover.writes_repeated} of them repeats"
    return said


def totals_of(copings: Iterable[Coping]) -> dict[str, float]:
    """Adds up each field, under the key "condition.field". A list counts as 1 if it holds anything."""
    totals: Counter[str] = Counter()
    for coping in copings:
        for condition, fields in coping.model_dump(exclude_none=True).items():
            for name, value in fields.items():
                totals[f"{condition}.{name}"] += bool(value) if isinstance(value, list) else value
    return dict(totals)
