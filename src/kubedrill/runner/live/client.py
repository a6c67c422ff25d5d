"""Creates, follows, downloads and deletes Episodes from the host, through the API server."""

import tempfile
import threading
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from kubedrill import cluster as clusters
from kubedrill.catalogue.apps import LoadedApp
from kubedrill.catalogue.lookup import Task
from kubedrill.cluster import Cluster, install
from kubedrill.cluster.operator_health import DEPLOYMENT
from kubedrill.errors import InputError, InterruptedRunError, KubedrillError
from kubedrill.files.atomic import atomic_dir
from kubedrill.files.json_files import read_model
from kubedrill.kube import releases
from kubedrill.kube.api import EPISODE, OUR_NAMESPACE, SCENARIO, Api, ApiError
from kubedrill.kube.kubectl import KubectlError
from kubedrill.model.episode import WEEK_S, EndingSpec, EpisodeSpec, EpisodeStatus, Phase
from kubedrill.model.objects import SHOP_KINDS, is_rolled_out
from kubedrill.model.resources import Fault
from kubedrill.planning.filling.releases import releases_of
from kubedrill.planning.planner import Site
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Result
from kubedrill.waiting import Progress, wait_until, wait_while

# Every phase has shorter deadlines of its own, so only an operator that is not running takes this long.
_PHASE_S = 1200
_PLANNING_S = 120
_RESTART_S = 180
_QUEUE_S = 24 * 3600
# A shop that is held or kept takes about a core, so it is deleted soon after its command has died.
_LEASE_S = 300
_RENEW_EVERY_S = 60
_JOB_LABEL = "kubedrill.dev/play"


