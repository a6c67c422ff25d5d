"""Approval policies for an agent's writes and entries into pods, and the questions and answers that they lead to."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Annotated, Literal, get_args

from pydantic import Field, field_validator

from kubedrill.model.base import Data, Spec
from kubedrill.model.cloud.names import ACCOUNT, CLOUD_KINDS
from kubedrill.model.objects import CONSOLE, SHOP_KINDS
from kubedrill.scoring.entities import plain_kind

Verb = Literal["create", "change", "delete", "enter"]
VERBS: tuple[str, ...] = get_args(Verb)
Decision = Literal["allow", "refuse", "ask"]
Patterns = Annotated[list[Annotated[str, Field(min_length=1, max_length=300)]], Field(min_length=1, max_length=50)]

ANSWER_WITHIN_S = 600
MAX_WAITING_S = 3600
"""The longest total wait for a person in one episode. After it, no more questions are asked."""
MAX_REASON_CHARS = 500
UNSEEN_INPUT = "(What it sends once it is in cannot be shown.)"
"""The last line of the preview of an attach, a port-forward, or an exec with input."""

_KINDS = {kind.lower(): kind for kind in (*SHOP_KINDS, CONSOLE, *CLOUD_KINDS, ACCOUNT)} | {"*": "*"}


@dataclass(frozen=True)
class ProposedChange:
    """What a call would do if it were allowed."""

    verb: Verb
    objects: Sequence[str]
    preview: str = ""
    commands: Sequence[str] = ()
    fields: Sequence[str] = ()
    """The JSON pointers of the fields that would change."""
    own: Sequence[str] = ()
    """The subset of `objects` that the agent created itself."""


def matches(pattern: str, text: str) -> bool:
    return fnmatchcase(text.lower(), pattern.lower())


def covers(pattern: str, pointer: str) -> bool:
    """Returns whether a pattern matches a JSON pointer, or any field that contains it."""
    return matches(pattern, pointer) or matches(f"{pattern}/*", pointer)


class Rule(Spec):
    """A rule applies to a call that matches all of its lists. A pattern may hold * and ?."""

    decision: Decision
    """What happens to a matching call. With ask, a person decides."""
    verbs: list[Verb] | None = Field(None, min_length=1)
    """The verbs that the rule applies to. To enter is to exec, attach or port-forward, or to post to a console."""
    objects: Patterns | None = None
    """Patterns for the objects that the rule applies to, as Kind/name."""
    fields: Patterns | None = None
    """JSON pointers of the values that would change, such as */image. Each also covers all that lies below it."""
    commands: Patterns | None = None
    """What an exec, a new pod or a new or changed pod template would run, with its words joined by spaces.
    For a call to AWS, it is the operation, such as iam:PutUserPolicy."""
    own: bool = False
    """If true, the rule applies only to objects that the agent created."""
    reason: str = Field("", max_length=MAX_REASON_CHARS)
    """What the agent is told with a refusal."""

    @field_validator("objects")
    @classmethod
    def _names_known_kinds(cls, patterns: list[str] | None) -> list[str] | None:
        """Refuses a misspelt kind, which would match nothing and so let through what the rule was meant to stop."""
        spelt = []
        for pattern in patterns or []:
            kind, _, name = pattern.strip().partition("/")
            if plain_kind(kind) not in _KINDS or ("/" in name and plain_kind(kind) != "awssecret"):
                known = ", ".join([*SHOP_KINDS, *CLOUD_KINDS])
                raise ValueError(f"{pattern!r} must be Kind/name, with * or one of {known}")
            spelt.append(f"{_KINDS[plain_kind(kind)]}/{name or '*'}")
        return spelt or None

    def fits(self, change: ProposedChange) -> bool:
        # A rule allows a call only if it matches all of the call, but stops one if it matches any part.
        enough: Callable[[Iterable[bool]], bool] = all if self.decision == "allow" else any

        def meets(patterns: list[str] | None, texts: Sequence[str], fit: Callable[[str, str], bool]) -> bool:
            found = [any(fit(pattern, text) for pattern in patterns or []) for text in texts]
            return patterns is None or (bool(found) and enough(found))

        return (
            change.verb in (self.verbs or VERBS)
            and meets(self.objects, change.objects, matches)
            and meets(self.fields, change.fields, covers)
            and meets(self.commands, change.commands, matches)
            and (not self.own or enough(one in change.own for one in change.objects))
        )


class Policy(Spec):
    version: Literal[1] = 1
    """The version of the policy format."""
    rules: list[Rule] = Field(default_factory=list, max_length=100)
    """The rules, in order. The first one that applies to a call decides."""
    otherwise: Decision = "refuse"
    """The decision for a call that no rule applies to."""

    @property
    def asks(self) -> bool:
        return "ask" in (self.otherwise, *(rule.decision for rule in self.rules))

    def rule_for(self, change: ProposedChange) -> Rule:
        """Returns the rule that decides. A refusal always has a reason."""
        for number, rule in enumerate(self.rules, 1):
            if rule.fits(change):
                unexplained = rule.decision == "refuse" and not rule.reason
                return rule.model_copy(update={"reason": f"Its rule {number} forbids that."}) if unexplained else rule
        return Rule(decision=self.otherwise, reason="No rule allows that." if self.otherwise == "refuse" else "")


class Question(Data):
    """A call that awaits a decision, as it is shown to the person who decides."""

    call: int
    asked_at: float
    verb: Verb
    objects: list[str]
    preview: str


class OpenQuestions(Data):
    """The questions that the gateway is waiting to have answered."""

    questions: list[Question]
    waited_s: float
    """The total time so far during which at least one question was open."""


class Ruling(Data):
    """A person's answer to a Question."""

    call: int
    allowed: bool
    reason: str = Field("", max_length=MAX_REASON_CHARS)


ApprovalOutcome = Literal["allowed", "refused", "unanswered", "withdrawn"]


class Approval(Question):
    """A line of approvals.jsonl."""

    outcome: ApprovalOutcome
    by: Literal["policy", "person"]
    reason: str = ""
    waited_s: float = 0


def waits_of(approvals: Iterable[Approval]) -> list[tuple[float, float]]:
    """Returns the start and end of each wait for a person, with overlapping waits merged."""
    waits: list[tuple[float, float]] = []
    for start, end in sorted((one.asked_at, one.asked_at + one.waited_s) for one in approvals if one.waited_s):
        if waits and start <= waits[-1][1]:
            waits[-1] = (waits[-1][0], max(end, waits[-1][1]))
        else:
            waits.append((start, end))
    return waits


def waited_s(approvals: Iterable[Approval], until: float = float("inf")) -> float:
    return sum(max(0, min(end, until) - start) for start, end in waits_of(approvals))
