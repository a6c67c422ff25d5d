"""Reads the state of the shop: its objects, and what its database holds."""

import os
import re
import subprocess
import time
from contextlib import suppress
from functools import partial
from importlib.resources import files
from urllib.parse import quote

from pydantic import ValidationError

from kubedrill.episode import cloud_account
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.evidence.rows import rows_by_command, rows_by_sql
from kubedrill.errors import InfrastructureError, KubedrillError
from kubedrill.grading.disturbances import is_overdue
from kubedrill.kube.forwarding import forward
from kubedrill.kube.kubectl import KubectlError
from kubedrill.model.base import KubeObject, ref_of
from kubedrill.model.objects import by_ref, is_ready, redacted
from kubedrill.record.actions import workload_of
from kubedrill.record.types import Database, State, StateName
from kubedrill.waiting import DeadlineError

_QUERY_S = 20
_READ_S = 30
_FREE_CONNECTION_S = 10
# A short lock timeout keeps a locked table from using up the deadline, and the server's own limit must not cut a
# reading short. The other two keep the testbed's queries out of the shop's logs and of pg_stat_activity.
_OPTIONS = "-clock_timeout=3s -cstatement_timeout=0 -clog_min_messages=fatal -ctrack_activities=off"
# The login itself is always logged, so it has the name of an ordinary monitor.
_PARAMETERS = f"sslmode=disable&application_name=db-monitor&options={quote(_OPTIONS)}"
# This maps each query to the field of State that it fills.
_FIELDS = {"ledger": "database", "grants": "grants"}
# A dropped table or database counts as read, and as empty.
_DROPPED = r'(?<!of )(relation|database) "[^"]+" does not exist'
_END_LOCKS = """DO $$ BEGIN PERFORM pg_terminate_backend(pid) FROM pg_locks
  WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock'; END $$;"""


class SqlError(KubedrillError):
    pass


def query(context: EpisodeContext, sql: str) -> str:
    """Runs SQL as the superuser and returns its output, waiting a little if the database has no free connection.

    Clients that are about to be refused hold even the superuser's reserved slots for a moment.
    """
    output = ""

    def refusal() -> str | None:
        nonlocal output
        try:
            output = _query_once(context, sql)
        except SqlError as error:
            if "too many clients" not in str(error):
                raise
            return str(error)
        return None

    try:
        context.wait("the database takes a connection", refusal, timeout_s=_FREE_CONNECTION_S, interval_s=0.5)
    except DeadlineError as error:
        raise SqlError(str(error)) from None
    return output


def _query_once(context: EpisodeContext, sql: str) -> str:
    """Runs SQL with the operator's own psql, since the agent controls what a command in the database's pod prints."""
    database, password = context.plan.app.postgres, {}
    if place := database.password:
        password["PGPASSWORD"] = by_ref(context.app_secrets())[place.secret]["stringData"][place.key]
    try:
        with forward(
            context.shop, f"pod/{database.pod}" if database.pod else database.workload, {database.port: 0}
        ) as tunnel:
            address = f"postgresql://{database.superuser}@127.0.0.1:{tunnel.ports[database.port]}/{database.name}"
            done = subprocess.run(
                # SQL from a Fault goes in as a query string. As a script, it could run psql's \! here.
                ["psql", f"{address}?{_PARAMETERS}", "-XAtwq", f"--command=/**/{sql}"],
                env={**os.environ, **password},
                capture_output=True,
                text=True,
                errors="replace",
                timeout=_QUERY_S,
                check=False,
            )
    except subprocess.TimeoutExpired:
        raise SqlError(f"the database did not answer in {_QUERY_S} s") from None
    except (KubectlError, DeadlineError) as error:
        # A port-forward needs only the pod's sandbox, which the node provides, so this failure is not the agent's.
        if (pod := _database_pod(context)) and is_ready(pod):
            raise InfrastructureError(f"the database's pod is ready, but cannot be reached: {error}") from error
        raise SqlError(str(error)) from error
    if done.returncode:
        raise SqlError(done.stderr.strip()[:500])
    return done.stdout.strip()


def read(context: EpisodeContext) -> State:
    """Reads the objects and the AWS account, which grading needs in every state that is saved."""
    account = cloud_account.read(context) if context.plan.app.cloud else None
    return State(objects=[redacted(obj) for obj in context.objects()], account=account)


