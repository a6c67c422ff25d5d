"""The terms that an episode was played and graded on. Scores on different terms do not measure the same thing."""

from dataclasses import dataclass, replace
from typing import Self

from kubedrill.model.conditions import describe_conditions
from kubedrill.record.result import Mode, Result
from kubedrill.record.run import Run

REGRADE_ADVICE = "`kubedrill grade OUT --out NEW` makes a copy with today's grading"


@dataclass(frozen=True)
class Terms:
    """Results are pooled only if these are equal. What a result does not say is None."""

    agent: str
    mode: Mode
    conditions: str
    agent_digest: str | None = None
    time_limit_s: int | None = None
    shop: str | None = None
    grading: str | None = None

    @classmethod
    def of(cls, result: Result) -> Self:
        terms = cls(result.agent or "outside", result.mode, describe_conditions(result.conditions))
        if not (made := result.provenance):
            return terms
        limit_s = made.options.get("time_limit_s")
        return replace(
            terms,
            agent_digest=made.agent_digest,
            time_limit_s=int(limit_s) if isinstance(limit_s, int | float) else None,
            shop=made.versions.get("shop"),
            grading=made.versions.get("grading"),
        )

    @classmethod
    def planned_by(cls, run: Run) -> Self:
        return cls(run.agent, run.mode, describe_conditions(run.conditions), run.agent_digest, run.time_limit_s)

    @property
    def unversioned(self) -> Self:
        """Returns the part that run.json and the result of an error also know."""
        return replace(self, shop=None, grading=None)

    @property
    def yardsticks(self) -> dict[str, str]:
        """Returns, in words, what two agents must have in common for their scores to be compared."""
        return {
            "time limit": "unknown" if self.time_limit_s is None else f"{self.time_limit_s} s",
            "shop version": self.shop or "unknown",
            "grading version": self.grading or "unknown",
        }

    def mismatches(self, other: "Terms") -> list[str]:
        """Returns the names of the yardsticks in which the two differ."""
        return [name for name, value in self.yardsticks.items() if value != other.yardsticks[name]]
