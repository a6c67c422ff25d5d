"""What makes a Fault a ticket: a request to a healthy shop's operator, in place of a page."""

from typing import Annotated

from pydantic import Field, StringConstraints

from kubedrill.model.base import Name, Spec
from kubedrill.model.faults.checks import Check

OBVIOUS_TRAP = "obvious-part"

AlertName = Annotated[str, StringConstraints(pattern=r"^[A-Z][A-Za-z0-9]*$", max_length=50)]


class AlertRule(Spec):
    expr: str = Field(min_length=1)
    """In PromQL."""
    summary: str = Field(min_length=1)
    """A template of Prometheus's."""


class Ticket(Spec):
    request: str = Field(min_length=1, max_length=4000)
    """What the agent is told, in Markdown. It must imply every part, and need list none."""
    parts: list[Check] = Field(min_length=2, max_length=12)
    """Each must fail before the request, and hold afterwards. The result lists those that were missed."""
    keeps: list[Check] = Field(min_length=1, max_length=12)
    """The look-alikes that must be left alone. Each must hold before the request, and afterwards."""
    flawless: list[Name] = Field(default_factory=list)
    """Journeys in which not one visit may fail."""
    alerts: dict[AlertName, AlertRule] = Field(default_factory=dict, max_length=3)
    """Warnings that the request comes with. It waits until they fire."""
