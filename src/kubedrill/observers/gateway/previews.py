"""Finds out what a call would change, by reading the object and by the API server's own dry run."""

import json
import shlex
from collections.abc import Container, Sequence
from dataclasses import dataclass
from urllib.parse import unquote, unquote_plus

import aiohttp
from multidict import CIMultiDict
from yarl import URL

from kubedrill.model.base import KubeObject
from kubedrill.model.conditions.approval import UNSEEN_INPUT, ProposedChange, Verb
from kubedrill.model.objects import CONSOLE
from kubedrill.observers.gateway.differences import STDIN, commands_of, differences, new_containers
from kubedrill.observers.gateway.recorder import KEPT_BODY_CHARS
from kubedrill.record.actions import Action

MAX_PREVIEW_CHARS = 20_000

_WITH_DRY_RUN = ("", "scale", "resize", "ephemeralcontainers")
_TIMEOUT = aiohttp.ClientTimeout(total=30)


class WouldFailError(Exception):
    """The API server refused the preview, and would give the call itself the same reply."""

    def __init__(self, status: int, body: bytes) -> None:
        self.status, self.body = status, body


@dataclass(frozen=True)
class Previewer:
    """Previews the one call that has this URL, these headers and this body."""

    http: aiohttp.ClientSession
    url: URL
    headers: CIMultiDict[str]
    body: bytes

    async def change(self, action: Action, created: Container[str]) -> ProposedChange | None:
        """Returns the change that the call would make, or None if it would make none.

        `created` holds the UIDs of the objects that the agent has created.
        """
        if (aws := action.call.aws) and aws.effect != "read":
            shown = "\n".join([aws.name, unquote(self.url.raw_path_qs), unquote_plus(action.call.body)])
            return ProposedChange(aws.effect, [aws.ref], shown, [] if aws.effect == "delete" else [aws.name])
        if action.kind == CONSOLE:
            # The recorded body may be cut short, and a rule must see all of it.
            command = " ".join([*self.url.query.getall("query", []), self.body.decode(errors="replace")]).strip()
            return ProposedChange("enter", [action.ref], command[:KEPT_BODY_CHARS], [command])
        if action.enters and action.subresource != "ephemeralcontainers":
            return await self._pod_access(action, created)
        if action.verb == "delete":
            return await self._deletion(action, created)
        if action.subresource not in _WITH_DRY_RUN:
            return ProposedChange(
                "change", [action.ref], f"{action.call.method} to its subresource {action.subresource}"
            )
        # A PUT or a server-side apply may create its object.
        before = (
            None if action.verb == "create" else await self._request("GET", self.url.with_query(None), or_none=True)
        )
        after = await self._request(action.call.method, self.url.extend_query(dryRun="All"), self.body)
        assert after is not None
        fields, lines = differences(before, after)
        if before and not fields:
            return None
        verb: Verb = "enter" if action.enters else "change" if before else "create"
        preview = _truncated("\n".join([*new_containers(before, after), lines]))
        own = _own(action, [after], created)
        return ProposedChange(verb, _refs(action, [after]), preview, commands_of(before, after), fields, own)

    async def _pod_access(self, action: Action, created: Container[str]) -> ProposedChange:
        query = action.call.query
        words = [value for key, value in query if key == "command"]
        unseen = action.verb != "exec" or any(key == "stdin" and value != "false" for key, value in query)
        preview = shlex.join(words) or action.verb
        if unseen:
            preview += f"\n{UNSEEN_INPUT}"
        # So that a rule which allows a command does not allow whatever is piped into it.
        command = " ".join([*words, STDIN] if unseen else words)
        pod = await self._request("GET", self._parent(action))
        assert pod is not None
        return ProposedChange("enter", [action.ref], _truncated(preview), [command], own=_own(action, [pod], created))

    async def _deletion(self, action: Action, created: Container[str]) -> ProposedChange | None:
        """Previews a deletion by reading its targets.

        A dry run would be unsafe: the API server ignores that query option when a DELETE has a body.
        """
        selectors = [(key, value) for key, value in action.call.query if key in ("labelSelector", "fieldSelector")]
        found = await self._request("GET", self._parent(action).with_query(selectors))
        assert found is not None
        deleted = [found] if action.name else found["items"]
        if not deleted:
            return None
        # The names are preview enough for a pod or a collection. Any other object is shown in full.
        preview = _truncated(differences(found, None)[1]) if action.name and action.kind != "Pod" else ""
        return ProposedChange("delete", _refs(action, deleted), preview, own=_own(action, deleted, created))

    def _parent(self, action: Action) -> URL:
        """Returns the URL of the object or collection itself, with no subresource and no query."""
        path = self.url.path.rstrip("/")
        return self.url.with_path(path.removesuffix(f"/{action.subresource}"))

    async def _request(self, method: str, url: URL, body: bytes = b"", *, or_none: bool = False) -> KubeObject | None:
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


def _refs(action: Action, objects: Sequence[KubeObject]) -> list[str]:
    # The kind comes from the call, since a list's items have none and a Scale's is not that of its workload.
    return [f"{action.kind}/{obj['metadata']['name']}" for obj in objects]


def _own(action: Action, objects: Sequence[KubeObject], created: Container[str]) -> list[str]:
    return _refs(action, [obj for obj in objects if obj["metadata"].get("uid") in created])


def _truncated(text: str) -> str:
    more = len(text) - MAX_PREVIEW_CHARS
    return f"{text[:MAX_PREVIEW_CHARS]}\n({more} more characters are not shown.)" if more > 0 else text
