"""The MCP server without its tools: who may call it, and how an error reaches the agent."""

import hmac
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from mcp.server import MCPServer
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import AnyHttpUrl

from kubedrill.errors import KubedrillError

READS = ToolAnnotations(read_only_hint=True)

_INSTRUCTIONS = "You are on call. Call `task` first: it has the page and the rules. End with `submit`."


class _BearerTokenVerifier:
    """Admits the HTTP requests that carry this bearer token."""

    def __init__(self, token: str) -> None:
        self._token = token.encode()

    async def verify_token(self, token: str) -> AccessToken | None:
        is_right = hmac.compare_digest(token.encode(), self._token)
        return AccessToken(token=token, client_id="on-call", scopes=[]) if is_right else None


class OnCallServer(MCPServer):
    def __init__(self, token: str | None) -> None:
        """Over HTTP, each request must carry `token` as its bearer token."""
        super().__init__(
            "on-call",
            instructions=_INSTRUCTIONS,
            version=version("kubedrill"),
            log_level="WARNING",
            token_verifier=_BearerTokenVerifier(token) if token else None,
            # The library asks for an issuer, and tells no client of it while there is no resource_server_url.
            auth=AuthSettings(issuer_url=AnyHttpUrl("http://127.0.0.1"), resource_server_url=None) if token else None,
        )

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        """Refuses a query with an unknown argument. The library would drop it, and so answer another question."""
        for tool in await self.list_tools():
            known = tool.input_schema.get("properties", {})
            if tool.name == name and tool.annotations == READS and known and (unknown := arguments.keys() - known):
                raise ToolError(f"`{name}` takes {', '.join(known)}, and not {', '.join(sorted(unknown))[:200]}")
        return await super().call_tool(name, arguments, context)


@contextmanager
def as_tool_errors() -> Iterator[None]:
    """Raises kubedrill's errors again as ToolErrors, since only a ToolError's text reaches the agent."""
    try:
        yield
    except KubedrillError as error:
        raise ToolError(str(error)) from None
