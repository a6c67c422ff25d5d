"""Gives each entry its heading, which says whatever sets the entry apart, and in a public report nothing private."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from kubedrill.errors import InputError
from kubedrill.report.pooling.entries import Entry

# A plain name is words with none of the punctuation that a path, a URL, a flag or an assignment needs.
_PLAIN_NAME = re.compile(r"\w[\w.+-]*( \w[\w.+-]*)*")
_MODEL = re.compile(r"stirrup:(\S*/)?(?P<name>\w[\w.:+-]*)")
_KINDS = ("host", "image", "script", "service", "stirrup")


def label(entries: Sequence[Entry], names: Mapping[Path, str], *, public: bool) -> None:
    """Sets each entry's name and label. `names` has the user's own name for the agent in some folders."""
    for entry in entries:
        entry.name = public_name(entry.terms.agent) if public else entry.terms.agent
    for folder, name in names.items():
        named = [entry for entry in entries if any(root.is_relative_to(folder.resolve()) for root in entry.folders)]
        if not named:
            raise InputError(f"--name is given for {folder}, which holds none of the runs in this report")
        for entry in named:
            entry.name = name

    for mode in {entry.terms.mode for entry in entries}:
        peers = [entry for entry in entries if entry.terms.mode == mode]
        graded = [entry.terms for entry in peers if entry.graded]
        varied = [name for name in peers[0].terms.must_match if len({terms.must_match[name] for terms in graded}) > 1]
        headings = [_heading(entry, varied) for entry in peers]
        places = Counter(zip(headings, (entry.folders[0].name for entry in peers), strict=True))
        for entry, heading in zip(peers, headings, strict=True):
            place = entry.folders[0].name
            # A folder may be named after a task, so a public label has a number in its place.
            which = f"#{entries.index(entry) + 1}" if public or places[heading, place] > 1 else place
            entry.label = heading if headings.count(heading) == 1 else f"{heading} ({which})"


def public_name(agent: str) -> str:
    """Returns as much of a name as is safe to publish. The rest may be a command line, an address or a setting."""
    if model := _MODEL.fullmatch(agent):
        return f"stirrup:{model['name']}"
    if _PLAIN_NAME.fullmatch(agent):
        return agent
    kind = agent.partition(":")[0]
    return f"{kind} agent" if kind in _KINDS else "agent"


def _heading(entry: Entry, varied: Sequence[str]) -> str:
    differences = (f"{name} {entry.terms.must_match[name]}" for name in varied)
    words = ", ".join(filter(None, [entry.terms.conditions, *differences]))
    return f"{entry.name} [{words}]" if words else entry.name
