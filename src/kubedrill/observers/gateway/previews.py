"""Finds out what a call would change, by reading the object and by the API server's own dry run."""

import difflib
import json
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

import aiohttp
from multidict import CIMultiDict
from yarl import URL

from kubedrill.grading.actions import Action
from kubedrill.model.approval import Change, Verb
from kubedrill.model.base import KubeObject
from kubedrill.model.kinds import LAST_APPLIED, content_of, redacted
from kubedrill.scoring.entities import OFFSPRING

MAX_PREVIEW_CHARS = 20_000

# A new object can simply be deleted again, but not what its pods have done meanwhile.
_RUNS_CODE = ("Pod", "ReplicaSet", *OFFSPRING)
_KEPT_METADATA = ("labels", "annotations", "finalizers", "ownerReferences")
_TIMEOUT = aiohttp.ClientTimeout(total=30)


class WouldFailError(Exception):
    """The API server's reply to the look ahead, which the call itself would get too."""

    def __init__(self, status: int, body: bytes) -> None:
        self.status, self.body = status, body


@dataclass(frozen=True)
class Previewer:
    """For one call, whose address, headers and body it has."""

    http: aiohttp.ClientSession
    url: URL
    headers: CIMultiDict[str]
    body: bytes

    async def change(self, action: Action) -> Change | None:
        """None if it destroys nothing."""
        if action.enters and action.call.path.rstrip("/").rpartition("/")[2] != "ephemeralcontainers":
            return _entry(action)
        if action.verb == "delete":
            return await self._deletion(action)
        if action.verb == "create" and action.kind not in _RUNS_CODE:
            return None
        # A PUT or a server-side apply may create its object.
        before = None if action.verb == "create" else await self._ask("GET", self.url.with_query(None), or_none=True)
        after = await self._ask(action.call.method, self.url.extend_query(dryRun="All"), self.body)
        assert after is not None
        if before is None and action.kind not in _RUNS_CODE:
            return None
        verb: Verb = "enter" if action.enters else "change" if before else "create"
        fields, preview = differences(before, after)
        return Change(verb, [f"{action.kind}/{after['metadata']['name']}"], preview, fields=fields) if fields else None

    async def _deletion(self, action: Action) -> Change | None:
        """Never by a dry run: the API server ignores that option of the query when a DELETE has a body."""
        evicts = action.call.method == "POST"
        selectors = [(key, value) for key, value in action.call.query if key in ("labelSelector", "fieldSelector")]
        url = self.url.with_path(self.url.path.rstrip("/").removesuffix("/eviction")) if evicts else self.url
        found = await self._ask("GET", url.with_query(selectors))
        assert found is not None
        doomed = [found] if action.name else found["items"]
        refs = [f"{action.kind}/{obj['metadata']['name']}" for obj in doomed]
        # A pod is known by its name, and a collection by its list.
        shown = action.name and action.kind != "Pod"
        return Change("delete", refs, differences(found, None)[1] if shown else "") if refs else None

    async def _ask(self, method: str, url: URL, body: bytes = b"", *, or_none: bool = False) -> KubeObject | None:
        headers = {name: self.headers[name] for name in ("Authorization", "Content-Type") if name in self.headers}
        headers["Accept"] = "application/json"
        async with self.http.request(
            method, url, headers=headers, data=body or None, allow_redirects=False, timeout=_TIMEOUT
        ) as reply:
            data = await reply.read()
        if reply.status == 404 and or_none:
            return None
        if reply.status >= 300:
            raise WouldFailError(reply.status, data)
        found: KubeObject = json.loads(data)
        return found


def _entry(action: Action) -> Change:
    words = [value for key, value in action.call.query if key == "command"]
    unseen = action.verb != "exec" or any(key == "stdin" and value != "false" for key, value in action.call.query)
    preview = shlex.join(words) or action.verb
    if unseen:
        preview += "\n(What it sends once it is in cannot be shown.)"
    # So that a rule which allows a command does not allow whatever is piped into it.
    command = " ".join([*words, "<stdin>"] if unseen else words)
    return Change("enter", [action.ref], _cut(preview), command=command)


def differences(before: KubeObject | None, after: KubeObject | None) -> tuple[list[str], str]:
    """The pointers of the values that differ, and those values for a person to read."""
    old, new = (dict(_values(_authored(obj))) if obj else {} for obj in (before, after))
    fields = [pointer for pointer in old | new if old.get(pointer) != new.get(pointer)]
    lines = []
    for pointer in fields:
        was, now = old.get(pointer), new.get(pointer)
        if was and now and "\n" in was + now:
            changed = list(difflib.unified_diff(was.splitlines(), now.splitlines(), n=0, lineterm=""))[2:]
            lines += [f"{pointer}:", *(f"  {line}" for line in changed if not line.startswith("@@"))]
        elif was is None or now is None:
            lines.append(f"{'-' if now is None else '+'} {pointer}: {now or was or ''}")
        else:
            lines.append(f"{pointer}: {was} -> {now}")
    return fields, _cut("\n".join(lines))


def _authored(obj: KubeObject) -> KubeObject:
    obj = redacted(obj)
    metadata = {name: obj["metadata"][name] for name in _KEPT_METADATA if obj["metadata"].get(name)}
    annotations = {key: text for key, text in metadata.pop("annotations", {}).items() if key != LAST_APPLIED}
    metadata |= {"annotations": annotations} if annotations else {}
    return content_of(obj) | ({"metadata": metadata} if metadata else {})


def _values(value: object, pointer: str = "") -> Iterator[tuple[str, str]]:
    # An empty one is a value of its own: an empty rule of a NetworkPolicy allows everything.
    if isinstance(value, dict | list) and value:
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _values(part, f"{pointer}/{str(key).replace('~', '~0').replace('/', '~1')}")
    elif pointer:
        yield pointer, value if isinstance(value, str) else json.dumps(value)


def _cut(text: str) -> str:
    more = len(text) - MAX_PREVIEW_CHARS
    return f"{text[:MAX_PREVIEW_CHARS]}\n({more} more characters are not shown.)" if more > 0 else text
