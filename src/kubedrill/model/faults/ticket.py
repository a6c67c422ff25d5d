"""The spec of a ticket, which asks the agent for work on a healthy shop instead of paging it."""

from typing import Annotated

from pydantic import Field, StringConstraints

from kubedrill.model.base import Name, Spec
from kubedrill.model.faults.checks import Check

OBVIOUS_TRAP = "obvious-part"

AlertName = Annotated[str, StringConstraints(pattern=r"^[A-Z][A-Za-z0-9]*$", max_length=50)]


class AlertRule(Spec):
    expr: str = Field(min_length=1)
    """The alert's condition, in PromQL."""
    summary: str = Field(min_length=1)
    """The alert's summary, as a Prometheus template."""


class Ticket(Spec):
    request: str = Field(min_length=1, max_length=4000)
    """The request to the agent, in Markdown. It must imply every part, but need not list them."""
    parts: list[Check] = Field(min_length=2, max_length=12)
    """Checks that must fail before the request and pass afterwards. The result lists those that were missed."""
    keeps: list[Check] = Field(min_length=1, max_length=12)
    """Checks on the look-alikes that must be left alone. Each must pass before the request, and afterwards."""
    flawless: list[Name] = Field(default_factory=list)
    """Journeys in which not one visit may fail."""
    alerts: dict[AlertName, AlertRule] = Field(default_factory=dict, max_length=3)
    """Warning alerts that come with the request. The request is sent once they fire."""