@dataclass(frozen=True)
class Testbed:
    """A cluster in which the operator is installed, with a client for its API server."""

    cluster: Cluster
    api: Api

    @classmethod
    def up(cls, progress: Progress, faults: Sequence[Fault] = (), app: LoadedApp | None = None) -> Self:
        """Brings up the cluster, installs the operator, and publishes the images that these Faults and App need."""
        cluster = clusters.up(progress)
        for fault in faults:
            if fault.spec.scope == "cluster" and not cluster.allows_cluster_scope:
                raise InputError(
                    f"the Fault {fault.name} changes things that all of {cluster.context} shares. Leave it out, or "
                    "give --allow-cluster-scope to `kubedrill up --context`"
                )
        install.install(cluster, progress)
        testbed = cls.on(cluster)
        testbed._add_releases(faults, progress)
        if app:
            known = releases.mirrored(testbed.api, app.name)
            releases.set_mirrored(
                testbed.api, app.name, clusters.mirror(app.resource, app.file.parent, known, progress)
            )
        return testbed

    @classmethod
    def up_for(cls, tasks: Sequence[Task], progress: Progress) -> Self:
        """The tasks of one command are all on the same application."""
        return cls.up(progress, [fault for task in tasks for fault in task.faults], tasks[0].app if tasks else None)

    @classmethod
    def on(cls, cluster: Cluster) -> Self:
        return cls(cluster, Api.from_kubeconfig(cluster.kubeconfig))

    @property
    def site(self) -> Site:
        return Site(self.cluster.images, self.cluster.node)

    def _add_releases(self, faults: Iterable[Fault], progress: Progress) -> None:
        built, images = releases.built(self.api), self.cluster.images
        wanted = {images.release_tag(edits): edits for fault in faults for edits in releases_of(fault.spec).values()}
        if missing := {tag: edits for tag, edits in wanted.items() if tag not in built}:
            clusters.add_releases(list(missing.values()), progress)
            releases.add(self.api, missing)

    def await_api(self, sleep: Callable[[float], None]) -> None:
        """Waits until the API server answers, so that no retry is wasted while the cluster restarts."""

        def refusal() -> str | None:
            try:
                self.api.list(EPISODE)
            except ApiError as error:
                return str(error)
            return None

        wait_while(refusal, "the cluster answers", timeout_s=_RESTART_S, sleep=sleep)

    def keyed_episodes(self) -> list[tuple[str, "LiveEpisode"]]:
        """Returns each Episode that was started with a job's key, together with that key."""
        found = [episode["metadata"] for episode in self.api.list(EPISODE)]
        return [
            (metadata["labels"][_JOB_LABEL], LiveEpisode(self, metadata["name"]))
            for metadata in found
            if _JOB_LABEL in metadata.get("labels", {}) and "deletionTimestamp" not in metadata
        ]

    def start(
        self, task: Task, spec: EpisodeSpec, key: str | None = None, sleep: Callable[[float], None] = time.sleep
    ) -> "LiveEpisode":
        """Applies the task and an Episode, and waits until the operator has planned it. `key` is for resuming it."""
        is_leased = spec.hold or spec.keep
        lease = {"expiresAfterS": _LEASE_S} if is_leased else {}
        with self._planning_lock(sleep):
            faults = [fault.as_json() | {"spec": fault.spec.as_applied()} for fault in task.faults]
            resources = [*([task.app.resource.as_json()] if task.app else []), *faults, task.scenario.as_json()]
            self.cluster.kubectl.apply(resources, "--server-side", "--force-conflicts")
            episode = {
                "apiVersion": EPISODE.api_version,
                "kind": EPISODE.name,
                "metadata": {"generateName": f"{task.name[:40]}-", "labels": {_JOB_LABEL: key} if key else {}},
                "spec": spec.as_json() | {"allowClusterScope": task.has_cluster_scope} | lease,
            }
            live = LiveEpisode(self, self.api.create(EPISODE, episode)["metadata"]["name"])
            try:
                wait_until(
                    f"the operator takes up the Episode (see its log, in the namespace {OUR_NAMESPACE})",
                    lambda: (status := live.status()).namespaces or status.phase.is_final,
                    timeout_s=_PLANNING_S,
                    sleep=sleep,
                )
            except BaseException:
                live.delete()
                raise
            finally:
                # A thousand tasks would otherwise leave a thousand Scenarios.
                self.api.delete(SCENARIO, task.name)
        if is_leased:
            threading.Thread(target=live.renew_until_gone, daemon=True).start()
        return live

    @contextmanager
    def _planning_lock(self, sleep: Callable[[float], None]) -> Iterator[None]:
        """Keeps other commands from applying resources of the same names before the operator has planned."""
        lock = FileLock(self.cluster.home / "episodes.lock")

        def acquired() -> AbstractContextManager[object] | None:
            with suppress(Timeout):
                return lock.acquire(blocking=False)
            return None

        with wait_until(
            f"no other command holds {lock.lock_file}", acquired, timeout_s=_PHASE_S, interval_s=0.1, sleep=sleep
        ):
            sleep(0)
            yield

    def has_operator(self) -> bool:
        found = self.api.get(SHOP_KINDS["Deployment"], "operator", OUR_NAMESPACE)
        return found is not None and is_rolled_out(found)


