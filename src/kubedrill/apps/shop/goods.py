"""The products and shipping rates of a shop, which its seed picks."""

import random

from kubedrill.model.base import Data

PAST_INVOICES = 60
"""How many of the past orders have an invoice, in a shop with an AWS account."""


class Product(Data):
    id: int
    name: str
    category: str
    price_cents: int
    grams: int


class Rate(Data):
    base_cents: int
    cents_per_kg: int


class Goods(Data):
    """Everything that the shop sells. The customers know it too, so they can check the content of a reply."""

    products: list[Product]
    rates: dict[str, Rate]
    past_orders: int = 200

    def past_total(self, number: int) -> int:
        """Returns the cents of the past order web-NUMBER."""
        return self.products[number % len(self.products)].price_cents


def goods(seed: int) -> Goods:
    rng = random.Random(f"goods {seed}")
    kinds = {
        "kitchen": ("kettle", "skillet", "grinder", "teapot"),
        "garden": ("trowel", "planter", "lantern", "sprinkler"),
        "office": ("lamp", "stapler", "notebook", "easel"),
    }
    wares = [
        (f"{material} {thing}", category)
        for category, things in kinds.items()
        for thing in things
        for material in ("copper", "walnut", "enamel")
    ]
    return Goods(
        products=[
            Product(
                id=number,
                name=name,
                category=category,
                price_cents=rng.randrange(399, 12000),
                grams=rng.randrange(100, 3000),
            )
            for number, (name, category) in enumerate(wares, start=1)
        ],
        rates={
            country: Rate(base_cents=rng.randrange(300, 900), cents_per_kg=rng.randrange(50, 250))
            for country in ("DE", "FR", "JP", "US")
        },
    )
