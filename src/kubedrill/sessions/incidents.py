"""Keeps an incident open for a person or an outside agent, from `kubedrill open` to `kubedrill submit`."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from filelock import Timeout

from kubedrill import cluster as clusters
from kubedrill.agents.support.access import GatewayAccess
from kubedrill.catalogue.lookup import Task
from kubedrill.engine.home import Home
from kubedrill.errors import InputError, KubedrillError
from kubedrill.files.atomic import atomic_dir, make_folder, write_whole
from kubedrill.files.json_files import read_model
from kubedrill.kube.api import EPISODE
from kubedrill.kube.forwarding import LOOPBACK
from kubedrill.model.conditions.spec import Conditions
from kubedrill.model.episode import WEEK_S, EpisodeSpec, Namespaces, Phase
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result
from kubedrill.runner.live.approvals import Approver, approving
from kubedrill.runner.live.client import LiveEpisode, Testbed
from kubedrill.runner.live.session import LiveJob
from kubedrill.sandbox.agent_script import AgentScript
from kubedrill.sandbox.workbench import Workbench
from kubedrill.scoring.answer import parse_answer, read_answer
from kubedrill.sessions.callers import Caller, lock_of, next_folder, save_error
from kubedrill.sessions.incident_state import IncidentState, collect, saved_states
from kubedrill.waiting import Progress, wait_until

_LOCK_S = 1800
_UNFINISHED = "the incident has no grade: it is still open, waits for `kubedrill submit`, or lost its cluster"


@dataclass(frozen=True)
class IncidentAccess:
    """What `open` gives the user to work on an incident with."""

    folder: Path
    """The agent's working directory. Neither its name nor its files give the task away, and nothing is beside it."""
    endpoints: dict[str, str]
    """The variables that lead to the telemetry, the shop and any AWS account."""
    unset: list[str]
    """The user's own variables, which could lead a call to another AWS account."""
    workbench: list[str]
    """The command for a shell in the sandbox."""


def open_incident(
    task: Task, out: Path, name: str, time_limit_s: int, conditions: Conditions, progress: Progress
) -> IncidentAccess:
    task.require_playable(conditions)
    agent = Caller(name)
    with next_folder(out.resolve() / task.name) as record:
        job = LiveJob(task.name, task, agent, record, time_limit_s=time_limit_s, conditions=conditions)
        testbed = Testbed.up_for([task], progress)
        # With no agent in its spec, the operator keeps the time and makes the handover.
        episode = testbed.start(task, EpisodeSpec(scenario=task.name, time_limit_s=time_limit_s, conditions=conditions))
        with ExitStack() as on_failure:
            on_failure.callback(episode.delete)
            status = episode.follow(progress, until=Phase.OPEN)
            if status.phase is not Phase.OPEN or not status.namespaces:
                raise KubedrillError(f"the incident could not be opened: {status.message or status.phase}")
            # The agent does not work in --out, where a search one level up would find earlier episodes' keys and fixes.
            parent = Path(tempfile.mkdtemp(prefix="on-call-")).resolve()
            on_failure.callback(shutil.rmtree, parent, ignore_errors=True)
            incident = _make_working_directory(parent, episode, job, status.namespaces)
            save_error(job, conditions.mode, "agent", _UNFINISHED)
            on_failure.pop_all()
    return incident