@dataclass(frozen=True)
class LiveEpisode:
    testbed: Testbed
    name: str

    def status(self) -> EpisodeStatus:
        episode = self.testbed.api.get(EPISODE, self.name)
        if episode is None or "deletionTimestamp" in episode["metadata"]:
            raise KubedrillError(f"the Episode {self.name} was deleted")
        return EpisodeStatus.model_validate(episode.get("status", {}))

    def follow(
        self,
        progress: Progress,
        *,
        until: Phase = Phase.GRADED,
        or_prepared: bool = False,
        open_s: float = 0,
        stop: threading.Event | None = None,
    ) -> EpisodeStatus:
        """Reports progress until the Episode reaches `until` or a later phase. `open_s` is the agent's time limit."""
        stop, phases = stop or threading.Event(), list(Phase)
        said, deadline, queue_ends = None, 0.0, time.monotonic() + _QUEUE_S
        while phases.index((status := self.status()).phase) < phases.index(until):
            if or_prepared and status.prepared:
                break
            if (status.phase, status.message) != said:
                said = status.phase, status.message
                deadline = time.monotonic() + _PHASE_S + (open_s if status.phase is Phase.OPEN else 0)
                # The session that holds a prepared Episode reports that itself.
                if status.message and not (status.prepared and status.phase is Phase.PROVISIONING):
                    progress(f"{status.phase}: {status.message}")
            if time.monotonic() > deadline:
                if not (status.phase is Phase.PENDING and deadline < queue_ends and self.testbed.has_operator()):
                    raise KubedrillError(
                        f"the Episode {self.name} is stuck in {status.phase}; is the operator running?"
                    )
                deadline += _PHASE_S
            if stop.wait(2 if status.phase is Phase.PENDING else 1):
                raise InterruptedRunError
        return status

    def is_held(self) -> bool:
        return bool((self.testbed.api.get(EPISODE, self.name) or {}).get("spec", {}).get("hold"))

    def release(self) -> None:
        """Lets a held Episode go on, and ends its lease, so that it outlives this command."""
        self.testbed.api.merge(EPISODE, self.name, {"spec": {"hold": False, "expiresAfterS": WEEK_S}})

    def renew_until_gone(self) -> None:
        """Renews the lease of a held or kept Episode, which the operator deletes soon after the renewals stop."""
        while True:
            time.sleep(_RENEW_EVERY_S)
            renewal = {"metadata": {"annotations": {"kubedrill.dev/renewed-at": str(round(time.time()))}}}
            with suppress(ApiError):
                if self.testbed.api.merge(EPISODE, self.name, renewal) is None:
                    return

    def submit(self, answer: str) -> None:
        self.testbed.api.merge(EPISODE, self.name, {"spec": {"submission": answer}})

    def end(self, ending: EndingSpec) -> None:
        """Ends the Open phase of an agent that the host has run, and gives the operator all that it needs to grade."""
        self.testbed.api.merge(EPISODE, self.name, {"spec": {"ending": ending.as_json()}})

    def read_from_record(self, names: Sequence[str]) -> str:
        """Returns the joined text of those of these files that the unfinished record has."""
        kubectl = self.testbed.cluster.kubectl.within(OUR_NAMESPACE)
        script = 'cd "$0" && for name; do [ ! -e "$name" ] || cat "$name" || exit; done'
        command = ("sh", "-c", script, str(self.status().folder), *names)

        def reading() -> list[str]:
            # The operator may be restarting. The text is put in a list, because an empty one is an answer too.
            with suppress(KubectlError):
                return [kubectl.read_in(DEPLOYMENT, *command)]
            return []

        condition = f"the operator sends the record of the Episode {self.name}"
        return wait_until(condition, reading, timeout_s=_RESTART_S, interval_s=3)[0]

    def collect(self, folder: Path) -> Result:
        with atomic_dir(folder) as whole:
            self.download(whole)
        return read_model(RecordFolder(folder).result, Result)

    def download(self, folder: Path) -> None:
        """Downloads the record of an Episode that has ended.

        It passes through a file in the home, so that a full disk at `folder` is not taken for a broken connection.
        """
        kubectl = self.testbed.cluster.kubectl.within(OUR_NAMESPACE)

        def failure() -> str | None:
            """Tries once, and returns any error. A restarting operator refuses the command or cuts its output short."""
            command = ("exec", DEPLOYMENT, "--", "cat", self.status().record or "")
            try:
                with tempfile.TemporaryFile(dir=self.testbed.cluster.home) as archive:
                    kubectl.save(archive, *command, timeout_s=600)
                    zipfile.ZipFile(archive).extractall(folder)
            except (zipfile.BadZipFile, KubectlError) as error:
                return str(error)
            return None

        wait_while(failure, f"the record of the Episode {self.name} arrives", timeout_s=_RESTART_S, interval_s=3)

    def delete(self) -> None:
        self.testbed.api.delete(EPISODE, self.name)
