"""stirrup:MODEL, a model in the Stirrup harness. The harness runs on this machine, and its shell in the workbench."""

import asyncio
import importlib.metadata
import importlib.util
import sys
from dataclasses import dataclass, field, replace

from kubedrill.agents.outside import Page, Profile
from kubedrill.agents.secrets import Secrets, credentials_in, without_credentials
from kubedrill.episode.agent_script import AgentScript
from kubedrill.errors import InputError
from kubedrill.model.ending import Ending


def require_stirrup() -> None:
    extra = 'install the extra from the checkout: pip install ".[stirrup]"'
    if sys.version_info < (3, 12):
        here = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise InputError(f"Stirrup needs Python 3.12 or later, and this is {here}. On a newer Python, {extra}")
    if importlib.util.find_spec("stirrup") is None:
        raise InputError(f"Stirrup is not installed; {extra}")


@dataclass(frozen=True)
class ModelAgent:
    model: str
    base_url: str
    api_key: str | None = field(repr=False)
    max_turns: int
    max_tokens: int
    context_window: int
    reasoning_effort: str | None

    def profile(self) -> Profile:
        settings = {
            "max_turns": self.max_turns,
            "max_tokens": self.max_tokens,
            "context_window": self.context_window,
            "reasoning_effort": self.reasoning_effort,
        }
        return Profile(
            name=f"stirrup:{self.model}",
            # Not the address, which for a model of one's own differs from machine to machine.
            identity={**settings},
            sandboxed=True,
            options={**settings, "base_url": without_credentials(self.base_url)},
            versions={"stirrup": importlib.metadata.version("stirrup")},
            secrets=Secrets.of([self.api_key, *credentials_in(self.base_url)]),
        )

    def attend(self, page: Page) -> Ending:
        from kubedrill.agents.conversation import Conversation

        turns = 0

        def shift() -> Ending:
            nonlocal turns
            conversation = Conversation(replace(self, max_turns=max(1, self.max_turns - turns)), workbench, page.clock)
            try:
                ended_by = asyncio.run(conversation.hold(page.task))
            finally:
                page.clock.end()
                script.stop()
            transcript, turns = str(conversation.transcript), conversation.usage.turns or 0
            return Ending(ended_by=ended_by, answer=script.answer(), transcript=transcript, usage=conversation.usage)

        with page.workbench() as workbench:
            script = AgentScript(workbench)
            return page.clock.in_shifts(shift, script.make_way)
