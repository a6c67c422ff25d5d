"""Runs the model harness on a Python that has the extra, which the tests' own may lack. It takes a job a line.

The model's commands are echoed, and not run, so that no sandbox is needed.
"""

import asyncio
import json
import os
import sys
import threading
from unittest.mock import patch

from kubedrill.agents.adapters.stirrup.conversation import Conversation
from kubedrill.agents.selection import AgentFlags, choose_agent
from kubedrill.agents.support import shell
from kubedrill.agents.support.clock import Clock
from kubedrill.errors import KubedrillError
from kubedrill.record.result import Usage


def check(agent):
    said = []
    agent.check(said.append)
    return {"progress": said}


def converse(agent):
    clock = Clock(120, threading.Event())
    conversation = Conversation(agent.model, lambda command, _: shell.Output(f"ran {command}", 0), clock)
    ended_by = asyncio.run(conversation.run("Find the cause."))
    lines = map(json.loads, str(conversation.transcript).splitlines())
    return {
        "ended_by": ended_by,
        "usage": conversation.usage.model_dump(exclude_none=True),
        "transcript": [[line["role"], line["text"]] for line in lines],
    }


ACTIONS = {
    "check": check,
    "check a limit": lambda agent: agent.check(list, needs_cost=True),
    "converse": converse,
    "price": lambda agent: {
        "cost_usd": agent.model.cost_of(Usage(input_tokens=1000, cache_read_tokens=400, output_tokens=100))
    },
}

for job in map(json.loads, sys.stdin):
    try:
        with patch.dict(os.environ, job["env"]):
            agent = choose_agent(f"stirrup:{job['model']}", AgentFlags(**job["flags"]), live=False)(print)
            outcome = ACTIONS[job["do"]](agent)
    except KubedrillError as error:
        outcome = {"raised": type(error).__name__, "error": str(error), "lasting": getattr(error, "lasting", None)}
    sys.stdout.write(json.dumps(outcome) + "\n")
    sys.stdout.flush()
