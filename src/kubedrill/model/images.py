"""The images that an Episode runs, as the nodes name them."""

from pydantic import BaseModel

REGISTRY = "registry.internal"


class Images(BaseModel, frozen=True):
    # The agent may run whatever is under REGISTRY/shop/, and nothing else.
    shop: str
    datastores: str
    testbed: str
    workbench: str
    jaeger: str

    @property
    def shop_next(self) -> str:
        return self.shop
