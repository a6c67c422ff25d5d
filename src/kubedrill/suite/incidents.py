"""An incident left open for a person or an outside agent, from `open` to `submit`."""

import itertools
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from kubedrill import cluster as clusters
from kubedrill.agents.access import Access
from kubedrill.cluster.home import Home
from kubedrill.episode.agent_script import AgentScript
from kubedrill.episode.workbench import Workbench
from kubedrill.errors import InputError, KubedrillError
from kubedrill.kube.api import EPISODE
from kubedrill.kube.forwarding import LOOPBACK
from kubedrill.model.conditions import Conditions
from kubedrill.model.endpoints import urls
from kubedrill.model.episode import EpisodeSpec, Namespaces, Phase
from kubedrill.model.record import write_whole
from kubedrill.model.result import Result
from kubedrill.scoring.answer import parse_answer, read_answer
from kubedrill.suite.approving import Approver, approving
from kubedrill.suite.catalogue import Task
from kubedrill.suite.episodes import LiveEpisode, Testbed
from kubedrill.suite.folders import make_folder
from kubedrill.suite.tunnel import Opening, openings
from kubedrill.waiting import Progress, wait_until


@dataclass(frozen=True)
class Incident:
    folder: Path
    """The agent's working directory. Neither its name nor its files give the task away."""
    urls: dict[str, str]
    workbench: list[str]
    """The command for a shell in the sandbox."""


def open_incident(task: Task, out: Path, time_limit_s: int, conditions: Conditions, progress: Progress) -> Incident:
    if conditions.read_only:
        task.require_a_diagnosis("played with read-only access")
    make_folder(out)
    testbed = Testbed.up(progress, task.faults)
    episode = testbed.start(task, EpisodeSpec(scenario=task.name, time_limit_s=time_limit_s, conditions=conditions))
    try:
        status = episode.follow(progress, until=Phase.OPEN)
        if status.phase is not Phase.OPEN or not status.namespaces:
            raise KubedrillError(f"the incident could not be opened: {status.message or status.phase}")
        return _furnish(episode, task, status.namespaces, out.resolve())
    except BaseException:
        episode.delete()
        raise


def _furnish(episode: LiveEpisode, task: Task, names: Namespaces, out: Path) -> Incident:
    cluster = episode.testbed.cluster
    folder = out / names.shop.replace("shop", "incident")
    opening = Opening(episode=episode.name, scenario=task.name, namespaces=names, folder=folder)
    path = opening.save(cluster.home)
    subprocess.Popen(
        [sys.executable, "-m", "kubedrill.suite.tunnel", str(path), *cluster.kubectl.command()],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    ports = wait_until("the gateway is forwarded", lambda: Opening.load(path).ports, timeout_s=60, interval_s=0.2)

    access = Access(cluster.kubectl, names)
    folder.mkdir(mode=0o700)
    write_whole(folder / "task.md", access.workbench.get("task.md", max_bytes=2**20) or "")
    access.furnish(folder, ports)
    shell = cluster.kubectl.within(names.workbench).command("exec", "-it", "workbench", "--", "bash")
    return Incident(folder, urls(LOOPBACK, ports), shell)


def submit(folder: Path | None, answer: Path | None, out: Path | None, progress: Progress) -> tuple[Result, Path]:
    """Ends an open incident, and returns its result and where its record is."""
    testbed = _testbed()
    path, opening = _choose(testbed, folder)
    episode = LiveEpisode(testbed, opening.episode)
    if episode.status().phase is Phase.OPEN:
        episode.submit(_read_answer(testbed, opening, answer))
    else:
        progress("The incident had already ended, so the answer that it had then stands")
    episode.follow(progress)
    results = (out or opening.folder.parent) / opening.scenario
    record = next(results / str(repeat) for repeat in itertools.count(1) if not (results / str(repeat)).exists())
    result = episode.collect(record)
    episode.delete()
    path.unlink()
    return result, record


def approve(folder: Path | None, approver: Approver, progress: Progress) -> None:
    """Puts an open incident's questions to the approver, until it ends."""
    testbed = _testbed()
    _, opening = _choose(testbed, folder)
    episode = LiveEpisode(testbed, opening.episode)
    spec = EpisodeSpec.model_validate((testbed.api.get(EPISODE, opening.episode) or {}).get("spec"))
    if not spec.conditions.asks_a_person:
        raise InputError("that incident asks nobody; open one with --approval")
    if episode.status().phase is Phase.OPEN:
        progress("Waiting for the agent's questions")
        with approving(Access(testbed.cluster.kubectl, opening.namespaces), opening.folder.name, approver):
            open_s = spec.time_limit_s + spec.conditions.most_waiting_s
            episode.follow(lambda _: None, until=Phase.VERIFYING, open_s=open_s)
    progress("The incident has ended")


def only_folder() -> Path:
    """Of the one incident that is open."""
    return _choose(_testbed(), None)[1].folder


def end_if_open(folder: Path, answer: str) -> None:
    """Ends the incident that `open` left in this folder, if it did. `submit` then only waits for the result."""
    for _, opening in openings(Home.current().path):
        if opening.folder == folder:
            LiveEpisode(_testbed(), opening.episode).submit(answer)


def _testbed() -> Testbed:
    cluster = clusters.running()
    if cluster is None:
        raise InputError("no incident is open, since the cluster is down; start one with `kubedrill open SCENARIO`")
    return Testbed.on(cluster)


def _choose(testbed: Testbed, folder: Path | None) -> tuple[Path, Opening]:
    found = []
    for path, opening in openings(testbed.cluster.home):
        if testbed.api.get(EPISODE, opening.episode):
            found.append((path, opening))
        else:
            path.unlink()
    here = [pair for pair in found if pair[1].folder == (folder or Path()).resolve()]
    if here or (folder is None and len(found) == 1):
        return (here or found)[0]
    if not found:
        raise InputError("no incident is open; start one with `kubedrill open SCENARIO`")
    raise InputError("\n  ".join(["give the folder of one of the open incidents:", *(str(t.folder) for _, t in found)]))


def _read_answer(testbed: Testbed, opening: Opening, given: Path | None) -> str:
    """An answer that cannot be read is refused here, while the incident is open and it can still be corrected."""
    path = given or opening.folder / "agent_output.json"
    try:
        text: str | None = read_answer(path)
    except OSError as error:
        workbench = Workbench.pod(testbed.cluster.kubectl.within(opening.namespaces.workbench))
        text = None if given else AgentScript(workbench).answer()
        if text is None:
            raise InputError(f"cannot read {path}: {error.strerror}. task.md gives its format") from None
    try:
        parse_answer(text or "")
    except InputError as error:
        raise InputError(f"{path}: {error}. The incident is still open") from None
    return text or ""