def _make_working_directory(parent: Path, episode: LiveEpisode, job: LiveJob, names: Namespaces) -> IncidentAccess:
    cluster = episode.testbed.cluster
    access = GatewayAccess(cluster.kubectl, names)
    folder = parent / names.shop.replace("shop", "incident")
    folder.mkdir(mode=0o700)
    write_whole(folder / "task.md", access.workbench.get("task.md", max_bytes=2**20) or "")
    state = IncidentState(
        episode=episode.name,
        namespaces=names,
        folder=folder,
        record=job.folder,
        agent=job.spec.name,
        provenance=job.live_provenance(episode.testbed, cluster.images.model_dump()),
    )
    state.save(cluster.home)
    path = state.path(cluster.home)
    subprocess.Popen(
        [sys.executable, "-P", "-m", "kubedrill.sessions.tunnel", str(path)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    ports = wait_until("the gateway is forwarded", lambda: (IncidentState.load(path) or state).ports, timeout_s=90)
    access.write_env(folder, ports, os.environ)
    shell = cluster.kubectl.within(names.workbench).command("exec", "-it", "workbench", "--", "bash")
    return IncidentAccess(folder, access.endpoints(LOOPBACK, ports), access.to_unset(os.environ), shell)


def submit(folder: Path | None, answer: Path | None, out: Path | None, progress: Progress) -> tuple[Result, Path]:
    """Ends an open incident, and returns its result and where its record is."""
    testbed = _testbed()
    state = _choose(folder, _unsubmitted(testbed))
    path, record = state.path(testbed.cluster.home), state.record
    episode = LiveEpisode(testbed, state.episode)
    if out:
        make_folder(out / record.parent.name)
    make_folder(record.parent)
    try:
        held = lock_of(record).acquire(timeout=_LOCK_S)
    except Timeout:
        raise KubedrillError(f"another command is still fetching the result into {record}") from None
    with held:
        if not (latest := IncidentState.load(path)):
            raise InputError("another command has just submitted that incident")
        if not latest.is_collected and episode.status().phase is Phase.OPEN:
            episode.submit(_read_answer(testbed, state, answer))
        else:
            progress("The incident had already ended, so the answer that it had then stands")
        if not latest.is_collected:
            episode.follow(progress)
            collect(episode, latest)
        path.unlink()
        result = read_model(RecordFolder(record).result, Result)
        if out and out.resolve() != record.parent.parent:
            with next_folder(out / record.parent.name) as record, atomic_dir(record) as whole:
                shutil.copytree(state.record, whole, dirs_exist_ok=True)
            shutil.rmtree(state.record)
    return result, record


def approve(folder: Path | None, approver: Approver, progress: Progress) -> None:
    """Puts an open incident's questions to the approver, until it ends."""
    testbed = _testbed()
    state = _choose(folder, _still_open(testbed))
    episode = LiveEpisode(testbed, state.episode)
    spec = EpisodeSpec.model_validate((testbed.api.get(EPISODE, state.episode) or {}).get("spec"))
    if not spec.conditions.asks_a_person:
        raise InputError("that incident asks nobody; open one with --approval")
    if episode.status().phase is Phase.OPEN:
        progress("Waiting for the agent's questions")
        with approving(GatewayAccess(testbed.cluster.kubectl, state.namespaces), state.folder.name, approver):
            open_s = spec.time_limit_s + spec.conditions.most_waiting_s
            episode.follow(lambda _: None, until=Phase.VERIFYING, open_s=open_s)
    progress("The incident has ended")


def only_folder() -> Path:
    """Returns the working directory of the one incident that is open."""
    return _choose(None, _still_open(_testbed())).folder


def end_if_open(folder: Path, answer: str) -> None:
    """Ends the incident that `open` left in this folder, if it did. `submit` then only waits for the result."""
    for state in saved_states(Home.current().path):
        if state.folder == folder and not state.is_collected:
            LiveEpisode(_testbed(), state.episode).submit(answer)


def _testbed() -> Testbed:
    cluster = clusters.running()
    if cluster is None:
        raise InputError("no incident is open, since the cluster is down; start one with `kubedrill open SCENARIO`")
    return Testbed.on(cluster)


def _unsubmitted(testbed: Testbed) -> list[IncidentState]:
    """Returns the incidents that nobody has submitted, and forgets those that are gone or ended over a week ago."""
    episodes = {episode["metadata"]["name"] for episode in testbed.api.list(EPISODE)}
    found = []
    # The states are read after the Episodes, since each is marked as collected before its Episode is deleted.
    for state in saved_states(testbed.cluster.home):
        path = state.path(testbed.cluster.home)
        if state.episode in episodes or (state.is_collected and time.time() < path.stat().st_mtime + WEEK_S):
            found.append(state)
        elif not testbed.api.get(EPISODE, state.episode):
            path.unlink(missing_ok=True)
    return found


def _still_open(testbed: Testbed) -> list[IncidentState]:
    return [state for state in _unsubmitted(testbed) if not state.is_collected]


def _choose(folder: Path | None, found: list[IncidentState]) -> IncidentState:
    here = [state for state in found if state.folder == (folder or Path()).resolve()]
    if here or (folder is None and len(found) == 1):
        return (here or found)[0]
    if not found:
        raise InputError("no incident is open; start one with `kubedrill open SCENARIO`")
    listed = (f"{state.folder}{' (it has ended)' if state.is_collected else ''}" for state in found)
    raise InputError("\n  ".join(["give the folder of one of these incidents:", *listed]))


def _read_answer(testbed: Testbed, state: IncidentState, given: Path | None) -> str:
    """Returns the answer's text. An unreadable one is refused here, while it can still be corrected."""
    path = given or state.folder / "agent_output.json"
    try:
        text: str | None = read_answer(path)
    except OSError as error:
        workbench = Workbench.pod(testbed.cluster.kubectl.within(state.namespaces.workbench))
        text = None if given else AgentScript(workbench).answer()
        if text is None:
            raise InputError(f"cannot read {path}: {error.strerror}. task.md gives its format") from None
    try:
        parse_answer(text or "")
    except InputError as error:
        raise InputError(f"{path}: {error}. The incident is still open") from None
    return text or ""
