"""Builds recipes in an engine. Each is built at most once, and independent ones are built in parallel."""

import tempfile
import threading
from concurrent.futures import Executor, Future
from pathlib import Path

from kubedrill.engine.docker import Docker
from kubedrill.engine.home import Home
from kubedrill.images.recipe import Recipe, reference_of
from kubedrill.waiting import Progress

THREADS = 64
"""The size of a Builder's thread pool. It exceeds the number of builds, so that none is ever queued."""


class Builder:
    def __init__(self, docker: Docker, home: Home, threads: Executor, progress: Progress) -> None:
        """`threads` needs a thread for every recipe, since a build blocks its thread while it waits for its parents."""
        self._docker = docker
        self._home = home
        self._threads = threads
        self._progress = progress
        self._builds: dict[str, Future[None]] = {}
        self._lock = threading.Lock()

    def build(self, image: Recipe | str) -> str:
        """Waits until the engine has the image, and returns its reference."""
        if isinstance(image, Recipe):
            self.begin(image).result()
        return reference_of(image)

    def begin(self, recipe: Recipe) -> Future[None]:
        """Starts building the recipe in the background, unless that has already begun."""
        with self._lock:
            if recipe.reference not in self._builds:
                self._builds[recipe.reference] = self._threads.submit(self._make, recipe)
            return self._builds[recipe.reference]

    def _make(self, recipe: Recipe) -> None:
        if self._docker.has_image(recipe.reference):
            return
        parents = [self.begin(parent) for parent in recipe.parents.values() if isinstance(parent, Recipe)]
        with tempfile.TemporaryDirectory(dir=self._home.scratch) as directory:
            context = Path(directory)
            recipe.write_context(context)
            if recipe.download:
                self._progress(f"Fetching packages for the image {recipe.repository}")
                recipe.download.fetch(context, self._home)
            for parent in parents:
                parent.result()
            self._progress(f"Building the image {recipe.repository}:{recipe.tag}")
            if "Dockerfile" in recipe.files:
                arguments = [f"--build-arg={name}={value}" for name, value in recipe.arguments.items()]
                self._docker.build(f"--tag={recipe.reference}", *arguments, context, timeout_s=1800)
            else:
                self._docker.run("import", context / "rootfs.tar", recipe.reference, timeout_s=600)
