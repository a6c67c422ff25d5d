"""Adds to a snapshot what an agent could have read of the business."""

import json
import subprocess
import tempfile
import time

from kubedrill.episode.business.auditing import copy_books
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.evidence import state
from kubedrill.episode.observers_client import business_page
from kubedrill.files.atomic import write_whole
from kubedrill.model.business import KINDS
from kubedrill.planning.rendering.repository import repository

_TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"
_COLUMNS = """SELECT table_name, column_name, data_type, character_maximum_length, is_nullable
FROM information_schema.columns WHERE table_schema = 'public' ORDER BY table_name, ordinal_position"""
_RELATIONS = """SELECT relname, relkind, relacl, obj_description(oid) AS comment, pg_get_indexdef(oid) AS index
FROM pg_class WHERE relnamespace = 'public'::regnamespace ORDER BY relname"""
_SOURCE = "cd /app && tail -n +1 $(find shop -name '*.py' | sort)"


def capture_business(context: EpisodeContext) -> None:
    queries = {name: f'TABLE "{name}"' for name in state.query(context, _TABLES).splitlines()}
    queries |= {"_columns": _COLUMNS, "_relations": _RELATIONS}
    files = {
        f"database/{name}.csv": state.query(context, f"COPY ({query}) TO STDOUT (FORMAT csv, HEADER)") + "\n"
        for name, query in queries.items()
    }
    # The ledger is read after the tables, so it lacks nothing that they know of.
    copy_books(context)
    books = context.record.books()
    assert books, "they were just copied"
    for name, kinds in KINDS.items():
        lines = (json.dumps(entry.as_listed()) + "\n" for entry in books.ledger if entry.kind in kinds)
        files |= {f"{name}/statement.jsonl": "".join(lines), f"{name}/reference.md": business_page(context, name)}
    files |= {"handbook.md": context.plan.handbook, "git-log.txt": _log(repository(context.plan, time.time()))}
    files["source.txt"] = context.shop.read_in(context.plan.app.entry.workload, "sh", "-c", _SOURCE)
    for path, text in files.items():
        write_whole(context.record.snapshot / "business" / path, text)


def _log(stream: bytes) -> str:
    with tempfile.TemporaryDirectory() as folder:

        def git(*arguments: str, stdin: bytes = b"") -> bytes:
            command = ["git", f"--git-dir={folder}", *arguments]
            return subprocess.run(command, input=stdin, capture_output=True, check=True, timeout=60).stdout

        git("init", "--bare")
        git("fast-import", stdin=stream)
        return git("log", "--patch", "main").decode()
