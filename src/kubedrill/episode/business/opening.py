"""Gives the database its past, and opens the providers with theirs."""

import time
from importlib.resources import files
from typing import get_args
from urllib.parse import quote

from pydantic import ValidationError

from kubedrill.episode import observers_client
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.evidence import state
from kubedrill.errors import KubedrillError
from kubedrill.model.base import split_ref
from kubedrill.model.business import ProvidersSetup
from kubedrill.model.faults.steps import ProviderName
from kubedrill.planning.rendering.repository import repository
from kubedrill.record.types import PAST_FILE, PastWithLedger


def make_past(context: EpisodeContext) -> None:
    """Gives the new tables their past, and saves what really happened in it."""
    plan, owner = context.plan, context.plan.app.postgres.owner_role
    scripts = [f"CREATE SCHEMA world AUTHORIZATION {owner}; SET ROLE {owner}", plan.business.past_sql]
    scripts += [plan.consequences.past, "RESET ROLE", (files(__package__) / "export.sql").read_text()]
    output = state.query(context, "\n;\n".join(scripts))
    try:
        context.record.save(PAST_FILE, PastWithLedger.model_validate_json(output.rpartition("\n")[2]))
    except ValidationError as error:
        raise KubedrillError(f"the Fault's past leaves a wrong row in the schema world: {error}") from None


def open_providers(context: EpisodeContext, passwords: dict[str, str]) -> None:
    plan, past = context.plan, context.record.load(PAST_FILE, PastWithLedger)
    assert past, "the past is made first"
    database = plan.app.postgres
    login = f"{database.owner_role}:{quote(passwords[database.owner_role], safe='')}"
    host = f"{split_ref(database.workload)[2]}.{plan.namespaces.shop}.svc.cluster.local."
    setup = ProvidersSetup(
        terms=plan.business.terms,
        tokens={name: passwords[name] for name in get_args(ProviderName)},
        ledger=past.ledger,
        handbook=plan.handbook,
        database_url=f"postgresql://{login}@{host}:{database.port}/{database.name}?connect_timeout=5",
    )
    observers_client.tell_providers(context, "open", setup.model_dump_json().encode())


def publish_repository(context: EpisodeContext) -> None:
    observers_client.tell_providers(context, "repository", repository(context.plan, time.time()))
