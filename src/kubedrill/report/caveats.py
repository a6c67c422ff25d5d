"""Writes the warnings that go with a report. They name no task or Fault, so a public report has them too."""

from collections.abc import Iterator, Sequence

from kubedrill.report.counts import counts_of
from kubedrill.report.pooling.entries import Entry
from kubedrill.report.pooling.terms import REGRADE_ADVICE


def warnings_of(entries: Sequence[Entry]) -> list[str]:
    modes = dict.fromkeys(entry.terms.mode for entry in entries)
    warnings = []
    for mode in modes:
        peers = [entry for entry in entries if entry.terms.mode == mode]
        for entry in peers:
            if caveats := "; ".join(counts_of(entry).caveats()):
                warnings.append(f"{entry.label}{f', {mode}' if len(modes) > 1 else ''}: {caveats}.")
        graded = [entry for entry in peers if entry.graded]
        if len(graded) > 1:
            warnings += (f"The {mode} runs {warning}." for warning in _mismatch_warnings(graded))
    return warnings


def _mismatch_warnings(peers: Sequence[Entry]) -> Iterator[str]:
    """Yields each reason why these entries of one mode cannot be compared as they stand."""
    tasks = [{episode.task for episode in entry.graded} for entry in peers]
    if any(some != tasks[0] for some in tasks):
        counts = f"{len(set.intersection(*tasks))} of {len(set.union(*tasks))} are common to all"
        yield f"were graded on different tasks ({counts}), so their scores cannot be compared as they stand"
    for name in dict.fromkeys(name for entry in peers for name in entry.terms.mismatches(peers[0].terms)):
        advice = f". {REGRADE_ADVICE}" if name == "grading version" else ""
        yield f"differ in their {name}, and those that differ are neither pooled nor paired{advice}"
    if len({entry.terms.conditions for entry in peers}) > 1:
        yield "differ in their conditions, so a paired difference includes the effect of those"
    if sum(entry.terms.time_limit_s is None for entry in peers) > 1:
        yield "do not all record their time limit and versions, which may therefore differ unseen"
