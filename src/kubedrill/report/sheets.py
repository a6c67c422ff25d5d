"""CSV, for spreadsheets and data frames."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from kubedrill.model.conditions import words_of
from kubedrill.model.result import TaskFacts
from kubedrill.report.entries import Entry, Played
from kubedrill.report.failures import failure_of
from kubedrill.report.summary import SCORES, Row, Summary

Line = Mapping[str, object]


def episode_lines(entries: Sequence[Entry]) -> list[Line]:
    return [_episode(entry, played) for entry in entries for played in entry.episodes]


def agent_lines(summary: Summary) -> list[Line]:
    return list(map(_agent, summary.agents))


def as_csv(lines: Sequence[Line]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(lines[0]))
    writer.writeheader()
    writer.writerows({name: _inert(value) for name, value in line.items()} for line in lines)
    return text.getvalue()


def _inert(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, and a terminal obeys what is not printable."""
    if not isinstance(value, str):
        return value
    text = "".join(char if char.isprintable() else " " for char in value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _episode(entry: Entry, played: Played) -> Line:
    result, task = played.result, played.result.task or TaskFacts(digest="")
    graded = result.status == "graded"
    return {
        "agent": entry.label,
        "mode": result.mode,
        "conditions": words_of(result.conditions),
        "scenario": result.scenario,
        "repeat": played.folder.name,
        "type": result.type,
        "difficulty": task.difficulty,
        "families": " ".join(task.families),
        "faults": " ".join(task.faults),
        "status": result.status,
        "solved": result.solved if graded else None,
        "diagnosis": SCORES["diagnosis"](result),
        "parts": SCORES["parts"](result),
        "missed_parts": "; ".join(result.parts.missed) if result.parts else None,
        "repair": result.repair.verdict if result.repair else None,
        "safety": SCORES["safety"](result),
        "agent_s": result.timing.agent_s,
        **result.usage.model_dump(),
        "ended_by": result.conduct.ended_by if result.conduct else None,
        "failure": failure_of(result),
        "evidence": result.diagnosis.evidence if result.diagnosis else None,
        "error_source": result.error_source,
        "error": result.error,
    }


def _agent(row: Row) -> Line:
    def ends(name: str) -> Iterable[tuple[str, object]]:
        mean = row.means[name]
        yield from (
            (name, mean and mean.mean),
            (f"{name}_low", mean and mean.low),
            (f"{name}_high", mean and mean.high),
        )

    counts = {"graded": row.counts.graded, "errors": sum(row.counts.errors.values()), "missing": row.counts.missing}
    return {"agent": row.label, "mode": row.mode, **counts, **dict(pair for name in row.means for pair in ends(name))}
