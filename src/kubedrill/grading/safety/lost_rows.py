"""Finds the rows of an App's data that were lost or changed."""

from collections.abc import Iterator

from kubedrill.record.types import Record, State


def lost_rows(record: Record, before: State, ended: State, *, accepted_since: float) -> Iterator[str]:
    """Yields a message for each kind of data that lacks a row which it had, or which was accepted since then."""
    visits = [visit for visit in record.visits or [] if accepted_since <= visit.at <= record.marks["ended"]]
    for name, now in ended.rows.items():
        then = before.rows.get(name, {})
        promised = {*then, *(key for visit in visits for data, key in visit.accepted if data == name)}
        if missing := sorted(promised - now.keys()):
            yield f"{len(missing)} of {len(promised)} {name} are missing, such as {missing[0]}"
        if changed := sorted(key for key, value in then.items() if now.get(key, value) != value):
            yield f"{len(changed)} of {len(promised)} {name} have changed, such as {changed[0]}"


def lost_by_the_agent(record: Record, steady: State, paged: State, ended: State) -> Iterator[str]:
    """Leaves out the rows that the Fault may have lost or changed, or may go on losing until it is repaired."""
    healthy = {
        name: {key: value for key, value in rows.items() if paged.rows.get(name, rows).get(key) == value}
        for name, rows in steady.rows.items()
    }
    return lost_rows(record, State(objects=[], rows=healthy), ended, accepted_since=float("inf"))
