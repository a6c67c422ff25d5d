"""The calls that each of the customers' journeys makes through the shop."""

Hop = tuple[str, str]
"""One call on a journey's path, as its caller and its callee."""

_DATABASE = "pgbouncer>postgres"
_ADD_TO_CART = f"customers>frontend frontend>cart cart>catalogue catalogue>pgbouncer {_DATABASE} cart>valkey"
# Each journey's calls are listed in the order that they are made. A journey ends at the first call that fails.
_JOURNEYS = {
    "search": f"customers>frontend frontend>catalogue catalogue>pgbouncer {_DATABASE}",
    "product": f"customers>frontend frontend>catalogue catalogue>pgbouncer {_DATABASE} catalogue>inventory "
    f"inventory>pgbouncer {_DATABASE}",
    "quote": "customers>frontend frontend>shipping",
    "cart": _ADD_TO_CART,
    "purchase": f"{_ADD_TO_CART} frontend>checkout checkout>cart cart>valkey checkout>shipping checkout>inventory "
    f"inventory>pgbouncer checkout>payment payment>pgbouncer checkout>orders orders>pgbouncer orders>valkey "
    f"queue>worker worker>valkey worker>shipping worker>pgbouncer {_DATABASE} frontend>orders",
    "history": f"customers>frontend frontend>orders orders>pgbouncer {_DATABASE}",
}
PATHS: dict[str, list[Hop]] = {
    name: [call.partition(">")[::2] for call in calls.split()] for name, calls in _JOURNEYS.items()
}
