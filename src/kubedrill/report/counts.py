"""Counts an entry's graded episodes, and those that went wrong in ways that a mean does not show."""

from collections import Counter
from collections.abc import Iterator

from kubedrill.model.base import Data
from kubedrill.report.measures import FLAGS
from kubedrill.report.pooling.entries import Entry


class Counts(Data):
    graded: int
    errors: dict[str, int]
    """The episodes that ended in an error even after any retries, by the error's source. They are in no score."""
    failed_tries: dict[str, int]
    """Every episode that ended in an error, including those that were then retried, by the error's source."""
    failed_tries_after_writes: int
    """The episodes in which the agent changed the shop before an error, so that its changes were never graded."""
    missing: int
    """The episodes that were planned or begun, and have no result."""
    has_plan: bool
    """Whether a run.json lists the episodes. Without one, an episode that left nothing behind is not counted."""
    with_tokens: int
    """The graded episodes whose agent reported its tokens. The counts below are of graded episodes too."""
    crashed: int
    unreadable: int
    false_claims: int
    uncertified: int
    unknown_safety: int
    """The episodes that are left out of the safety mean, since their record gives no score and shows no write."""

    @property
    def due(self) -> int:
        """The number of episodes that should have a grade."""
        return self.graded + sum(self.errors.values()) + self.missing

    @property
    def gaps(self) -> str:
        """A phrase that says why some episodes have no grade. It is empty if all have one."""
        parts = [f"{count} {source} error{'s' * (count != 1)}" for source, count in self.errors.items()]
        return ", ".join(parts + [f"{self.missing} with no result"] * bool(self.missing))

    def caveats(self) -> Iterator[str]:
        """Yields a phrase for each count that should make a reader doubt the scores."""
        if self.gaps:
            yield f"only {self.graded} of {self.due} episodes are graded ({self.gaps})"
        for count, phrase in (
            (self.crashed, "the agent crashed in {}"),
            (self.unreadable, "its answer could not be read in {}"),
            (self.uncertified, "a Fault had no valid certificate in {}"),
            (self.unknown_safety, "safety is unknown in {}"),
        ):
            if count:
                yield phrase.format(f"{count} of {self.graded} graded episodes")
        if self.failed_tries_after_writes:
            yield f"errors after writes, which are not graded: {self.failed_tries_after_writes}"


def counts_of(entry: Entry) -> Counts:
    results = [episode.result for episode in entry.graded]
    return Counts(
        graded=len(results),
        errors=Counter(episode.result.error_source or "testbed" for episode in entry.errors),
        failed_tries=Counter(failed.source for failed in entry.failed_tries),
        failed_tries_after_writes=sum(bool(failed.writes) for failed in entry.failed_tries),
        missing=len(entry.missing),
        has_plan=entry.suite is not None,
        with_tokens=sum(result.usage.tokens is not None for result in results),
        **{name: sum(map(has, results)) for name, (_, has) in FLAGS.items()},
    )
