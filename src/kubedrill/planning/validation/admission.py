"""Finds the images and Services that the admission policies in manifests/operator/20-confinement.yaml would refuse."""

from collections.abc import Iterator

from kubedrill.model.base import KubeObject
from kubedrill.model.images import REGISTRY, Images
from kubedrill.model.problems import Problem, Where

_POD_SPECS: dict[str, Where] = {"Pod": ("spec",), "CronJob": ("spec", "jobTemplate", "spec", "template", "spec")}


def refusals_of(obj: KubeObject, images: Images) -> Iterator[Problem]:
    if obj["kind"] == "Service" and _at(obj, ("spec", "type")) not in (None, "ClusterIP"):
        yield Problem(("spec", "type"), "the cluster admits only Services of type ClusterIP")
    # Without a cluster the shop's own images have placeholder names, so their repositories are allowed too.
    own = (images.shop, images.shop_next, images.datastores)
    allowed = (f"{REGISTRY}/shop/", *(f"{image.rpartition(':')[0]}:" for image in own))
    pod_spec = _POD_SPECS.get(obj["kind"], ("spec", "template", "spec"))
    for field in ("initContainers", "containers"):
        containers = _at(obj, (*pod_spec, field))
        for index, container in enumerate(containers if isinstance(containers, list) else []):
            image = _at(container, ("image",))
            if isinstance(image, str) and not image.startswith(allowed):
                choices = "${shop.image}, ${shop.repository}:TAG or a release"
                yield Problem(
                    (*pod_spec, field, index, "image"), f"the cluster will not admit {image!r}; use {choices}"
                )


def _at(value: object, where: Where) -> object:
    for field in where:
        value = value.get(field) if isinstance(value, dict) else None
    return value
