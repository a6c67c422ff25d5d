"""Reads the state of the shop: its objects, and what its database holds."""

import re
import subprocess
from importlib.resources import files

from pydantic import ValidationError

from kubedrill.episode.stage import Stage
from kubedrill.errors import KubedrillError
from kubedrill.kube.forwarding import forward
from kubedrill.kube.kubectl import KubectlError
from kubedrill.model.kinds import redacted
from kubedrill.model.record import Database, State, StateName

_QUERY_S = 20
_ATTEMPTS = 10
# A table that stays locked is not worth the whole deadline.
_OPTIONS = "-clock_timeout%3D3s"


class QueryError(KubedrillError):
    pass


def query(stage: Stage, sql: str) -> str:
    """Clients that are about to be refused hold even the superuser's slots for a moment, so it tries again."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return _query_once(stage, sql)
        except QueryError as error:
            if "too many clients" not in str(error):
                raise
        stage.sleep(0.5)
    return _query_once(stage, sql)


def _query_once(stage: Stage, sql: str) -> str:
    """With the operator's own psql: the agent controls what a command inside the database's pod would print."""
    postgres = stage.plan.scenario.shop["postgres"]
    try:
        with forward(stage.shop, f"pod/{postgres.name}-0", {postgres.port: 0}) as tunnel:
            address = (
                f"postgresql://postgres@127.0.0.1:{tunnel.ports[postgres.port]}/{stage.plan.scenario.shop.database}"
            )
            done = subprocess.run(
                # SQL from a Fault goes in as a query string. As a script, it could run psql's \! here.
                ["psql", f"{address}?sslmode=disable&options={_OPTIONS}", "-XAtw", f"--command=/**/{sql}"],
                capture_output=True,
                text=True,
                errors="replace",
                timeout=_QUERY_S,
                check=False,
            )
    except subprocess.TimeoutExpired:
        raise QueryError(f"the database did not answer in {_QUERY_S} s") from None
    except KubectlError as error:
        raise QueryError(str(error)) from error
    if done.returncode:
        raise QueryError(done.stderr.strip()[:500])
    return done.stdout.strip()


def read(stage: Stage, *, with_database: bool = False) -> State:
    objects = [redacted(obj) for obj in stage.objects()]
    if not with_database:
        return State(objects=objects)
    try:
        stored = query(stage, files(__package__).joinpath("ledger.sql").read_text())
        return State(objects=objects, database=Database.model_validate_json(stored))
    except (QueryError, ValidationError) as problem:
        # A dropped table or database has been read all the same: nothing is in it.
        is_dropped = re.search(r'(?<!of )(relation|database) "[^"]+" does not exist', str(problem))
        empty = Database(orders={}, prices={}) if is_dropped else None
        return State(objects=objects, database=empty, database_error=str(problem)[:500])


def save(stage: Stage, name: StateName, state: State) -> None:
    stage.record.save(f"state-{name}.json", state)
