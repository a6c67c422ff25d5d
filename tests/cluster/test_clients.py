"""Where kubectl comes from on each platform. A server on loopback plays the Kubernetes project's."""

import hashlib
import os

import pytest

from kubedrill import versions
from kubedrill.cluster import clients
from kubedrill.engine.home import Home
from kubedrill.errors import KubedrillError
from kubedrill.images import conda

PROGRAM = b"#!/bin/sh\n"


@pytest.fixture
def fetch_on(tmp_path, monkeypatch, serve):
    """Fetches as that platform would, and returns the packages and the paths that were asked for."""

    def fetch(system, machine, reply=(200, PROGRAM)):
        server, packages = serve(lambda _: reply), []

        def install(home, specs):
            packages.extend(spec.partition("=")[0] for spec in specs)
            conda.directory(home, specs).mkdir(parents=True)

        monkeypatch.setattr("platform.system", lambda: system)
        monkeypatch.setattr("platform.machine", lambda: machine)
        monkeypatch.setattr(conda, "fetch", install)
        monkeypatch.setattr(versions, "KUBECTL_RELEASE", server.url)
        digests = dict.fromkeys(versions.KUBECTL_SHA256, hashlib.sha256(PROGRAM).hexdigest())
        monkeypatch.setattr(versions, "KUBECTL_SHA256", digests)
        clients.fetch(Home(tmp_path), print)
        return packages, [request.path for request in server.requests]

    return fetch


@pytest.mark.parametrize("platform", [("Linux", "x86_64"), ("Darwin", "arm64")])
def test_conda_forge_gives_both_where_it_has_both(fetch_on, platform):
    assert fetch_on(*platform) == (["kubernetes-kind", "kubernetes-client"], [])


@pytest.mark.parametrize(
    ("platform", "path"),
    [(("Linux", "aarch64"), "/linux/arm64/kubectl"), (("Darwin", "x86_64"), "/darwin/amd64/kubectl")],
)
def test_elsewhere_kubectl_is_the_projects_own_release(fetch_on, tmp_path, platform, path):
    assert fetch_on(*platform) == (["kubernetes-kind"], [path])
    assert os.access(clients.path(Home(tmp_path), "kubectl"), os.X_OK)


@pytest.mark.parametrize(
    ("reply", "message"), [((200, b"<html>Sign in</html>"), "came with the SHA-256"), ((403, b""), "fetch it yourself")]
)
def test_anything_else_is_refused_and_not_kept(fetch_on, tmp_path, reply, message):
    with pytest.raises(KubedrillError, match=message):
        fetch_on("Linux", "aarch64", reply)
    assert not clients.path(Home(tmp_path), "kubectl").exists()
