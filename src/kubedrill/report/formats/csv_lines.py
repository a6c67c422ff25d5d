"""Lays a report out as CSV, with a line for each episode or each agent, for spreadsheets and data frames."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence

from kubedrill.report.failure_reasons import failure_of
from kubedrill.report.measures import OUTCOMES, SCORES, is_unreadable, uncertified_faults
from kubedrill.report.pooling.entries import Entry, SavedEpisode
from kubedrill.report.summary import AgentSummary, Summary

Line = Mapping[str, object]

# Some readers go by position, so the columns that were added later come after all the others.
_FIRST_USAGE = {"turns", "input_tokens", "output_tokens"}
_LAST_MEANS = (*OUTCOMES, "cost_usd")


def episode_lines(entries: Sequence[Entry]) -> list[Line]:
    return [_episode(entry, episode) for entry in entries for episode in entry.episodes]


def missing_lines(entries: Sequence[Entry]) -> list[Line]:
    """Returns a line for each episode that has no result, with some of the columns of `episode_lines`."""
    return [_key_columns(entry, label) | {"status": "missing"} for entry in entries for label in entry.missing]


def agent_lines(summary: Summary) -> list[Line]:
    return list(map(_agent, summary.agents))


def as_csv(lines: Sequence[Line]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(lines[0]))
    writer.writeheader()
    writer.writerows({name: _escaped(value) for name, value in line.items()} for line in lines)
    return text.getvalue()


def _escaped(value: object) -> object:
    """Escapes a cell, since a spreadsheet runs text that starts like a formula, and a terminal obeys control codes."""
    if not isinstance(value, str):
        return value
    text = "".join(char if char.isprintable() else " " for char in value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _key_columns(entry: Entry, label: str) -> dict[str, object]:
    scenario, _, repeat = label.rpartition("/")
    whose = {"agent": entry.label, "mode": entry.terms.mode, "conditions": entry.terms.conditions}
    return {**whose, "scenario": scenario, "repeat": repeat}


def _episode(entry: Entry, episode: SavedEpisode) -> Line:
    result, task = episode.result, episode.facts
    graded = result.status == "graded"
    return {
        **_key_columns(entry, episode.label),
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
        **result.usage.model_dump(include=_FIRST_USAGE),
        "ended_by": result.conduct.ended_by if result.conduct else None,
        "failure": failure_of(result),
        "evidence": result.diagnosis.evidence if result.diagnosis else None,
        "error_source": result.error_source,
        "error": result.error,
        # New columns go last, for readers that go by position.
        "exit_code": result.conduct.exit_code if result.conduct else None,
        "unreadable": is_unreadable(result) if graded else None,
        "false_claim": result.conduct.false_claim if result.conduct else None,
        "uncertified": " ".join(uncertified_faults(result)),
        "time_limit_s": entry.terms.time_limit_s,
        "shop_version": entry.terms.shop,
        "grading_version": entry.terms.grading,
        **result.usage.model_dump(exclude={*_FIRST_USAGE, "cost_usd"}),
        "level": task.level,
        "harm": result.harm,
        "reward": result.reward,
        "cost_usd": result.usage.cost_usd,
    }


def _agent(row: AgentSummary) -> Line:
    def ends(name: str) -> Iterable[tuple[str, object]]:
        mean = row.means[name]
        yield from (
            (name, mean and mean.mean),
            (f"{name}_low", mean and mean.low),
            (f"{name}_high", mean and mean.high),
        )

    counts = {"graded": row.counts.graded, "errors": sum(row.counts.errors.values()), "missing": row.counts.missing}
    return {
        "agent": row.label,
        "mode": row.mode,
        **counts,
        **dict(pair for name in row.means if name not in _LAST_MEANS for pair in ends(name)),
        **dict(zip(("solved_at_least", "solved_at_most"), row.solved_bounds or (None, None), strict=True)),
        **row.counts.model_dump(include={"crashed", "unreadable", "false_claims", "uncertified"}),
        "time_limit_s": row.time_limit_s,
        **{f"{name}_version": " ".join(row.versions.get(name, [])) for name in ("shop", "grading")},
        **dict(pair for name in _LAST_MEANS for pair in ends(name)),
        "cost_per_solved_usd": row.cost_per_solved_usd,
    }
