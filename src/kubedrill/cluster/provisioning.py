"""The long steps of `up`: making a cluster from nothing, and bringing a running one's images up to date."""

import hashlib
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from kubedrill.cluster import bases, conda, images, kind, versions
from kubedrill.cluster.builder import Builder
from kubedrill.cluster.engine import Engine
from kubedrill.cluster.home import Home
from kubedrill.cluster.recipe import Recipe, reference_of
from kubedrill.cluster.registry import Registry
from kubedrill.cluster.state import State
from kubedrill.waiting import Progress

# More than there are steps: they wait for one another in their threads, so none may be left queueing.
_THREADS = 64


def create(engine: Engine, home: Home, progress: Progress, *, workers: int) -> State:
    chosen = bases.choose(engine, progress)
    architecture = engine.docker.architecture()
    recipes = images.recipes(chosen, architecture)
    registry = Registry(engine.docker, home)

    def start_nodes() -> list[str]:
        fetch_clients(home, progress)
        image = builder.build(chosen.node)
        progress("Starting Kubernetes with kind")
        kind.create(engine.docker, home, image=image, workers=workers, registry=registry.container)
        if engine.private:
            engine.private.relay(kind.api_port(home))
        kind.confine_dns(home)
        return kind.nodes(engine.docker, home)

    with ThreadPoolExecutor(_THREADS) as threads:
        builder = Builder(engine.docker, home, threads, progress)
        started = threads.submit(start_nodes)
        built = [(recipe, threads.submit(builder.build, recipe)) for recipe in recipes.published.values()]
        registry.create(builder.build(recipes.registry))
        _push(built, registry, progress)
        nodes = started.result()
    registry.serve(nodes)
    _preload(list(recipes.published.values()), registry, nodes, progress)
    progress("Waiting for the nodes and DNS")
    kind.await_readiness(home)
    return State(
        stand_ins=chosen != bases.PUBLIC,
        architecture=architecture,
        node_image=reference_of(chosen.node),
        nodes=nodes,
        definition=_definition(chosen),
        images=recipes.images(),
    )


def refresh(engine: Engine, home: Home, state: State, progress: Progress) -> State:
    chosen = bases.stand_ins() if state.stand_ins else bases.PUBLIC
    if _definition(chosen) != state.definition:
        # Episodes may be running on it, so replacing it is the user's decision.
        progress("The cluster was made with older settings. To renew it: kubedrill down, then kubedrill up")
    recipes = images.recipes(replace(chosen, node=state.node_image), state.architecture)
    current = state.images.model_dump().values()
    changed = [recipe for recipe in recipes.published.values() if images.name_on_nodes(recipe) not in current]
    if changed:
        registry = Registry(engine.docker, home)
        with ThreadPoolExecutor(_THREADS) as threads:
            builder = Builder(engine.docker, home, threads, progress)
            _push([(recipe, threads.submit(builder.build, recipe)) for recipe in changed], registry, progress)
        _preload(changed, registry, state.nodes, progress)
    return state.model_copy(update={"images": recipes.images()})


def fetch_clients(home: Home, progress: Progress) -> None:
    if not conda.is_fetched(home, versions.CLIENTS):
        progress(f"Fetching kind {versions.KIND} and kubectl {versions.KUBERNETES} from conda-forge")
        conda.fetch(home, versions.CLIENTS)


def _push(builds: list[tuple[Recipe, Future[str]]], registry: Registry, progress: Progress) -> None:
    # One at a time, so that a layer which several share is compressed and sent only once.
    for recipe, build in builds:
        build.result()
        progress(f"Pushing the image {recipe.repository}")
        registry.push(recipe)


def _preload(recipes: list[Recipe], registry: Registry, nodes: list[str], progress: Progress) -> None:
    progress("Loading the images into the nodes")
    for node in nodes:
        for recipe in recipes:
            registry.preload(node, images.name_on_nodes(recipe))


def _definition(chosen: bases.Bases) -> str:
    settings = [path.read_text() for path in (kind.CONFIG, kind.COREFILE, kind.COREDNS_PATCH)]
    return hashlib.sha256(repr([reference_of(chosen.node), *settings]).encode()).hexdigest()[:7]
