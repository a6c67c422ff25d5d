"""Reads the rows that an App says must survive."""

import hashlib
import json
from collections.abc import Callable

from kubedrill.episode.context import EpisodeContext
from kubedrill.kube.kubectl import KubectlError
from kubedrill.model.apps.journeys import Listing

Rows = dict[str, str]


def rows_by_sql(query: Callable[[str], str], sql: str) -> Rows:
    """Returns a digest of each value by its key. The values themselves may be private, and records get shared."""
    selected = f"({sql.strip().removesuffix(';')}\n) AS kept (key, value)"
    digests = "json_object_agg(key::text, left(md5(coalesce(value::text, '')), 12))"
    rows: Rows = json.loads(query(f"SELECT coalesce({digests}, '{{}}') FROM {selected}"))
    return rows


def rows_by_command(context: EpisodeContext, listing: Listing) -> Rows | None:
    """Returns the same for the lines that a command prints, or None if it fails, as it does where no pod runs."""
    workload = next(part.workload for part in context.plan.app.components if part.role == listing.component)
    try:
        output = context.shop.read_in(workload, *listing.command)
    except KubectlError:
        return None
    lines = (line.partition(" ") for line in output.splitlines() if line)
    return {key: hashlib.sha256(value.encode()).hexdigest()[:12] for key, _, value in lines}
