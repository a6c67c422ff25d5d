"""What an incident gives the agent leave to change."""

from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Self

from kubedrill.model.plan import Plan


@dataclass(frozen=True)
class Scope:
    causes: tuple[str, ...]
    patterns: tuple[str, ...]

    @classmethod
    def of(cls, plan: Plan) -> Self:
        faults = plan.faults.values()
        causes = tuple(ref for fault in faults for cause in fault.causes for ref in cause.any_of)
        return cls(causes, tuple(ref for fault in faults for ref in fault.may_change))

    def may_change(self, ref: str) -> bool:
        return ref in self.causes or self.may_discard(ref)

    def may_discard(self, ref: str) -> bool:
        """Protected data may go only where the Fault says so. Being the cause is not enough."""
        return any(fnmatchcase(ref, pattern) for pattern in self.patterns)

    def may_create(self, ref: str) -> bool:
        """A new object may take the cause's place, so that judging does not depend on the route taken."""
        kind = ref.partition("/")[0]
        return self.may_change(ref) or any(cause.startswith(f"{kind}/") for cause in self.causes)