def read_ledger(context: EpisodeContext) -> Database | None:
    """Reads only the shop's tables, which is cheap enough to poll. Returns None if they cannot be read."""
    with suppress(SqlError):
        return _read_database(context, "ledger").database
    return None


def read_at_page(context: EpisodeContext) -> State:
    """Reads as much of the database as the Fault allows. Its grants can be read even while a table is locked."""
    if not context.plan.app.is_shop:
        return _completed(context, _read_app_tables(context))
    try:
        found = _read_database(context, "ledger", "grants")
    except SqlError:
        try:
            found = _read_database(context, "grants")
        except SqlError as problem:
            found = State(objects=[], database_error=str(problem)[:500])
    return _completed(context, found)


def read_whole(context: EpisodeContext, *, end_locks: bool = False) -> State:
    """Reads the objects and the database. `end_locks` could repair a shop, so only the last reading may ask for it."""
    found, read_tables = State(objects=[]), _read_shop_tables if context.plan.app.is_shop else _read_app_tables

    def obstacle() -> str | None:
        nonlocal found
        found = read_tables(context, _END_LOCKS if end_locks and "lock timeout" in (found.database_error or "") else "")
        return None if found.database else found.database_error

    # An unreadable database makes the safety score 0, so this waits out a restart or a broken connection.
    with suppress(DeadlineError):
        context.wait("the database can be read", obstacle, timeout_s=_READ_S)
    if found.database_error and not found.database:
        _require_a_node_on_time(context)
    return _completed(context, found)


def _completed(context: EpisodeContext, tables: State) -> State:
    """Adds what is not in the database: the objects, the AWS account, and the data that an App keeps in files."""
    listed = {name: rows_by_command(context, data.exec) for name, data in context.plan.app.data.items() if data.exec}
    in_files = {name: rows for name, rows in listed.items() if rows is not None}
    rest = read(context)
    return tables.model_copy(update={"objects": rest.objects, "account": rest.account, "rows": tables.rows | in_files})


def _require_a_node_on_time(context: EpisodeContext) -> None:
    if (pod := _database_pod(context)) and is_overdue(pod, time.time()):
        raise InfrastructureError(
            "the node is late in starting or stopping the database's pod, so its data cannot be read"
        )


def _read_shop_tables(context: EpisodeContext, first: str = "") -> State:
    try:
        return _read_database(context, "ledger", "grants", first=first)
    except SqlError as problem:
        empty = Database(orders={}, prices={}) if re.search(_DROPPED, str(problem)) else None
        return State(objects=[], database=empty, database_error=str(problem)[:500])


def _read_app_tables(context: EpisodeContext, first: str = "") -> State:
    """Reads as much of an App's database as can be read."""
    app, found, rows = context.plan.app, State(objects=[]), {}
    try:
        found = _read_database(context, "grants", first=first) if app.database else found
        for name, sql in ((name, data.sql) for name, data in app.data.items() if data.sql):
            try:
                rows[name] = rows_by_sql(partial(query, context), sql)
            except SqlError as problem:
                if not (re.search(_DROPPED, str(problem)) and "steady" in context.record.marks()):
                    raise
                rows[name] = {}
    except SqlError as problem:
        found = found.model_copy(update={"database_error": str(problem)[:500]})
    return found.model_copy(update={"rows": rows})


def _read_database(context: EpisodeContext, *scripts: str, first: str = "") -> State:
    sql = {"ledger": context.plan.app.postgres.ledger_sql, "grants": (files(__package__) / "grants.sql").read_text()}
    fields = (f"'{_FIELDS[name]}', ({sql[name]})" for name in scripts)
    stored = query(context, f"{first}SELECT json_build_object('objects', '[]'::json, {', '.join(fields)})")
    try:
        return State.model_validate_json(stored)
    except ValidationError as error:
        raise SqlError(f"its tables hold values of another type: {error}") from error


def _database_pod(context: EpisodeContext) -> KubeObject | None:
    workload = context.plan.app.postgres.workload
    return next((pod for pod in context.objects("Pod") if workload_of(ref_of(pod), [workload]) == workload), None)


def save(context: EpisodeContext, name: StateName, state: State) -> None:
    context.record.save(f"state-{name}.json", state)
