import pytest
from yarl import URL

from kubedrill.observers.gateway.cluster_view import narrowed


@pytest.mark.parametrize(
    ("asked", "sent"),
    [
        ("/api/v1/pods?watch=true", "/api/v1/namespaces/shop/pods?watch=true"),
        ("/apis/apps/v1/deployments", "/apis/apps/v1/namespaces/shop/deployments"),
        ("/api/v1/namespaces?limit=500", "/api/v1/namespaces?limit=500&fieldSelector=metadata.name%3Dshop"),
        ("/api/v1/nodes", "/api/v1/nodes"),
        ("/api/v1/namespaces/kubedrill/pods", "/api/v1/namespaces/kubedrill/pods"),
        ("/apis/kubedrill.dev/v1alpha1/faults", "/apis/kubedrill.dev/v1alpha1/faults"),
    ],
)
def test_only_a_list_of_all_namespaces_is_narrowed(asked, sent):
    assert narrowed(URL(asked), "shop") == URL(sent)
