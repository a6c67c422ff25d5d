"""Renders the HTML file. Its content security policy lets it load nothing, and run no script but its own."""

import base64
import hashlib
from collections.abc import Sequence
from functools import partial
from importlib.resources import files
from pathlib import Path

import jinja2

from kubedrill.record.ending import MAX_LOG_BYTES, MAX_TRANSCRIPT_BYTES
from kubedrill.record.folder import RecordFolder
from kubedrill.report.coping_summary import sentences_of
from kubedrill.report.failure_reasons import failure_of
from kubedrill.report.figures import dollars
from kubedrill.report.formats.html import charts, excerpts, listing, story, timeline, topology
from kubedrill.report.formats.summary_tables import tables_of
from kubedrill.report.measures import SCORES, has_crashed, uncertified_faults
from kubedrill.report.pooling.entries import Entry
from kubedrill.report.ranking import headline_verdicts, ranked
from kubedrill.report.summary import Summary

# A browser must be able to open the page of a thousand episodes.
_ALL_TEXTS_BYTES = 30_000_000
_ONE_TEXT_BYTES = 400_000
# The template writes this into every public page. An agent's text cannot hold it, since angle brackets are escaped.
_PUBLIC_MARK = b'<p class="note">This report is public.'


def is_public(path: Path) -> bool:
    """Returns whether the file is a page that `report --public` wrote."""
    return path.is_file() and _PUBLIC_MARK in path.read_bytes()


def render(summary: Summary, entries: Sequence[Entry]) -> str:
    """Returns the page. With no entries it is the public report, which shows the summary and no episode."""
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("kubedrill.report.formats.html"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: excerpts.visible(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    records = [RecordFolder(saved.folder) for entry in entries for saved in entry.episodes]
    texts = sum(path.is_file() for record in records for path in (record.answer, record.transcript, record.log))
    pages.globals |= {
        "tables_of": tables_of,
        "ranked": ranked,
        "headline_verdicts": headline_verdicts,
        "charts": charts,
        "dollars": dollars,
        "failure_of": failure_of,
        "sentences_of": sentences_of,
        "anchor_of": listing.anchor_of,
        "story_of": story.story_of,
        "left_undone": story.left_undone,
        "cause_of": excerpts.cause_of,
        "verdicts_of": topology.verdicts_of,
        "excerpt": partial(excerpts.excerpt_of, max_bytes=min(_ONE_TEXT_BYTES, _ALL_TEXTS_BYTES // max(1, texts))),
        "messages_in": excerpts.messages_in,
        "limits": {"log": MAX_LOG_BYTES, "transcript": MAX_TRANSCRIPT_BYTES},
        "scores": SCORES,
        "has_crashed": has_crashed,
        "uncertified_faults": uncertified_faults,
        "record_of": lambda saved: RecordFolder(saved.folder),
        "chart": {"left": timeline.LEFT, "right": timeline.RIGHT},
        "box": {"width": topology.BOX_WIDTH, "height": topology.BOX_HEIGHT},
    }
    modes = list(dict.fromkeys(row.mode for row in summary.agents))
    script = (files(__package__) / "templates/report.js").read_text("utf-8")
    return pages.get_template("report.html").render(
        summary=summary,
        entries=entries,
        rows=list(listing.listed(entries)),
        modes=modes,
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
