"""The images that an Episode runs, under the names by which the nodes pull them."""

import hashlib
import re
from collections.abc import Sequence

from pydantic import BaseModel

from kubedrill.model.base import digest
from kubedrill.model.faults.spec import Edit

REGISTRY = "registry.internal"
"""The registry's host name on the nodes of a cluster that kubedrill created."""


class Images(BaseModel, frozen=True):
    # The agent may run whatever is under shop/ in the registry, and nothing else.
    shop: str
    # A later, harmless release of the shop.
    shop_next: str
    datastores: str
    testbed: str
    workbench: str
    jaeger: str

    @property
    def registry(self) -> str:
        return self.shop.rsplit("/", 2)[0]

    def release(self, edits: Sequence[Edit]) -> str:
        return f"{self.shop.rpartition(':')[0]}:{self.release_tag(edits)}"

    def release_tag(self, edits: Sequence[Edit]) -> str:
        """Returns the tag of the shop's image with these edits.

        The tag is derived from the content, so the operator can compute it without asking the CLI that builds it.
        """
        return hashlib.sha256(f"{self.shop} {digest(*edits)}".encode()).hexdigest()[:7]


def mirror_repository(app: str, image: str) -> str:
    """Returns where an App's image lies in the cluster's registry. Pods may run only what is under shop/."""
    name = re.split("[:@]", image.partition("@")[0].rpartition("/")[2])[0]
    return f"shop/{app}/{name}"


def next_tag_of(image: str) -> str:
    """Returns a second name for a mirrored image, which stands for a later and harmless release."""
    repository, _, tag = image.rpartition(":")
    return f"{repository}:{hashlib.sha256(tag.encode()).hexdigest()[:7]}"
