"""Classifies calls in the same way for the gateway and for grading."""

import re

from kubedrill.model.cloud.names import AWS

READ_METHODS = ("GET", "HEAD", "OPTIONS")

_QUERIES_BY_POST = {
    "prometheus": r"/api/v1/(query|query_range|query_exemplars|series|labels|format_query|parse_query)",
    "logs": r"/loki/api/v1/(query|query_range|series|labels|label/[^/]+/values|index/stats)",
}


def is_eviction(method: str, path: str) -> bool:
    return method == "POST" and bool(re.fullmatch(r"/api/v1/namespaces/[^/]+/pods/[^/]+/eviction", path))


def writes_to_observers(backend: str, method: str, path: str) -> bool:
    """Returns whether a call would change an observer. The gateway refuses such calls, and grading counts them."""
    if backend in ("kubernetes", "shop", "business", AWS) or method in READ_METHODS:
        return False
    return not (method == "POST" and backend in _QUERIES_BY_POST and re.fullmatch(_QUERIES_BY_POST[backend], path))
