"""host:COMMAND, a program on this machine. Nothing confines it."""

import os
import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from kubedrill.agents.command_line import CommandLine
from kubedrill.agents.outside import Page, Profile
from kubedrill.agents.programs import supervise
from kubedrill.agents.variables import Variables
from kubedrill.episode.agent_script import AgentScript
from kubedrill.model.ending import AGENT_FILES, REPORTS, Ending, own_files


@dataclass(frozen=True)
class HostAgent:
    given: str
    line: CommandLine
    variables: Variables

    @classmethod
    def parse(cls, given: str, variables: Variables) -> "HostAgent":
        return cls(given, CommandLine.parse(given, variables.env), variables)

    def profile(self) -> Profile:
        return Profile(
            name=self.variables.named(f"host:{self.given}"),
            identity=[*self.line.sources, *self.variables.identity],
            sandboxed=False,
            options=self.variables.options,
            secrets=self.variables.secrets,
        )

    def attend(self, page: Page) -> Ending:
        with ExitStack() as stack:
            made = tempfile.TemporaryDirectory(prefix="incident-", ignore_cleanup_errors=True)
            folder = Path(stack.enter_context(made))
            (folder / "task.md").write_text(page.task, "utf-8")
            for name, source in page.snapshot.items():
                (folder / "snapshot" / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, folder / "snapshot" / name)
            env = {name: value for name, value in os.environ.items() if name != "KUBEDRILL_SEED"} | self.variables.env
            if self.line.python_path:
                env["PYTHONPATH"] = os.pathsep.join(filter(None, [self.line.python_path, env.get("PYTHONPATH")]))
            if page.access:
                env |= page.access.furnish(folder, stack.enter_context(page.access.forwarded()))

            def shift() -> Ending:
                ran = supervise(["sh", "-c", self.line.command], page.clock, env | {"PWD": str(folder)}, folder)
                return ran.ending(_left_in(folder))

            return page.clock.in_shifts(shift, lambda: _make_way(page, folder))


def _make_way(page: Page, folder: Path) -> list[str]:
    for name in filter(lambda name: (folder / name).is_file(), REPORTS):
        (folder / name).unlink()
    names = [path.name for path in folder.glob("*")]
    if page.access:
        # Through `kubedrill mcp` it has been at work there too.
        script = AgentScript(page.access.workbench)
        script.stop()
        names += script.make_way()
    return own_files(set(names))


def _left_in(folder: Path) -> dict[str, str]:
    found = {}
    for name, max_bytes in AGENT_FILES.items():
        if (folder / name).is_file():
            with (folder / name).open("rb") as file:
                found[name] = file.read(max_bytes).decode(errors="replace")
    return found
