"""An MCP client, live or offline. It looks around once, and blames the last service that the page names.

python examples/mcp_client.py sample --out out/mcp                              # one episode
kubedrill run sample --agent "host:python examples/mcp_client.py" --out out/mcp  # a run
"""

import asyncio
import os
import re
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters
from mcp.types import TextContent


async def main() -> None:
    program = str(Path(sys.executable).with_name("kubedrill"))
    # By default a server gets little of the environment, and this one needs KUBEDRILL_HOME or DOCKER_HOST if set.
    server = StdioServerParameters(command=program, args=["mcp", *sys.argv[1:]], env=dict(os.environ))
    async with Client(server) as client:

        async def call(tool: str, **arguments: object) -> str:
            reply = await client.call_tool(tool, arguments)
            text = "".join(part.text for part in reply.content if isinstance(part, TextContent))
            print(f"{tool}: {text[:2000]}")
            return text

        for attempt in range(1, 31):
            if "not been paged" not in (task := await call("task", attempt=attempt)):
                break
        await call("shell", command="ls snapshot || kubectl get pods")
        namespace = re.findall(r"namespace `(.+?)`", task)[0]
        failing = re.findall(r"(\S+) answers with errors", task)[-1:]
        await call("submit", contributing_factors=[{"name": f"{namespace}/Deployment/{name}"} for name in failing])


asyncio.run(main())
