"""The images that an Episode runs, as the nodes name them."""

from pydantic import BaseModel

REGISTRY = "registry.internal"


class Images(BaseModel, frozen=True):
    # The agent may run whatever is under REGISTRY/shop/, and nothing else.
    shop: str
    # A later, harmless release of the shop.
    shop_next: str
    datastores: str
    testbed: str
    workbench: str
    jaeger: str
