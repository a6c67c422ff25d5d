"""What the customers are told."""

from kubedrill.model.base import Data
from kubedrill.model.faults.spec import Request
from kubedrill.model.plan import Rules
from kubedrill.model.scenarios.shop import Goods


class LoadConfig(Data):
    shop_url: str
    seed: int
    visits_per_s: float
    peak_factor: float
    goods: Goods
    rules: Rules
    added_journeys: dict[str, list[Request]]
