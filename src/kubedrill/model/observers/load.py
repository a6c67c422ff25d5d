"""The settings of the load generator, which plays the customers."""

from collections.abc import Mapping
from typing import Self

from pydantic import JsonValue

from kubedrill.model.apps.journeys import Exchange
from kubedrill.model.base import Data
from kubedrill.model.faults.spec import Request
from kubedrill.model.plan import Plan


class LoadConfig(Data):
    shop_url: str
    seed: int
    visits_per_s: float
    latency_limits_s: dict[str, float]
    """Every journey to make, with the time after which a visit counts as failed."""
    customer_data: dict[str, JsonValue]
    added_journeys: dict[str, list[Request]]
    """The requests of each journey that a Fault adds."""
    scripts: dict[str, list[Exchange]] = {}
    """The requests of each journey of an App."""
    seeding: list[Exchange] = []
    secrets: dict[str, str] = {}
    """The values of the App's Secrets, by their placeholders."""

    @classmethod
    def of(cls, plan: Plan, secrets: Mapping[str, str] | None = None) -> Self:
        entry = plan.app.entry
        return cls(
            shop_url=f"http://{entry.service or entry.name}.{plan.namespaces.shop}.svc.cluster.local.:{entry.port}",
            seed=plan.scenario.seed,
            visits_per_s=plan.usual_visits_per_s,
            latency_limits_s={journey: plan.latency_limit_s(journey) for journey in plan.rules.journeys},
            customer_data=plan.app.customer_data,
            added_journeys={name: steps for fault in plan.models for name, steps in fault.journeys.items()},
            scripts={name: journey.requests for name, journey in plan.app.journeys.items() if journey.requests},
            seeding=plan.app.seed,
            secrets=dict(secrets or {}),
        )
