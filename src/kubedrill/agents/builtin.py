"""Turns the name of an agent into the script that the workbench runs."""

import re
from pathlib import Path

from kubedrill.errors import InputError
from kubedrill.model.episode import MAX_SCRIPT_BYTES, AgentSpec
from kubedrill.model.problems import suggestion

_SCRIPTS = Path(__file__).parent / "scripts"
_SHARED = "oncall"
_PYTHON = "#!/usr/bin/env python3\n"


def builtin_agents() -> dict[str, Path]:
    files = sorted(_SCRIPTS.glob("[a-z]*.py"))
    return {file.stem.replace("_", "-"): file for file in files if file.stem != _SHARED}


def with_script(agent: AgentSpec) -> AgentSpec:
    if agent.script is not None:
        return agent
    agents = builtin_agents()
    if agent.name not in agents:
        hint = suggestion(agent.name, agents) or f"; give script:FILE or one of {', '.join(agents)}"
        raise InputError(f"there is no agent {agent.name!r}{hint}")
    # The workbench gets one file and has no kubedrill, so the shared module takes the place of its import.
    own = re.sub(r"(?m)^from kubedrill\S+ import (\([^)]*\)|.*)\n", "", agents[agent.name].read_text())
    return AgentSpec(name=agent.name, script=_PYTHON + (_SCRIPTS / f"{_SHARED}.py").read_text() + own)


def parse_agent(text: str) -> AgentSpec:
    """Reads the value of --agent."""
    if not text.startswith("script:"):
        with_script(AgentSpec(name=text[:100]))
        return AgentSpec(name=text)
    path = Path(text.removeprefix("script:")).expanduser()
    try:
        if path.stat().st_size > MAX_SCRIPT_BYTES - len(_PYTHON):
            raise InputError(f"{path} is larger than the limit of {MAX_SCRIPT_BYTES // 1024} KiB")
        script = path.read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read the script {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"the script {path} is not text in UTF-8") from None
    if path.suffix == ".py" and not script.startswith("#!"):
        script = _PYTHON + script
    return AgentSpec(name=f"script:{path.name}", script=script)
