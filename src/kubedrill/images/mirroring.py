"""Makes the recipes by which an App's images get into the cluster's registry."""

from dataclasses import replace
from pathlib import Path

from kubedrill.assets import ROOT
from kubedrill.engine.commands import CommandError
from kubedrill.engine.engine import Engine
from kubedrill.errors import InputError
from kubedrill.images import bases, definitions
from kubedrill.images.downloads import Programs, RootFilesystem
from kubedrill.images.recipe import File, Recipe, read
from kubedrill.model.apps.spec import Build
from kubedrill.model.images import mirror_repository, next_tag_of
from kubedrill.model.resources import AppResource
from kubedrill.waiting import Progress

_COPY = {"Dockerfile": File(b"ARG IMAGE\nFROM ${IMAGE}\n")}
_WITH_PACKAGES = b"""ARG DEBIAN
FROM ${DEBIAN}
COPY packages.txt /etc/packages.txt
RUN apt-get update && xargs --arg-file=/etc/packages.txt apt-get install --yes --no-install-recommends
"""


def recipe_for(
    image: str, app: AppResource, folder: Path, engine: Engine, progress: Progress, *, stand_ins: bool
) -> Recipe:
    """Returns the recipe of one image. Its tag follows the image's content, so one that was built again is noticed."""
    repository = mirror_repository(app.name, image)
    if build := app.spec.builds.get(image):
        programs = Programs(tuple(build.conda), tuple(build.programs)) if build.conda else None
        if "Dockerfile" not in (files := read(folder / build.context, hidden_too=True)):
            raise InputError(f"{folder / build.context} has no Dockerfile to build {image} from")
        return Recipe(repository, files, {"BASE": _base(build, stand_ins=stand_ins)}, programs)
    if not engine.docker.has_image(image):
        if engine.private:
            raise InputError(f"the private engine has no route out, so it cannot pull {image}. List it under builds")
        progress(f"Pulling {image}")
        try:
            engine.docker.run("pull", image, timeout_s=1800)
        except CommandError as error:
            raise InputError(f"{error}\nLog in to its registry, build {image}, or list it under builds") from None
    image_id = engine.docker.run("image", "inspect", "--format={{.Id}}", image)
    return Recipe(repository, _COPY, {"IMAGE": image}, given_tag=image_id.rpartition(":")[2][:7])


def with_next_tag(recipe: Recipe) -> Recipe:
    """Returns the same image under the tag that a Fault can roll forward to."""
    tag = next_tag_of(recipe.reference).rpartition(":")[2]
    return replace(recipe, files=_COPY, parents={"IMAGE": recipe}, download=None, given_tag=tag)


def _base(build: Build, *, stand_ins: bool) -> Recipe:
    chosen = bases.stand_ins() if stand_ins else bases.PUBLIC
    packages = {"packages.txt": File("\n".join(build.debian).encode())}
    if not build.debian:
        return definitions.base_of(chosen)
    if stand_ins:
        return Recipe("stand-ins/debian", packages | read(ROOT / "images/base/etc", "etc"), download=RootFilesystem())
    return Recipe("debian", packages | {"Dockerfile": File(_WITH_PACKAGES)}, {"DEBIAN": chosen.debian})
