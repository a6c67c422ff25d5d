"""The report as one HTML file. It has no script and loads nothing, and its policy forbids both."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2

from kubedrill.errors import InputError
from kubedrill.model.record import RecordFolder
from kubedrill.report import timeline, topology
from kubedrill.report.coping import sentences_of
from kubedrill.report.entries import Entry, Played
from kubedrill.report.failures import failure_of
from kubedrill.report.summary import Summary
from kubedrill.report.tables import tables_of
from kubedrill.report.timeline import Timeline
from kubedrill.report.topology import Topology

# A browser must be able to open the page of a thousand episodes.
_ALL_TEXTS_BYTES = 30_000_000
_ONE_TEXT_BYTES = 400_000
_TEXT_FIELDS = ("text", "content", "message")


@dataclass(frozen=True)
class _Excerpt:
    start: str
    end: str = ""
    cut_bytes: int = 0


@dataclass(frozen=True)
class _Details:
    timeline: Timeline | None = None
    topology: Topology | None = None
    unreadable: str | None = None


def render(summary: Summary, entries: Sequence[Entry]) -> Iterator[str]:
    """With no entries it is the public report, which then has nothing to give away."""
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("kubedrill.report", "pages"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    max_bytes = min(_ONE_TEXT_BYTES, _ALL_TEXTS_BYTES // max(1, 2 * sum(len(entry.episodes) for entry in entries)))
    pages.globals |= {
        "tables_of": tables_of,
        "failure_of": failure_of,
        "sentences_of": sentences_of,
        "details_of": _details_of,
        "verdicts_of": topology.verdicts_of,
        "excerpt": lambda path: _excerpt(path, max_bytes),
        "said_in": _said_in,
        "record_of": lambda played: RecordFolder(played.folder),
        "chart": {"left": timeline.LEFT, "right": timeline.RIGHT},
        "box": {"width": topology.BOX_WIDTH, "height": topology.BOX_HEIGHT},
    }
    modes = list(dict.fromkeys(row.mode for row in summary.agents))
    return pages.get_template("report.html").generate(summary=summary, entries=entries, modes=modes)


def _details_of(played: Played) -> _Details:
    record, diagnosis = RecordFolder(played.folder), played.result.diagnosis
    try:
        return _Details(timeline.timeline_of(record), topology.topology_of(record, diagnosis) if diagnosis else None)
    except (InputError, OSError, ValueError) as error:
        # One spoilt record must not keep the others from being shown.
        return _Details(unreadable=str(error))


def _excerpt(path: Path, max_bytes: int) -> _Excerpt | None:
    if not path.is_file() or not (size := path.stat().st_size):
        return None
    with path.open("rb") as file:
        if size <= max_bytes:
            return _Excerpt(file.read().decode("utf-8-sig", "replace"))
        start = file.read(max_bytes // 2)
        file.seek(size - max_bytes // 2)
        return _Excerpt(start.decode("utf-8-sig", "replace"), file.read().decode(errors="replace"), size - max_bytes)


def _said_in(transcript: str) -> Iterator[tuple[str, str]]:
    """The role and text of each line. An agent's own format is shown as it is."""
    for line in filter(str.strip, transcript.split("\n")):
        try:
            said = json.loads(line)
        except (ValueError, RecursionError):
            said = None
        fields = said if isinstance(said, dict) else {}
        text = next((fields[name] for name in _TEXT_FIELDS if isinstance(fields.get(name), str)), line)
        if text is not line and fields.get("tool_calls"):
            text = f"{text}\n{json.dumps(fields['tool_calls'], ensure_ascii=False)}"
        yield str(fields.get("role") or fields.get("type") or "")[:30], text
