"""Turns the name of an agent into the script that the workbench runs."""

import os
import re
from pathlib import Path

from kubedrill.agents.baselines.reference import FIRST_AID, REFERENCE, answer_line, first_aid_script, reference_script
from kubedrill.errors import InputError
from kubedrill.model.episode import MAX_SCRIPT_BYTES, AgentSpec
from kubedrill.model.plan import Plan
from kubedrill.model.problems import suggestion
from kubedrill.record.offline_task import TaskInfo

_SCRIPTS = Path(__file__).parent / "scripts"
_LIBRARY = [Path(__file__).parent / "library" / name for name in ("snapshot_reader.py", "episode_client.py")]
_DIAGNOSING = ("triage", "idle", "blame-alert", "blame-latest", "blame-unready")
_OTHER_WAYS = "script:FILE, stirrup:MODEL, image:REF, service:URL, host:COMMAND"
# These are told the answer, so their scripts are written from the Plan.
_FROM_THE_PLAN = {FIRST_AID: first_aid_script, REFERENCE: reference_script}
_PYTHON = "#!/usr/bin/env python3\n"


def builtin_agents() -> dict[str, Path]:
    files = sorted(_SCRIPTS.glob("[a-z]*.py"))
    return {file.stem.replace("_", "-"): file for file in files}


def builtin_names() -> list[str]:
    return [*builtin_agents(), *_FROM_THE_PLAN]


def live_script(name: str, plan: Plan) -> str:
    """Returns the script of a built-in agent for a live episode."""
    return _FROM_THE_PLAN[name](plan) if name in _FROM_THE_PLAN else builtin_script(name)


def offline_script(agent: AgentSpec, task: TaskInfo) -> str:
    """Returns the agent's script for an offline task."""
    if agent.script is not None:
        return agent.script
    if agent.name == REFERENCE:
        if task.causes is None:
            raise InputError("ITBench's keys hold patterns and no names, so there is no reference answer to its tasks")
        return answer_line(task.causes, harmed=task.harmed.customers if task.harmed else ())
    if agent.name not in _DIAGNOSING:
        raise InputError(f"{agent.name} acts on a live shop; on a snapshot, give one of {', '.join(_DIAGNOSING)}")
    return builtin_script(agent.name)


def builtin_script(name: str) -> str:
    agents = builtin_agents()
    if name not in agents:
        known = builtin_names()
        hint = suggestion(name, known) or f"; give {_OTHER_WAYS} or one of {', '.join(known)}"
        raise InputError(f"there is no agent {name!r}{hint}")
    # The workbench gets one file and has no kubedrill, so the shared modules take the place of their imports.
    text = "".join(file.read_text() for file in [*_LIBRARY, agents[name]])
    return _PYTHON + re.sub(r"(?m)^from kubedrill\S+ import (\([^)]*\)|.*)\n", "", text)


def parse_agent(text: str) -> AgentSpec:
    """Parses a value of --agent that names a built-in agent or a script, both of which run in the workbench."""
    if not text.startswith("script:"):
        if text not in _FROM_THE_PLAN:
            builtin_script(text[:100])
        return AgentSpec(name=text)
    # Path.expanduser raises for the home of an unknown user, where this leaves a path that is reported as missing.
    path = Path(os.path.expanduser(text.removeprefix("script:")))  # noqa: PTH111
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
