"""Up and down. Each starts from whatever the last one left, however that one ended."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from kubedrill.cluster import engine as engines
from kubedrill.cluster import images, kind, provisioning, state
from kubedrill.cluster.engine import Engine
from kubedrill.cluster.home import Home
from kubedrill.cluster.private_engine import PrivateEngine
from kubedrill.cluster.registry import Registry
from kubedrill.cluster.sandbox import Sandboxes
from kubedrill.cluster.state import State
from kubedrill.errors import InputError, KubedrillError
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.fault import Edit
from kubedrill.model.images import Images
from kubedrill.waiting import DeadlineError, Progress, wait_until

_LOCK_S = 1800
# A busy API server must not be taken for a dead one.
_PATIENCE_S = 90


@dataclass(frozen=True)
class Cluster:
    kubeconfig: Path
    kubectl: Kubectl
    images: Images
    home: Path
    node: str
    """The one that Faults know as ${cluster.node}."""


def up(progress: Progress, *, workers: int = 0) -> Cluster:
    """Return the cluster with current images, making it if need be. Only a new one heeds `workers`."""
    home = Home.current()
    with _locked(home, progress):
        shutil.rmtree(home.scratch, ignore_errors=True)
        home.scratch.mkdir(exist_ok=True)
        engine, known = engines.find(home), state.load(home)
        if engine and known and _revive(engine, home, known, progress):
            known = provisioning.refresh(engine, home, known, progress)
        else:
            known = _replace(engine or engines.start(home, progress), home, progress, workers)
        state.save(home, known)
    return _cluster(home, known)


def add_releases(releases: Sequence[Sequence[Edit]], progress: Progress) -> None:
    """Builds each on the shop's image, and loads it into the nodes as a harmless release is."""
    home = Home.current()
    with _locked(home, progress):
        engine, known = engines.find(home), state.load(home)
        if not (engine and known):
            raise KubedrillError("the cluster went down before the Fault's releases were built")
        recipes = [images.release(known.images, edits) for edits in releases]
        provisioning.add_images(engine, home, known, recipes, progress)
        engine.docker.succeeds("rmi", *(recipe.reference for recipe in recipes))


def sandboxes(progress: Progress) -> Sandboxes:
    """Starts an engine if none runs, and no cluster."""
    home = Home.current()
    with _locked(home, progress):
        home.scratch.mkdir(exist_ok=True)
        engine = engines.find(home) or engines.start(home, progress)
        return Sandboxes(engine.docker, provisioning.build_base(engine, home, progress), home.path)


def running() -> Cluster | None:
    """The cluster as the last `up` left it, if it answers."""
    home = Home.current()
    known = state.load(home)
    return _cluster(home, known) if known and _answers(home) else None


def down(progress: Progress) -> None:
    """Remove the cluster and the private engine. Programs and images stay, as a cache."""
    home = Home.current()
    if not home.path.exists():
        return
    with _locked(home, progress):
        engine = engines.find(home)
        try:
            if engine:
                progress("Removing the cluster")
                _remove(engine, home)
        finally:
            PrivateEngine(home).stop()


def _replace(engine: Engine, home: Home, progress: Progress, workers: int) -> State:
    _remove(engine, home)
    try:
        return provisioning.create(engine, home, progress, workers=workers)
    except KubedrillError:
        # The first error is the one to report.
        with suppress(KubedrillError):
            _remove(engine, home)
        PrivateEngine(home).stop()
        raise


def _remove(engine: Engine, home: Home) -> None:
    state.forget(home)
    kind.delete(engine.docker, home)
    Registry(engine.docker, home).remove()


def _revive(engine: Engine, home: Home, known: State, progress: Progress) -> bool:
    """Whether the cluster works, once the little that can be mended in place has been."""
    containers = {*known.nodes, Registry(engine.docker, home).container}
    if not (home.kubeconfig.exists() and containers <= engine.docker.containers()):
        return False
    provisioning.fetch_clients(home, progress)
    if engine.private:
        engine.private.relay(kind.api_port(home))
    if _answers(home):
        return True
    progress("Waiting for the API server. If it stays silent, the cluster will be replaced")
    try:
        return wait_until("the API server answers", lambda: _answers(home), timeout_s=_PATIENCE_S)
    except DeadlineError:
        return False


def _answers(home: Home) -> bool:
    kubectl = kind.kubectl(home)
    if not (kubectl.program.exists() and home.kubeconfig.exists()):
        return False
    return kubectl.attempt("get", "--raw=/readyz", "--request-timeout=10s").returncode == 0


def _cluster(home: Home, known: State) -> Cluster:
    return Cluster(home.kubeconfig, kind.kubectl(home), known.images, home.path, known.nodes[0])


@contextmanager
def _locked(home: Home, progress: Progress) -> Iterator[None]:
    lock = FileLock(home.path / "lock")
    try:
        home.path.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=2)
        except Timeout:
            progress("Waiting for another kubedrill command to finish with the cluster")
            lock.acquire(timeout=_LOCK_S)
    except Timeout:
        raise KubedrillError(f"another command has held {lock.lock_file} for too long; end it") from None
    except OSError as error:
        raise InputError(
            f"cannot keep state in {home.path}: {error.strerror}. Set KUBEDRILL_HOME to a writable directory."
        ) from None
    try:
        yield
    finally:
        lock.release()
