"""Defines the recipes of kubedrill's own images. They are the same on every machine, apart from their base images."""

from collections.abc import Sequence
from dataclasses import dataclass

from kubedrill.apps.shop.releases import edited_files, harmless_release
from kubedrill.assets import OVERLAY, PACKAGE, ROOT, SHIPPED, SHOP, SHOP_SOURCE
from kubedrill.images.bases import Bases
from kubedrill.images.downloads import Wheels
from kubedrill.images.recipe import LOCAL, File, Recipe, read
from kubedrill.model.faults.spec import Edit
from kubedrill.model.images import REGISTRY, Images


@dataclass(frozen=True)
class Recipes:
    registry: Recipe
    published: dict[str, Recipe]
    """The recipe for each field of Images. The first is the bare base, which most of the others start from."""

    def images(self, registry: str = REGISTRY) -> Images:
        return Images(**{role: name_on_nodes(recipe, registry) for role, recipe in self.published.items()})


def name_on_nodes(recipe: Recipe, registry: str = REGISTRY) -> str:
    return f"{registry}/{recipe.repository}:{recipe.tag}"


def name_in_engine(name: str) -> str:
    return "/".join([LOCAL, *name.split("/")[-2:]])


def base_of(bases: Bases) -> Recipe:
    return Recipe("base", read(ROOT / "images/base"), {"DEBIAN": bases.debian})


def recipes(bases: Bases, architecture: str) -> Recipes:
    base = base_of(bases)

    def libraries(image: str) -> Recipe:
        files = {
            **_dockerfile("libraries"),
            **read(ROOT / "images" / image / "requirements.txt"),
            **read(ROOT / "requirements.lock"),
        }
        return Recipe(f"libraries/{image}", files, {"BASE": base}, Wheels(architecture))

    shop = Recipe("shop/app", {**_dockerfile("shop"), **read(SHOP_SOURCE)}, {"LIBRARIES": libraries("shop")})
    # faults/ is left out on purpose: the operator learns of a Fault only from the cluster.
    testbed = {
        **_dockerfile("testbed"),
        **read(PACKAGE, "testbed/src/kubedrill", without=SHIPPED),
        **read(ROOT / "operator/kubedrill_operator", "testbed/operator/kubedrill_operator"),
        **read(ROOT / "manifests", "testbed/manifests"),
        **read(SHOP, "testbed/apps/shop", without=SHOP_SOURCE),
        **read(OVERLAY, "testbed/apps/overlay"),
    }
    node = {"NODE": bases.node}
    workbench = _dockerfile("workbench") | read(ROOT / "images/workbench/aws")
    return Recipes(
        registry=Recipe("registry", read(ROOT / "images/registry"), {"BASE": base}),
        published={
            "datastores": Recipe("shop/datastores", _dockerfile("datastores"), {"BASE": base}),
            "shop": shop,
            "shop_next": Recipe("shop/app", _layer(harmless_release()), {"SHOP": shop}),
            "testbed": Recipe("platform/testbed", testbed, {"LIBRARIES": libraries("testbed"), **node}),
            "workbench": Recipe("platform/workbench", workbench, {"LIBRARIES": libraries("workbench"), **node}),
            "jaeger": Recipe("platform/jaeger", _dockerfile("jaeger"), {"JAEGER": bases.jaeger}),
        },
    )


def release(images: Images, edits: Sequence[Edit]) -> Recipe:
    """Returns the recipe for a Fault's release of the shop, which is one thin layer on the shop's image.

    The layer only copies files, so a contributed release runs no code until it is in a pod.
    """
    parents = {"SHOP": name_in_engine(images.shop)}
    return Recipe("shop/app", _layer(edits), parents, given_tag=images.release_tag(edits))


def _layer(edits: Sequence[Edit]) -> dict[str, File]:
    files = {f"source/{name}": File(text.encode()) for name, text in edited_files(edits).items()}
    return _dockerfile("release") | files


def _dockerfile(image: str) -> dict[str, File]:
    return read(ROOT / "images" / image / "Dockerfile")
