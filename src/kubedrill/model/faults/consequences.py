"""The part of a Fault that makes it an incident with consequences, which plays on the shop with its business."""

from typing import Literal

from pydantic import Field, field_validator

from kubedrill.model.base import Name, Ref, Spec
from kubedrill.model.faults.steps import WORLD_VERBS, Steps, refuse_verbs

CURRENT = "current"
"""The name of the release that every service has run since before the episode."""

Story = Literal["hand-edit", "migration", "backlog", "stalled-orders"]
"""What an incident is about, as far as further trouble can come of it."""

Spreading = Literal["refund", "label", "invoice"]


class WaitingCause(Spec):
    any_of: list[Ref] = Field(min_length=1)
    """The objects that hold the cause. Naming one neither earns nor costs points, and a fix may change them."""
    trail: str = Field(min_length=1)
    """A text that leads to the cause. Certification looks for it in what the agent can read."""


class Event(Spec):
    after_s: int = Field(ge=0, le=3600)
    """How long after the page it happens. It never does if the agent has left by then."""
    every_s: int | None = Field(None, ge=5, le=3600)
    """How often it happens again."""
    steps: Steps = Field(min_length=1)
    """Steps of the kinds sql, provider and console. In SQL, current_setting('incident.paged') is the page's time."""

    @field_validator("steps")
    @classmethod
    def _leaves_kubernetes_alone(cls, steps: Steps) -> Steps:
        # Grading takes every change to an object since the page for the agent's.
        return refuse_verbs(steps, *(step.verb for step in steps if step.verb not in WORLD_VERBS))


class Consequences(Spec):
    level: Literal[6, 7] = 6
    """The level of the Fault by itself. It is 7 if a part of the job has nothing that points to it."""
    stories: list[Story] = Field(default_factory=list)
    """The stories whose complications a higher level may add."""
    complications: list[Name] = Field(default_factory=list, max_length=6)
    """The built-in complications that it always has."""
    source: str = ""
    """The public postmortem or report that describes the mechanism."""
    hint: str = Field(min_length=1, max_length=2000)
    """Where to look. The agent never sees it: it is for a play that tests whether the incident is fair."""
    complaint: str = Field("", max_length=2000)
    """A support ticket, in Markdown, that pages the agent in place of an alert."""
    handbook: str = Field("", max_length=8000)
    """Markdown to add to the team's handbook, for any rule that the Fault's own checks rest on."""
    past: str = Field("", max_length=30_000)
    """SQL that changes the past: the shop's tables, and world.purchases, world.ledger and world.received."""
    setup_age_h: int = Field(550, ge=1, le=650)
    """About how many hours ago the commits of the Fault's setup were made."""
    waiting: list[WaitingCause] = Field(default_factory=list, max_length=10)
    """Causes that have started nothing yet, and strike at a restart or a periodic job."""
    spreads: list[Spreading] = Field(default_factory=list)
    """What the incident goes on doing wrongly, and for good, until it is stopped. The agent is not blamed for that."""
    meanwhile: list[Event] = Field(default_factory=list, max_length=10)
    """What goes on happening while the agent works."""
    due: Steps = Field(default_factory=list)
    """Steps that the gate lasts takes once the pods are new, such as emptying a cache or slowing a provider."""
    first_aid: Steps
    """Steps that mend the loud cause and nothing else. They must restore service, and must not solve the task."""

    @field_validator("due")
    @classmethod
    def _is_for_the_operator(cls, steps: Steps) -> Steps:
        return refuse_verbs(steps, "shell", "aws")

    @field_validator("first_aid")
    @classmethod
    def _is_for_an_agent(cls, steps: Steps) -> Steps:
        return refuse_verbs(steps, *WORLD_VERBS, "aws")
