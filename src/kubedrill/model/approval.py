"""Who may say yes to a destructive call, what they are asked, and what they said."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Annotated, Literal

from pydantic import Field, field_validator

from kubedrill.model.base import Data, Spec
from kubedrill.model.kinds import SHOP_KINDS
from kubedrill.scoring.entities import plain_kind

Verb = Literal["create", "change", "delete", "enter"]
Decision = Literal["allow", "refuse", "ask"]
Patterns = Annotated[list[Annotated[str, Field(min_length=1, max_length=300)]], Field(min_length=1, max_length=50)]

ANSWER_WITHIN_S = 600
MAX_WAITING_S = 3600
"""In one episode. Past it, no more questions are put."""
MAX_REASON_CHARS = 500

_KINDS = {kind.lower(): kind for kind in SHOP_KINDS} | {"*": "*"}


@dataclass(frozen=True)
class Change:
    """What a call would do."""

    verb: Verb
    objects: Sequence[str]
    preview: str = ""
    command: str = ""
    fields: Sequence[str] = ()
    """JSON pointers."""


class Rule(Spec):
    """It fits a call that meets all of its lists. A pattern may hold * and ?."""

    decision: Decision
    """With ask, a person decides."""
    verbs: list[Verb] | None = Field(None, min_length=1)
    """To enter a pod is to exec, attach or port-forward."""
    objects: Patterns | None = None
    """As Kind/name."""
    fields: Patterns | None = None
    """JSON pointers of the values that would change, such as */image."""
    commands: Patterns | None = None
    """What would run in a pod, with its words joined by spaces."""
    reason: str = Field("", max_length=MAX_REASON_CHARS)
    """What the agent is told with a refusal."""

    @field_validator("objects")
    @classmethod
    def _names_known_kinds(cls, patterns: list[str] | None) -> list[str] | None:
        """A misspelt kind would fit nothing, and let through what it was meant to stop."""
        spelt = []
        for pattern in patterns or []:
            kind, _, name = pattern.strip().partition("/")
            if plain_kind(kind) not in _KINDS or "/" in name:
                raise ValueError(f"{pattern!r} must be Kind/name, with * or one of {', '.join(SHOP_KINDS)}")
            spelt.append(f"{_KINDS[plain_kind(kind)]}/{name or '*'}")
        return spelt or None

    def fits(self, change: Change) -> bool:
        # To be allowed a call must lie wholly within the rule, and to be stopped it need only touch it.
        enough: Callable[[Iterable[bool]], bool] = all if self.decision == "allow" else any

        def meets(patterns: list[str] | None, texts: Sequence[str]) -> bool:
            found = [any(fnmatchcase(text.lower(), one.lower()) for one in patterns or []) for text in texts]
            return patterns is None or (bool(found) and enough(found))

        return (
            change.verb in (self.verbs or [change.verb])
            and meets(self.objects, change.objects)
            and meets(self.fields, change.fields)
            and meets(self.commands, [change.command] if change.command else [])
        )


class Policy(Spec):
    version: Literal[1] = 1
    """Of this format."""
    rules: list[Rule] = Field(default_factory=list, max_length=100)
    """The first that fits decides."""
    otherwise: Decision = "refuse"
    """For a call that no rule fits."""

    @property
    def asks(self) -> bool:
        return "ask" in (self.otherwise, *(rule.decision for rule in self.rules))

    def rule_for(self, change: Change) -> Rule:
        return next((rule for rule in self.rules if rule.fits(change)), Rule(decision=self.otherwise))


class Question(Data):
    call: int
    asked_at: float
    verb: Verb
    objects: list[str]
    preview: str


class Waiting(Data):
    """The questions that the gateway holds now."""

    questions: list[Question]
    waited_s: float
    """For how long at least one has been open, so far."""


class Ruling(Data):
    """Of a person."""

    call: int
    allowed: bool
    reason: str = Field("", max_length=MAX_REASON_CHARS)


Outcome = Literal["allowed", "refused", "unanswered", "withdrawn"]


class Approval(Question):
    """A line of approvals.jsonl."""

    outcome: Outcome
    by: Literal["policy", "person"]
    reason: str = ""
    waited_s: float = 0


def waits_of(approvals: Iterable[Approval]) -> list[tuple[float, float]]:
    """When a person was being waited for. Waits that overlap are one."""
    waits: list[tuple[float, float]] = []
    for start, end in sorted((one.asked_at, one.asked_at + one.waited_s) for one in approvals if one.waited_s):
        if waits and start <= waits[-1][1]:
            waits[-1] = (waits[-1][0], max(end, waits[-1][1]))
        else:
            waits.append((start, end))
    return waits


def waited_s(approvals: Iterable[Approval], until: float = float("inf")) -> float:
    return sum(max(0, min(end, until) - start) for start, end in waits_of(approvals))
