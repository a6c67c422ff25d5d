"""The adapter for `host:COMMAND`, which runs a program on this machine with no sandbox."""

import os
import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from kubedrill import proxies
from kubedrill.agents.adapters.host import environment
from kubedrill.agents.adapters.host.command_line import CommandLine
from kubedrill.agents.adapters.host.scratch import require_room, working_folder
from kubedrill.agents.protocol import Page, Profile
from kubedrill.agents.support.processes import supervise
from kubedrill.agents.support.secret_patterns import masked, secrets_in, secrets_of
from kubedrill.agents.support.secrets import Secrets
from kubedrill.agents.support.variables import Variables
from kubedrill.errors import InputError
from kubedrill.files.truncation import HeadAndTail
from kubedrill.record.ending import AGENT_FILES, REPORTS, TRANSCRIPT_FILE, Ending, own_files, transcript_text
from kubedrill.sandbox.agent_script import AgentScript
from kubedrill.scoring.answer import decode
from kubedrill.waiting import Progress


@dataclass(frozen=True)
class HostAgent:
    given: str
    """The command as the user typed it."""
    line: CommandLine
    variables: Variables
    secrets: Secrets

    @classmethod
    def parse(cls, given: str, variables: Variables) -> Self:
        # The agent inherits none of the user's keys, but may read them from a file or get them on its command line.
        secrets = variables.secrets + Secrets.of([*secrets_of(os.environ), *secrets_in(given)])
        try:
            line = CommandLine.parse(given, environment.basics() | variables.env)
        except InputError as error:
            raise InputError(secrets.hidden(str(error))) from None
        return cls(given, line, replace(variables, inherited=environment.asked_for(line.sources.words)), secrets)

    def prepare(self, progress: Progress) -> Self:
        """Warns about API keys that the agent may need and will not inherit."""
        wanted = set(environment.keys_wanted(self.line.sources.words))
        if not self.variables.hidden:
            # A provider's library reads its key without the agent's code naming it.
            wanted.update(name for name in os.environ if name.endswith("_API_KEY"))
        if names := ", ".join(sorted(wanted - self.variables.env.keys())):
            progress(f"The agent does not inherit {names}. If it needs a key, pass that with --agent-env NAME")
        return self

    def profile(self) -> Profile:
        shown = self.secrets.hidden(masked(self.given))
        # What is masked in the name may be what tells two agents apart.
        command = [self.given] if shown != self.given else []
        return Profile(
            name=self.variables.named(f"host:{shown}"),
            identity=[*self.line.sources.digests.values(), *self.variables.identity, *command],
            sandboxed=False,
            options=self.variables.options,
            secrets=self.secrets,
        )

    def respond(self, page: Page) -> Ending:
        if edited := self.line.sources.edited():
            raise InputError(f"{edited} was edited during the run. Undo that to go on, or choose another --out")
        with ExitStack() as stack:
            folder = stack.enter_context(working_folder())
            (folder / "task.md").write_text(page.task, "utf-8")
            for name, source in page.snapshot.items():
                (folder / "snapshot" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, folder / "snapshot" / name)
            # Without a KUBECONFIG, kubectl would use the user's own clusters.
            env = {"KUBECONFIG": os.devnull, **self.variables.env, **self.line.env, "PWD": str(folder)}
            if page.access:
                env = page.access.write_env(folder, stack.enter_context(page.access.forwarded()), env)
            env |= proxies.bypassing(env)

            def run_agent() -> Ending:
                with tempfile.TemporaryDirectory(prefix="", dir=folder.parent, ignore_cleanup_errors=True) as scratch:
                    command = ["sh", "-c", self.line.with_copies_in(Path(scratch))]
                    ran = supervise(command, page.clock, {"TMPDIR": scratch, **env}, folder)
                    require_room(folder.parent)
                return ran.ending(_read_agent_files(folder))

            return page.clock.with_handover(run_agent, lambda: _prepare_handover(page, folder))


def _prepare_handover(page: Page, folder: Path) -> list[str]:
    """Removes the first agent's answer and reports, and returns the names of the files that it has left."""
    for name in filter(lambda name: (folder / name).is_file(), REPORTS):
        (folder / name).unlink()
    names = [path.name for path in folder.glob("*")]
    if page.access:
        # The agent may also have worked in the workbench, through `kubedrill mcp`.
        script = AgentScript(page.access.workbench)
        script.stop()
        names += script.prepare_handover()
    return own_files(set(names))


def _read_agent_files(folder: Path) -> dict[str, str]:
    found = {}
    for name, max_bytes in AGENT_FILES.items():
        if not ((folder / name).is_file() and os.access(folder / name, os.R_OK)):
            continue
        if name == TRANSCRIPT_FILE:
            found[name] = transcript_text(HeadAndTail.of_file(folder / name, max_bytes))
        else:
            with (folder / name).open("rb") as file:
                found[name] = decode(file.read(max_bytes))
    return found
