"""Runs the long steps of `kubedrill up`: creating a kind cluster, and updating the images of a running one."""

import hashlib
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace

from kubedrill.cluster import clients, kind, nodes
from kubedrill.cluster.state import ClusterState
from kubedrill.engine.engine import Engine
from kubedrill.engine.home import Home
from kubedrill.images import bases, definitions
from kubedrill.images.builder import THREADS, Builder
from kubedrill.images.recipe import Recipe, reference_of
from kubedrill.images.registry import Registry
from kubedrill.waiting import Progress


def create(engine: Engine, home: Home, progress: Progress, *, workers: int) -> ClusterState:
    """Creates the nodes and the registry while the images build, and returns once the cluster is ready."""
    chosen = bases.choose(engine, progress)
    architecture = engine.docker.architecture()
    recipes = definitions.recipes(chosen, architecture)
    registry = Registry(engine.docker, home)

    def start_nodes() -> list[str]:
        clients.fetch(home, progress)
        image = builder.build(chosen.node)
        progress("Starting Kubernetes with kind")
        kind.create(engine.docker, home, image=image, workers=workers, registry=registry.container)
        if engine.private:
            engine.private.relay(kind.api_port(home))
        kind.adjust_system_pods(home)
        return kind.nodes(engine.docker, home)

    with ThreadPoolExecutor(THREADS) as threads:
        builder = Builder(engine.docker, home, threads, progress)
        started = threads.submit(start_nodes)
        for recipe in recipes.published.values():
            builder.begin(recipe)
        registry.create(builder.build(recipes.registry))
        names = started.result()
        # This must precede any push: when a container joins kind's network, Docker resets the connections to its
        # published port.
        registry.serve(names)
        _publish(list(recipes.published.values()), builder, registry, names, progress)
    progress("Waiting for the nodes and DNS")
    nodes.confine_pods(engine.docker, names)
    for node in names:
        nodes.prioritise_pods(engine.docker, node)
    kind.await_readiness(home)
    return ClusterState(
        stand_ins=chosen != bases.PUBLIC,
        architecture=architecture,
        node_image=reference_of(chosen.node),
        nodes=names,
        definition=_settings_digest(chosen),
        images=recipes.images(),
        inotify_instances=nodes.inotify_instances(engine.docker, names[0]),
    )


def refresh(engine: Engine, home: Home, state: ClusterState, progress: Progress) -> ClusterState:
    """Publishes the images that have changed since `state` was saved, and returns the new state."""
    chosen = bases.stand_ins() if state.stand_ins else bases.PUBLIC
    if _settings_digest(chosen) != state.definition:
        # Episodes may be running on it, so replacing it is the user's decision.
        progress("The cluster was made with older settings. To renew it: kubedrill down, then kubedrill up")
    nodes.confine_pods(engine.docker, state.nodes)
    recipes = definitions.recipes(replace(chosen, node=state.node_image), state.architecture)
    before = state.images.model_dump()
    changed = {
        before[role]: recipe
        for role, recipe in recipes.published.items()
        if definitions.name_on_nodes(recipe) != before[role]
    }
    if changed:
        add_images(engine, home, state, list(changed.values()), progress)
        # The registry keeps the old images for pods that still run them. In the engine they would only pile up.
        engine.docker.succeeds("rmi", *map(definitions.name_in_engine, changed))
    limit = nodes.inotify_instances(engine.docker, state.nodes[0])
    return state.model_copy(update={"images": recipes.images(), "inotify_instances": limit})


def add_images(engine: Engine, home: Home, state: ClusterState, recipes: list[Recipe], progress: Progress) -> None:
    with ThreadPoolExecutor(THREADS) as threads:
        builder = Builder(engine.docker, home, threads, progress)
        _publish(recipes, builder, Registry(engine.docker, home), state.nodes, progress)


def _publish(recipes: list[Recipe], builder: Builder, registry: Registry, names: list[str], progress: Progress) -> None:
    """Builds the images, pushes them to the registry, and loads them into the named nodes."""

    def push(recipe: Recipe) -> None:
        builder.build(recipe)
        progress(f"Pushing the image {recipe.repository}:{recipe.tag}")
        registry.push(recipe)

    # The first image is pushed alone, so that the layers that it shares with the rest are compressed only once.
    push(recipes[0])
    with ThreadPoolExecutor(len(recipes)) as threads:
        pushes = {threads.submit(push, recipe): recipe for recipe in recipes[1:]}
        _preload(recipes[0], registry, names, progress)
        for pushed in as_completed(pushes):
            pushed.result()
            _preload(pushes[pushed], registry, names, progress)


def _preload(recipe: Recipe, registry: Registry, names: list[str], progress: Progress) -> None:
    progress(f"Loading the image {recipe.repository}:{recipe.tag} into the nodes")
    for node in names:
        registry.preload(node, definitions.name_on_nodes(recipe))


def _settings_digest(chosen: bases.Bases) -> str:
    patches = [kind.COREDNS_PATCH, kind.PROXY_PATCH, kind.KINDNET_PATCH, *sorted(kind.CONTROL_PLANE.iterdir())]
    files = [kind.CONFIG, kind.COREFILE, *patches]
    settings = [path.read_text() for path in files]
    return hashlib.sha256(repr([reference_of(chosen.node), *settings]).encode()).hexdigest()[:7]
