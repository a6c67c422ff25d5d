"""Brings the cluster up and down. Each operation copes with whatever the last one left, however that one ended."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from kubedrill.apps.custom.confining import images_of
from kubedrill.apps.custom.resolving import objects_of
from kubedrill.cluster import bring_up, capacity, clients, external, install, kind, state
from kubedrill.cluster.external import ExternalCluster, ExternalClusterRequest
from kubedrill.cluster.state import Cluster, ClusterState
from kubedrill.engine import selection
from kubedrill.engine.engine import Engine
from kubedrill.engine.home import Home
from kubedrill.engine.lock import locked
from kubedrill.engine.private import PrivateEngine
from kubedrill.engine.selection import UnresponsiveEngineError
from kubedrill.errors import InputError, KubedrillError
from kubedrill.images import definitions, mirroring
from kubedrill.images.registry import Registry
from kubedrill.model.faults.spec import Edit
from kubedrill.model.resources import AppResource
from kubedrill.waiting import DeadlineError, Progress, wait_until

_API_SERVER_WAIT_S = 180
_NOTHING_CHANGED = (
    "Nothing was changed. `kubedrill down` removes the cluster, with its episodes and their unfetched results"
)


def up(progress: Progress, *, workers: int = 0) -> Cluster:
    """Returns the cluster with current images, and creates it if necessary. `workers` applies only to a new one."""
    home = Home.current()
    with locked(home, progress):
        shutil.rmtree(home.scratch, ignore_errors=True)
        home.scratch.mkdir(exist_ok=True)
        if joined := external.load(home):
            joined = external.refresh(home, joined, progress)
            external.save(home, joined)
            return joined.cluster(home)
        engine, saved = selection.find(home), state.load(home)
        if engine and saved and not _is_gone(engine, home):
            _resume(engine, home, saved, progress)
            saved = bring_up.refresh(engine, home, saved, progress)
        else:
            saved = _replace(engine or selection.start(home, progress), home, progress, workers)
        state.save(home, saved)
    return _kind_cluster(home, saved)


def join(request: ExternalClusterRequest, progress: Progress, approve: Callable[[Cluster], None]) -> None:
    """Makes an external cluster the one that all commands use. `approve` can refuse the cluster by raising."""
    home = Home.current()
    with locked(home, progress):
        previous = external.load(home)
        if state.exists(home) or (previous and previous.invitation.context != request.context):
            raise InputError(
                f"{home.path} already has a cluster. Run `kubedrill down` first, or set another KUBEDRILL_HOME"
            )
        home.scratch.mkdir(exist_ok=True)
        try:
            joined = external.prepare(home, request, previous, progress)
            approve(joined.cluster(home))
        except BaseException:
            if not previous:
                external.forget(home)
            raise
        external.save(home, joined)


def add_releases(releases: Sequence[Sequence[Edit]], progress: Progress) -> None:
    """Builds an image of the shop for each release, and publishes it in the same way as the shop's own images."""
    home = Home.current()
    with locked(home, progress):
        if joined := external.load(home):
            external.publish(home, joined, [definitions.release(joined.images, edits) for edits in releases], progress)
            return
        engine, saved = selection.find(home), state.load(home)
        if not (engine and saved):
            raise KubedrillError("the cluster went down before the Fault's releases were built")
        recipes = [definitions.release(saved.images, edits) for edits in releases]
        bring_up.add_images(engine, home, saved, recipes, progress)
        engine.docker.succeeds("rmi", *(recipe.reference for recipe in recipes))


def mirror(app: AppResource, folder: Path, known: Mapping[str, str], progress: Progress) -> dict[str, str]:
    """Publishes those of an App's images that differ from the `known` ones, and returns the cluster's name for each."""
    home = Home.current()
    with locked(home, progress):
        joined, engine, saved = external.load(home), selection.find(home), state.load(home)
        if not (engine and (cluster := joined or saved)):
            raise KubedrillError("the cluster or its engine went down before the App's images were mirrored")
        recipes = {
            image: mirroring.recipe_for(image, app, folder, engine, progress, stand_ins=cluster.stand_ins)
            for image in images_of(objects_of(app.spec))
        }
        names = {image: definitions.name_on_nodes(one, cluster.images.registry) for image, one in recipes.items()}
        new = [recipe for image, recipe in recipes.items() if known.get(image) != names[image]]
        if new := new + [mirroring.with_next_tag(recipe) for recipe in new]:
            if joined:
                external.publish(home, joined, new, progress)
            elif saved:
                bring_up.add_images(engine, home, saved, new, progress)
        return names


def running() -> Cluster | None:
    """Returns the cluster as the last `up` left it, or None if there is none or its API server does not answer."""
    home = Home.current()
    joined, saved = external.load(home), state.load(home)
    cluster = joined.cluster(home) if joined else _kind_cluster(home, saved) if saved else None
    return cluster if cluster and _answers(home) else None


def down(progress: Progress) -> None:
    """Deletes the kind cluster or uninstalls kubedrill from an external one, and stops the private engine.

    Cached programs and images are kept.
    """
    home = Home.current()
    if not home.path.exists():
        return
    with locked(home, progress):
        try:
            if joined := external.load(home):
                _leave_external(home, joined, progress)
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
    except UnresponsiveEngineError:
        # The private engine is stopped with signals, so it does not have to answer.
        if PrivateEngine(home).was_left_running():
            return None
        raise


def _leave_external(home: Home, joined: ExternalCluster, progress: Progress) -> None:
    external.connect(home, joined.invitation, joined.cluster_uid, progress)
    if install.episodes_of_another_home(kind.kubectl(home), home.path):
        progress(f"Leaving {joined.invitation.context} as it is, since another machine or home has Episodes in it")
    else:
        progress(f"Removing what kubedrill installed in {joined.invitation.context}")
        install.uninstall(kind.kubectl(home), progress)
    external.forget(home)
    capacity.forget(home.path)


def _replace(engine: Engine, home: Home, progress: Progress, workers: int) -> ClusterState:
    _remove(engine, home)
    if not engine.private:
        # This clears the files of a dead private engine. Otherwise the new cluster would later be assumed to have died
        # with it.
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


def _resume(engine: Engine, home: Home, saved: ClusterState, progress: Progress) -> None:
    """Starts the containers that have stopped, and waits for the API server."""
    containers = {*saved.nodes, Registry(engine.docker, home).container}
    lost = sorted(containers - engine.docker.containers(stopped_too=True))
    if not home.kubeconfig.exists():
        lost.append(str(home.kubeconfig))
    if lost:
        raise KubedrillError(f"the cluster has lost {', '.join(lost)}. {_NOTHING_CHANGED}")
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
        raise KubedrillError(f"{error}. Try again when the machine is less busy. {_NOTHING_CHANGED}") from None


def _answers(home: Home) -> bool:
    kubectl = kind.kubectl(home)
    if not (kubectl.program.exists() and home.kubeconfig.exists()):
        return False
    # A server that is down refuses at once, so the long timeout matters only for a busy one.
    return kubectl.attempt("get", "--raw=/readyz", "--request-timeout=45s").returncode == 0


def _kind_cluster(home: Home, saved: ClusterState) -> Cluster:
    kubectl, limit = kind.kubectl(home), saved.inotify_instances
    return Cluster(home.kubeconfig, kubectl, saved.images, home.path, saved.nodes[0], inotify_instances=limit)
