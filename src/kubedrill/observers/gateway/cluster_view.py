"""Makes the cluster look, to kubectl, like one in which the agent's namespace is the only one.

The agent's rights are in one namespace, and tools often ask about all of them. Such a request is narrowed here, and
then goes to the API server with the agent's own rights, like any other.
"""

import json
import re
from collections.abc import Mapping

from google.protobuf.message import DecodeError
from multidict import CIMultiDict
from yarl import URL

from kubedrill.model.base import KubeObject
from kubedrill.model.objects import ENDPOINT_SLICE, EVENT, SHOP_KINDS
from kubedrill.observers.gateway.recorder import PROTOBUF_MAGIC, protobuf_field

SELF_REVIEW = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"

_NAMESPACED = {kind.plural for kind in (*SHOP_KINDS.values(), EVENT, ENDPOINT_SLICE)}
_NAMESPACED |= {"endpoints", "replicationcontrollers", "controllerrevisions", "ingresses"}
_COLLECTION = re.compile(r"(/api/v1|/apis/[^/]+/[^/]+)/([a-z]+)/?")
_DISCOVERY = re.compile(r"/(api(/v1)?|apis(/[^/]+){0,2}|version)/?")
# These are the fields of ResourceAttributes, in the order of their numbers in protobuf.
_ATTRIBUTES = ("namespace", "verb", "group", "version", "resource", "subresource", "name")


def narrowed(url: URL, namespace: str) -> URL:
    """Returns the URL of a list, with all namespaces replaced by the one."""
    if not (found := _COLLECTION.fullmatch(url.path)):
        return url
    if found[2] in _NAMESPACED:
        return url.with_path(f"{found[1]}/namespaces/{namespace}/{found[2]}", keep_query=True)
    # RBAC allows a list that selects one permitted name.
    is_of_namespaces = found[2] == "namespaces" and "fieldSelector" not in url.query
    return url.update_query(fieldSelector=f"metadata.name={namespace}") if is_of_namespaces else url


def without_needless_impersonation(headers: CIMultiDict[str], path: str) -> CIMultiDict[str]:
    """`kubectl auth can-i --as` asks for discovery as that user too, and discovery is the same for everybody."""
    if not _DISCOVERY.fullmatch(path):
        return headers
    return CIMultiDict((name, value) for name, value in headers.items() if not name.lower().startswith("impersonate-"))


def local_review(headers: CIMultiDict[str], body: bytes, namespace: str) -> KubeObject | None:
    """Turns what `kubectl auth can-i --as` sends into a question that needs no right to impersonate anybody."""
    try:
        attributes = _attributes_in(body)
    except (DecodeError, KeyError, TypeError, ValueError, RecursionError):
        return None
    user, groups = headers["Impersonate-User"], [*headers.getall("Impersonate-Group", []), "system:authenticated"]
    if account := re.fullmatch("system:serviceaccount:([^:]+):.+", user):
        groups += ["system:serviceaccounts", f"system:serviceaccounts:{account[1]}"]
    return {
        "apiVersion": "authorization.k8s.io/v1",
        "kind": "LocalSubjectAccessReview",
        "metadata": {"namespace": namespace},
        "spec": {"user": user, "groups": groups, "resourceAttributes": attributes},
    }


def _attributes_in(body: bytes) -> Mapping[str, str]:
    if not body.startswith(PROTOBUF_MAGIC):
        return dict(json.loads(body)["spec"]["resourceAttributes"])
    # The envelope's field 2 is the review, whose field 2 is its spec, whose field 1 is the attributes.
    message = protobuf_field(body.removeprefix(PROTOBUF_MAGIC), 2, 2, 1)
    return {name: protobuf_field(message, number).decode() for number, name in enumerate(_ATTRIBUTES, 1)}
