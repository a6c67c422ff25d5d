"""Sandboxes need a container engine and the base image, and no cluster. This module provides the two."""

from concurrent.futures import ThreadPoolExecutor

from kubedrill import versions
from kubedrill.engine import selection
from kubedrill.engine.home import Home
from kubedrill.engine.lock import locked
from kubedrill.images import bases, definitions
from kubedrill.images.builder import THREADS, Builder
from kubedrill.sandbox.container import Sandboxes
from kubedrill.waiting import Progress


def prepare_sandboxes(progress: Progress) -> Sandboxes:
    """Starts an engine if none is running, and builds the image for offline workbenches and relay containers."""
    home = Home.current()
    with locked(home, progress):
        home.scratch.mkdir(exist_ok=True)
        engine = selection.find(home) or selection.start(home, progress)
        # The base image is the live workbench's without kubectl, which would have to come from the large node image.
        recipe = definitions.base_of(bases.choose(engine, progress, [versions.DEBIAN_IMAGE]))
        with ThreadPoolExecutor(THREADS) as threads:
            image = Builder(engine.docker, home, threads, progress).build(recipe)
        return Sandboxes(engine.docker, image, home.path)
