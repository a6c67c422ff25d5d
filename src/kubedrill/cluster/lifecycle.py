"""Up and down. Each starts from whatever the last one left, however that one ended."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress

from kubedrill.cluster import bring_up, capacity, clients, external, install, kind, state
from kubedrill.cluster.external import ExternalCluster, ExternalClusterRequest
from kubedrill.cluster.state import Cluster, ClusterState
from kubedrill.engine import selection
from kubedrill.engine.engine import Engine
from kubedrill.engine.home import Home
from kubedrill.engine.lock import locked
from kubedrill.engine.private import PrivateEngine
from kubedrill.engine.selection import SilentEngineError
from kubedrill.errors import InputError, KubedrillError
from kubedrill.images import definitions
from kubedrill.images.registry import Registry
from kubedrill.model.faults.spec import Edit
from kubedrill.waiting import DeadlineError, Progress, wait_until

_API_SERVER_WAIT_S = 180
_LEFT = "Nothing was changed. `kubedrill down` removes the cluster, with its episodes and their unfetched results"


def up(progress: Progress, *, workers: int = 0) -> Cluster:
    """Return the cluster with current images, making it if need be. Only a new one heeds `workers`."""
    home = Home.current()
    with locked(home, progress):
        shutil.rmtree(home.scratch, ignore_errors=True)
        home.scratch.mkdir(exist_ok=True)
        if guest := external.load(home):
            guest = external.refresh(home, guest, progress)
            external.save(home, guest)
            return guest.cluster(home)
        engine, known = selection.find(home), state.load(home)
        if engine and known and not _is_gone(engine, home):
            _revive(engine, home, known, progress)
            known = bring_up.refresh(engine, home, known, progress)
        else:
            known = _replace(engine or selection.start(home, progress), home, progress, workers)
        state.save(home, known)
    return _cluster(home, known)


def join(invitation: ExternalClusterRequest, progress: Progress, approve: Callable[[Cluster], None]) -> None:
    """Makes a cluster of the user's the one that all commands use. `approve` raises if it may not be."""
    home = Home.current()
    with locked(home, progress):
        earlier = external.load(home)
        if state.exists(home) or (earlier and earlier.invitation.context != invitation.context):
            raise InputError(
                f"{home.path} already has a cluster. Run `kubedrill down` first, or set another KUBEDRILL_HOME"
            )
        home.scratch.mkdir(exist_ok=True)
        try:
            guest = external.prepare(home, invitation, earlier, progress)
            approve(guest.cluster(home))
        except BaseException:
            if not earlier:
                external.forget(home)
            raise
        external.save(home, guest)


def add_releases(releases: Sequence[Sequence[Edit]], progress: Progress) -> None:
    """Builds each on the shop's image, and loads it into the nodes as a harmless release is."""
    home = Home.current()
    with locked(home, progress):
        if guest := external.load(home):
            external.publish(home, guest, [definitions.release(guest.images, edits) for edits in releases], progress)
            return
        engine, known = selection.find(home), state.load(home)
        if not (engine and known):
            raise KubedrillError("the cluster went down before the Fault's releases were built")
        recipes = [definitions.release(known.images, edits) for edits in releases]
        bring_up.add_images(engine, home, known, recipes, progress)
        engine.docker.succeeds("rmi", *(recipe.reference for recipe in recipes))


def running() -> Cluster | None:
    """The cluster as the last `up` left it, if it answers."""
    home = Home.current()
    guest, known = external.load(home), state.load(home)
    cluster = guest.cluster(home) if guest else _cluster(home, known) if known else None
    return cluster if cluster and _answers(home) else None


def down(progress: Progress) -> None:
    """Remove the cluster, or from a user's cluster what is ours, and the private engine. Caches stay."""
    home = Home.current()
    if not home.path.exists():
        return
    with locked(home, progress):
        try:
            if guest := external.load(home):
                _leave(home, guest, progress)
            elif engine := _find_for_removal(home):
                progress("Removing the cluster")
                _remove(engine, home)
            elif state.exists(home):
                progress("No engine answers. If it still has the cluster's containers, start it and run this again")
                state.forget(home)
                capacity.forget(home.path)
        finally:
            PrivateEngine(home).stop()


def _find_for_removal(home: Home) -> Engine | None:
    try:
        return selection.find(home)
    except SilentEngineError:
        # The private engine can be ended without its help.
        if PrivateEngine(home).was_left_running():
            return None
        raise


def _leave(home: Home, guest: ExternalCluster, progress: Progress) -> None:
    external.connect(home, guest.invitation, guest.cluster_uid, progress)
    if install.episodes_of_another_home(kind.kubectl(home), home.path):
        progress(f"Leaving {guest.invitation.context} as it is, since another machine or home has Episodes in it")
    else:
        progress(f"Removing what kubedrill installed in {guest.invitation.context}")
        install.uninstall(kind.kubectl(home), progress)
    external.forget(home)
    capacity.forget(home.path)


def _replace(engine: Engine, home: Home, progress: Progress, workers: int) -> ClusterState:
    _remove(engine, home)
    if not engine.private:
        # Clears the traces of a dead private engine, or the new cluster would later be taken for one that died with it.
        PrivateEngine(home).stop()
    try:
        return bring_up.create(engine, home, progress, workers=workers)
    except KubedrillError:
        # The first error is the one to report.
        with suppress(KubedrillError):
            _remove(engine, home)
        PrivateEngine(home).stop()
        raise


def _remove(engine: Engine, home: Home) -> None:
    state.forget(home)
    capacity.forget(home.path)
    kind.delete(engine.docker, home)
    Registry(engine.docker, home).remove()


def _is_gone(engine: Engine, home: Home) -> bool:
    """Returns whether the nodes have been deleted. Only then is nothing lost by making a new cluster."""
    if kind.nodes(engine.docker, home):
        return False
    if _answers(home):
        raise KubedrillError("the cluster runs on another Docker engine. Set DOCKER_HOST or `docker context` as before")
    return True


def _revive(engine: Engine, home: Home, known: ClusterState, progress: Progress) -> None:
    """Starts the containers that have stopped, and waits for the API server."""
    containers = {*known.nodes, Registry(engine.docker, home).container}
    lost = sorted(containers - engine.docker.containers(stopped_too=True))
    if not home.kubeconfig.exists():
        lost.append(str(home.kubeconfig))
    if lost:
        raise KubedrillError(f"the cluster has lost {', '.join(lost)}. {_LEFT}")
    if stopped := sorted(containers - engine.docker.containers()):
        progress(f"Starting {', '.join(stopped)}")
        engine.docker.run("start", *stopped)
    clients.fetch(home, progress)
    if engine.private:
        engine.private.relay(kind.api_port(home))
    if _answers(home):
        return
    progress("Waiting for the API server")
    try:
        wait_until("the cluster's API server answers", lambda: _answers(home), timeout_s=_API_SERVER_WAIT_S)
    except DeadlineError as error:
        raise KubedrillError(f"{error}. Try again when the machine is less busy. {_LEFT}") from None


def _answers(home: Home) -> bool:
    kubectl = kind.kubectl(home)
    if not (kubectl.program.exists() and home.kubeconfig.exists()):
        return False
    # A server that is down refuses at once, so only a busy one is waited for.
    return kubectl.attempt("get", "--raw=/readyz", "--request-timeout=45s").returncode == 0


def _cluster(home: Home, known: ClusterState) -> Cluster:
    kubectl, limit = kind.kubectl(home), known.inotify_instances
    return Cluster(home.kubeconfig, kubectl, known.images, home.path, known.nodes[0], inotify_instances=limit)
