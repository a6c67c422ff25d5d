"""Which calls to the observers are reads. The gateway refuses the rest, and grading counts them."""

import re

READ_METHODS = ("GET", "HEAD", "OPTIONS")

_QUERIES_BY_POST = {
    "prometheus": r"/api/v1/(query|query_range|query_exemplars|series|labels|format_query|parse_query)",
    "logs": r"/loki/api/v1/(query|query_range|series|labels)",
}


def writes_to_observers(backend: str, method: str, path: str) -> bool:
    if backend in ("kubernetes", "shop") or method in READ_METHODS:
        return False
    return not (method == "POST" and backend in _QUERIES_BY_POST and re.fullmatch(_QUERIES_BY_POST[backend], path))
