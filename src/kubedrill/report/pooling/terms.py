"""The terms of an episode are the agent, mode, conditions, time limit and versions that it was played and graded with.

Scores on different terms do not measure the same thing.
"""

from dataclasses import dataclass, replace
from typing import Self

from kubedrill.model.base import SHOP
from kubedrill.model.conditions.spec import describe_conditions
from kubedrill.record.result import Mode, Result
from kubedrill.record.run import Run

REGRADE_ADVICE = "`kubedrill grade OUT --out NEW` makes a copy with today's grading"


@dataclass(frozen=True)
class Terms:
    """The settings that results must share to be pooled. A field is None if the result does not record it."""

    agent: str
    mode: Mode
    conditions: str
    agent_digest: str | None = None
    time_limit_s: int | None = None
    shop: str | None = None
    grading: str | None = None
    app: str | None = None

    @classmethod
    def of(cls, result: Result) -> Self:
        terms = cls(result.agent or "outside", result.mode, describe_conditions(result.conditions))
        terms = replace(terms, app=result.task.app if result.task else None)
        if not (provenance := result.provenance):
            return terms
        limit_s = provenance.options.get("time_limit_s")
        return replace(
            terms,
            agent_digest=provenance.agent_digest,
            time_limit_s=int(limit_s) if isinstance(limit_s, int | float) else None,
            shop=provenance.versions.get("shop"),
            grading=provenance.versions.get("grading"),
        )

    @classmethod
    def planned_by(cls, run: Run) -> Self:
        return cls(run.agent, run.mode, describe_conditions(run.conditions), run.agent_digest, run.time_limit_s)

    @property
    def unversioned(self) -> Self:
        """These terms without the versions and the App, which run.json and the result of an error do not record."""
        return replace(self, shop=None, grading=None, app=None)

    @property
    def must_match(self) -> dict[str, str]:
        """The settings that two agents must share for their scores to be compared, in words and by name."""
        return {
            "app": self.app or SHOP,
            "time limit": "unknown" if self.time_limit_s is None else f"{self.time_limit_s} s",
            "shop version": self.shop or "unknown",
            "grading version": self.grading or "unknown",
        }

    def mismatches(self, other: "Terms") -> list[str]:
        """Returns the names of the settings in `must_match` in which the two differ."""
        return [name for name, value in self.must_match.items() if value != other.must_match[name]]
