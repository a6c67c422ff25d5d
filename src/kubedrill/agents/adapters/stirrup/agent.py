"""The adapter for `stirrup:MODEL`.

The Stirrup harness runs on this machine, and the model's commands in the workbench.
"""

import asyncio
import importlib.metadata
import importlib.util
import sys
from dataclasses import asdict, dataclass, replace
from functools import partial

from kubedrill.agents.adapters.stirrup.providers.settings import Model
from kubedrill.agents.protocol import Page, Profile
from kubedrill.agents.support import shell
from kubedrill.errors import InputError, ProviderError
from kubedrill.record.ending import Ending
from kubedrill.record.result import Usage
from kubedrill.sandbox.agent_script import AgentScript
from kubedrill.waiting import Progress


def require_stirrup() -> None:
    """Raises InputError, with the command to install it, unless the `stirrup` extra is there."""
    extra = 'install the extra from the checkout: pip install ".[stirrup]"'
    if sys.version_info < (3, 12):
        here = f"{sys.version_info.major}.{sys.version_info.minor}"
        raise InputError(f"Stirrup needs Python 3.12 or later, and this is {here}. On a newer Python, {extra}")
    for package in ("stirrup", "anthropic", "genai_prices"):
        if importlib.util.find_spec(package) is None:
            raise InputError(f"the library {package} is not installed; {extra}")


@dataclass(frozen=True)
class ModelAgent:
    model: Model

    def profile(self) -> Profile:
        return Profile(
            name=f"stirrup:{self.model.name}",
            identity=self.model.identity,
            sandboxed=True,
            options=self.model.settings | ({"prices": asdict(self.model.prices)} if self.model.prices else {}),
            versions={"stirrup": importlib.metadata.version("stirrup")},
            secrets=self.model.secrets,
        )

    def check(self, progress: Progress, *, needs_cost: bool = False) -> None:
        """Sends a test request to the endpoint, and raises an error that names the flag if a setting is wrong."""
        if needs_cost and self.model.cost_of(Usage(input_tokens=1, output_tokens=1)) is None:
            raise InputError(f"--max-cost needs --prices, since none are known for {self.model.name} at this address")
        progress(f"Trying {self.model.name} at {self.model.address}, through the {self.model.api} API")
        from kubedrill.agents.adapters.stirrup.providers import preflight

        asyncio.run(preflight.check(self.model, progress))

    def respond(self, page: Page) -> Ending:
        from kubedrill.agents.adapters.stirrup.conversation import Conversation

        earlier = Usage(turns=0, cost_usd=0)

        def run_agent() -> Ending:
            nonlocal earlier
            model = replace(self.model, max_turns=max(1, self.model.max_turns - (earlier.turns or 0)))
            conversation = Conversation(model, partial(shell.run, workbench), page.clock)
            try:
                ended_by = asyncio.run(conversation.run(page.task))
            except ProviderError as error:
                error.cost_usd = (earlier + conversation.usage).cost_usd
                raise
            finally:
                page.clock.end()
                script.stop()
            transcript, earlier = str(conversation.transcript), conversation.usage
            return Ending(ended_by=ended_by, answer=script.answer(), transcript=transcript, usage=earlier)

        with page.workbench() as workbench:
            script = AgentScript(workbench)
            return page.clock.with_handover(run_agent, script.prepare_handover)
