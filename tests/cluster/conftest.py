import secrets
import sys

import pytest

from kubedrill.assets import ROOT

# The stand-in node's services are no part of the package.
sys.path.append(str(ROOT / "images/stand-ins/node"))


@pytest.fixture(scope="module")
def new_namespace(cluster):
    """Makes namespaces that last as long as the module's tests, and returns kubectl within each."""
    names = []

    def make():
        names.append(f"test-{secrets.token_hex(3)}")
        cluster.kubectl.run("create", "namespace", names[-1])
        kubectl = cluster.kubectl.within(names[-1])
        kubectl.run("wait", "--for=create", "serviceaccount/default")
        return kubectl

    yield make
    if names:
        cluster.kubectl.run("delete", "namespace", *names, "--wait=false")
