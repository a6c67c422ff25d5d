"""Replies that a real server gives only for a moment, or only at some providers."""

import json
import ssl

import pytest
import trustme
from cryptography import x509
from kubernetes.client import Configuration
from urllib3 import Retry

from kubedrill.kube.api import EPISODE, FAULT, Api, ApiError
from tests.servers import scripted_server


def test_a_server_that_has_not_read_its_roles_is_asked_again():
    replies = iter([(403, {"reason": "Forbidden"}), (200, {"spec": {}})])
    with scripted_server(lambda _: next(replies)) as server:
        assert Api(Configuration(host=server.url)).get(EPISODE, "one") == {"spec": {}}


@pytest.mark.parametrize(
    ("reply", "started_at"),
    [
        (
            (200, b"# TYPE process_start_time_seconds gauge\nprocess_start_time_seconds 1.79835677105e+09\n"),
            1798356771.05,
        ),
        ((200, b'kubernetes_healthcheck{name="ping",type="livez"} 1\n'), 0),
        ((404, b"not found"), 0),
    ],
)
def test_when_the_server_started(reply, started_at):
    with scripted_server(lambda _: reply) as server:
        assert Api(Configuration(host=server.url)).started_at() == started_at


def test_a_creation_is_repeated_after_a_429_alone(serve):
    replies = iter([(429, {}), (201, {"spec": {}}), (503, {})])
    server = serve(lambda _: next(replies))
    api = Api(Configuration(host=server.url))
    assert api.create(EPISODE, {"metadata": {}}) == {"spec": {}}
    with pytest.raises(ApiError) as refusal:
        api.create(EPISODE, {"metadata": {}})
    assert (refusal.value.status, len(server.requests)) == (503, 3)


@pytest.mark.parametrize(
    ("has_group", "plurals", "serves"),
    [(False, ["episodes", "faults"], False), (True, ["episodes"], False), (True, ["episodes", "faults"], True)],
)
def test_discovery_is_complete_once_it_lists_the_group_and_each_kind(serve, has_group, plurals, serves):
    groups = {"groups": [{"versions": [{"groupVersion": EPISODE.api_version if has_group else "apps/v1"}]}]}
    resources = {"resources": [{"name": plural} for plural in plurals]}
    server = serve(lambda request: (200, groups if request.path == "/apis" else resources))
    assert Api(Configuration(host=server.url)).serves(EPISODE, FAULT) == serves


def connect(folder, cluster, user=()):
    kubeconfig = {
        "clusters": [{"name": "one", "cluster": cluster}],
        "users": [{"name": "one", "user": dict(user)}],
        "contexts": [{"name": "one", "context": {"cluster": "one", "user": "one"}}],
        "current-context": "one",
    }
    (folder / "kubeconfig").write_text(json.dumps(kubeconfig))
    return Api.from_kubeconfig(folder / "kubeconfig")


def test_loopback_goes_through_a_proxy_only_if_the_kubeconfig_names_it(serve, tmp_path, monkeypatch):
    server, shells, named = (serve(lambda _, name=name: (200, {"gitVersion": name})) for name in ("1", "2", "3"))
    for name, value in {"http_proxy": shells.url, "no_proxy": "localhost"}.items():
        monkeypatch.setenv(name, value)
    assert connect(tmp_path, {"server": server.url}).version() == "1"
    assert connect(tmp_path, {"server": server.url, "proxy-url": named.url}).version() == "3"


@pytest.fixture
def old_cluster(tmp_path, monkeypatch):
    """A server that asks for a client's certificate, and whose certificates lack what Python 3.13 demands."""
    add = x509.CertificateBuilder.add_extension

    def add_unless_key_identifier(builder, extension, critical):
        return builder if isinstance(extension, x509.AuthorityKeyIdentifier) else add(builder, extension, critical)

    monkeypatch.setattr(x509.CertificateBuilder, "add_extension", add_unless_key_identifier)
    monkeypatch.setattr(Retry, "sleep", lambda *_: None)
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.configure_trust(tls)
    tls.verify_mode, tls.verify_flags = ssl.CERT_REQUIRED, ssl.VERIFY_DEFAULT
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    trustme.CA().cert_pem.write_to_path(tmp_path / "another.pem")
    authority.issue_cert("admin").private_key_and_cert_chain_pem.write_to_path(tmp_path / "user.pem")
    with scripted_server(lambda _: (200, {"gitVersion": "v1.30.0"}), tls) as server:
        user = {"client-certificate": "user.pem", "client-key": "user.pem"}
        yield lambda cluster: connect(tmp_path, {"server": f"https://127.0.0.1:{server.port}", **cluster}, user)


def test_an_authority_that_kubectl_accepts_is_accepted(old_cluster):
    assert old_cluster({"certificate-authority": "ca.pem"}).version() == "1.30.0"


@pytest.mark.parametrize(
    "cluster",
    [{"certificate-authority": "another.pem"}, {"certificate-authority": "ca.pem", "tls-server-name": "other"}],
)
def test_another_authority_or_name_is_still_refused(old_cluster, cluster):
    with pytest.raises(ApiError, match="CERTIFICATE_VERIFY_FAILED"):
        old_cluster(cluster).version()
