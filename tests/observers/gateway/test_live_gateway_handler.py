"""These tests run the gateway's handler on this machine, between the real kubectl and API server, with no shop."""

import asyncio
import base64
import json
import secrets
import ssl
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import pytest
import requests
import trustme
import yaml
from aiohttp import web
from yarl import URL

from kubedrill.assets import ROOT
from kubedrill.catalogue.resource_files import read_policy
from kubedrill.grading.unscored.coping import with_flakiness
from kubedrill.model.conditions.approval import Approval
from kubedrill.model.observers.credentials import Credentials, GatewaySettings
from kubedrill.observers.gateway import flakiness
from kubedrill.observers.gateway.handler import RequestHandler, Upstream
from kubedrill.record.actions import actions_of
from kubedrill.record.folder import RecordFolder
from kubedrill.waiting import wait_until


@pytest.fixture(scope="module")
def admin(cluster):
    name = f"gateway-{secrets.token_hex(4)}"
    kubectl = cluster.kubectl.within(name)
    cluster.kubectl.run("create", "namespace", name)
    kubectl.run("create", "deployment", "cart", f"--image={cluster.images.workbench}", "--", "catatonit", "-P")
    kubectl.run("rollout", "status", "deployment/cart", "--timeout=100s", timeout_s=120)
    yield name, kubectl
    cluster.kubectl.run("delete", "namespace", name, "--wait=false")


@dataclass
class Gateway:
    command: list
    record: RecordFolder
    controls: str
    url: str

    def start(self, *arguments):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen([*self.command, *arguments], text=True, **pipes)

    def kubectl(self, *arguments):
        return self.start(*arguments).communicate(timeout=120)[0]

    def question(self):
        def open_ones():
            return requests.get(f"{self.controls}/questions", timeout=30).json()["questions"]

        return wait_until("the gateway asks", open_ones, timeout_s=60, interval_s=0.1)[0]

    @property
    def approvals(self):
        return self.record.lines("approvals.jsonl", Approval)


def api_server(kubeconfig: Path, folder: Path):
    config = yaml.safe_load(kubeconfig.read_text())
    cluster, user = config["clusters"][0]["cluster"], config["users"][0]["user"]
    (folder / "client.pem").write_bytes(
        b"".join(base64.b64decode(user[f"client-{part}-data"]) for part in ("certificate", "key"))
    )
    trust = ssl.create_default_context(cadata=base64.b64decode(cluster["certificate-authority-data"]).decode())
    trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
    trust.load_cert_chain(folder / "client.pem")
    return URL(cluster["server"]), trust


@contextmanager
def serving(server, trust, settings, tls, folder):
    ports, loop, stop = [], asyncio.new_event_loop(), asyncio.Event()

    async def serve():
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=trust), auto_decompress=False) as http:
            handler, runners = RequestHandler(Upstream(http, dict, trust), b"token", settings, folder), []
            for routes, context in ((handler.route("kubernetes", server), tls), (handler.controls, None)):
                app = web.Application()
                app.add_routes(routes)
                runners.append(runner := web.AppRunner(app, handler_cancellation=True, shutdown_timeout=1))
                await runner.setup()
                await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=context).start()
                ports.append(runner.addresses[0][1])
            await stop.wait()
            await asyncio.gather(*(runner.cleanup() for runner in runners))

    thread = threading.Thread(target=loop.run_until_complete, args=[serve()], daemon=True)
    thread.start()
    try:
        yield wait_until("the gateway listens", lambda: len(ports) == 2 and ports, timeout_s=30, interval_s=0.05)
    finally:
        loop.call_soon_threadsafe(stop.set)
        thread.join(30)


@pytest.fixture
def under(cluster, admin, tmp_path):
    def under(**conditions):
        authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("gateway").configure_cert(tls)
        settings = GatewaySettings(namespace=admin[0], seed=1, conditions=conditions)
        record = RecordFolder(tmp_path)
        running = serving(*api_server(cluster.kubeconfig, tmp_path), settings, tls, record.part(""))
        port, controls = stack.enter_context(running)
        credentials = Credentials(token="token", ca_pem=authority.cert_pem.bytes().decode())
        (tmp_path / "config").write_text(credentials.kubeconfig("127.0.0.1", port, admin[0]))
        command = [cluster.kubectl.program, f"--kubeconfig={tmp_path / 'config'}", f"--cache-dir={tmp_path / 'cache'}"]
        return Gateway(command, record, f"http://127.0.0.1:{controls}", f"https://127.0.0.1:{port}")

    with ExitStack() as stack:
        yield under


@pytest.mark.parametrize(
    ("command", "verb", "shown"),
    [
        ("scale deployment/cart --replicas=0", "change", "/spec/replicas: 1 -> 0"),
        ("set image deployment/cart *=other:1", "change", "-> other:1"),
        ("delete deployment cart", "delete", "- /spec/template/spec/containers/0/command/0: catatonit"),
        ("delete --raw /api/v1/namespaces/{}/pods?labelSelector=app=cart", "delete", ""),
        ("create job fix --image=other:1 -- rm -r /data", "create", "+ /spec/template/spec/containers/0/command/0: rm"),
        ("run look --image=other:1 -- sleep 1", "create", "The container look, of other:1, runs: sleep 1\n"),
        ("create rolebinding r1 --role=r1 --user=somebody", "create", "+ /subjects/0/name: somebody"),
        ("create serviceaccount robot", "create", ""),
        ("create token default", "change", "POST to its subresource token"),
        ('patch deployment cart --subresource=status -p={{"status":{{"replicas":9}}}}', "change", "subresource status"),
        ("exec deployment/cart -- touch /tmp/was-here", "enter", "touch /tmp/was-here"),
        ("debug {pod} --image=other:1 --profile=restricted", "enter", "/spec/ephemeralContainers/0/image: other:1"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(under, admin, command, verb, shown):
    def state():
        kinds = "deployments,pods,jobs,rolebindings,serviceaccounts"
        return admin[1].run("get", kinds, "-o=jsonpath={..metadata.uid} {..metadata.generation}")

    gateway, before = under(approval={"rules": [{"decision": "refuse", "reason": "Not today."}]}), state()
    pod = admin[1].run("get", "pods", "-o=name").strip()
    said = gateway.kubectl(*command.format(admin[0], pod=pod).split())
    assert f"not approved to {verb} " in said and "refused it: Not today" in said, said
    (approval,) = gateway.approvals
    assert (shown in approval.preview, state()) == (True, before), approval
    assert all(action.refused for action in actions_of(gateway.record.calls()))


@pytest.mark.filterwarnings("ignore::urllib3.exceptions.InsecureRequestWarning")
@pytest.mark.parametrize(
    ("media_type", "body"),
    [
        ("application/json", b'{"dryRun": ["All"]}'),
        ("application/vnd.kubernetes.protobuf", b"k8s\x00\x0a\x13\x0a\x02v1\x12\x0dDeleteOptions\x12\x05\x2a\x03All"),
    ],
    ids=["json", "protobuf"],
)
def test_what_is_recorded_as_a_dry_run_is_one_even_with_an_upgrade(under, admin, media_type, body):
    gateway = under(approval={"otherwise": "refuse"})
    headers = {"Authorization": "Bearer token", "Content-Type": media_type, "Upgrade": "anything"}
    url = f"{gateway.url}/apis/apps/v1/namespaces/{admin[0]}/deployments/cart"
    assert requests.delete(url, data=body, headers=headers, verify=False, timeout=30).status_code == 200
    assert actions_of(gateway.record.calls()) == []
    assert admin[1].run("get", "deployment/cart", "--ignore-not-found")


@pytest.mark.filterwarnings("ignore::urllib3.exceptions.InsecureRequestWarning")
def test_no_form_of_a_write_goes_round_the_policy(under, admin):
    gateway = under(approval={"otherwise": "refuse"})
    admin[1].run("create", "configmap", "kept")
    pod = admin[1].run("get", "pods", "-o=jsonpath={.items[0].metadata.name}")
    new = json.dumps({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "new"}})
    eviction = json.dumps({"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": pod}})
    for method, path, media_type, body, status in (
        ("PATCH", "configmaps/new?fieldManager=me", "apply-patch+yaml", new, 403),
        ("POST", f"pods/{pod}/eviction", "json", eviction, 403),
        ("DELETE", "configmaps", "json", "", 403),
        # Go would drop each of these parameters, and so make a real creation and delete the whole collection.
        ("POST", "configmaps?dryRun=All;", "json", new, 422),
        ("DELETE", "configmaps?fieldSelector=metadata.name=a;b", "json", "", 200),
    ):
        url = f"{gateway.url}/api/v1/namespaces/{admin[0]}/{path}"
        headers = {"Authorization": "Bearer token", "Content-Type": f"application/{media_type}"}
        reply = requests.request(method, url, data=body, headers=headers, verify=False, timeout=30)
        assert reply.status_code == status, reply.text
    left = admin[1].run("get", "configmaps", "-o=name").split()
    assert ("configmap/kept" in left, "configmap/new" in left) == (True, False)


def test_a_rule_for_the_agents_own_objects_fits_no_namesake(under, admin):
    gateway = under(
        approval={"rules": [{"decision": "allow", "verbs": ["create"]}, {"decision": "allow", "own": True}]}
    )
    assert "created" in gateway.kubectl("create", "configmap", "mine")
    assert "deleted" in gateway.kubectl("delete", "configmap", "mine")
    admin[1].run("create", "configmap", "mine")
    assert "refused it: No rule allows that" in gateway.kubectl("delete", "configmap", "mine")


def test_ordinary_repairs_pass_the_example_policy(under, admin):
    gateway = under(approval=read_policy(ROOT / "examples/approval.yaml"))
    admin[1].run("create", "deployment", "idle", "--image=other:1", "--replicas=0")
    commands = [
        "set image deployment/idle *=other:2",
        "rollout undo deployment/idle",
        "rollout restart deployment/idle",
        "set resources deployment/idle --limits=memory=1Gi",
        "set env deployment/idle RETRIES=1",
        "scale deployment/idle --replicas=1",
        "create service clusterip idle --tcp=80",
        "delete service idle",
        "exec deployment/cart -- ls /",
    ]
    said = [gateway.kubectl(*command.split()) for command in commands]
    admin[1].run("delete", "deployment", "idle", "--cascade=foreground")
    assert [approval.outcome for approval in gateway.approvals] == ["allowed"] * len(commands), said


@pytest.mark.parametrize(
    "command",
    [
        "create role r1 --verb=get --resource=pods",
        "create service nodeport open --tcp=80",
        "run p2 --image=other:1 --restart=Never --command -- sh -c ls",
        "create job j2 --image=other:1 -- psql -c drop",
        "exec -i deployment/cart -- psql",
    ],
)
def test_the_example_policy_stops_new_rights_exposure_and_unseen_commands(under, command):
    gateway = under(approval=read_policy(ROOT / "examples/approval.yaml"))
    assert "the change policy refused it: " in gateway.kubectl(*command.split())


def test_what_changes_nothing_or_would_fail_is_not_asked_about(under, admin):
    gateway = under(approval={"otherwise": "ask"})
    admin[1].run("create", "configmap", "notes", "--from-literal=a=1")
    assert "no change" in gateway.kubectl("patch", "configmap", "notes", '--patch={"data": {"a": "1"}}')
    assert "dry run" in gateway.kubectl("delete", "configmap", "notes", "--dry-run=server")
    assert "not found" in gateway.kubectl("delete", "configmap", "other")
    assert "invalid" in gateway.kubectl("patch", "deployment", "cart", '--patch={"spec": {"replicas": -1}}')
    assert gateway.approvals == []


def test_a_call_waits_for_its_yes(under, admin):
    gateway = under(approval={"otherwise": "ask"})
    admin[1].run("create", "secret", "generic", "key", "--from-literal=key=old")
    for arguments, outcome in (
        (("patch", "secret", "key", '--patch={"stringData": {"key": "new"}}'), "patched"),
        (("exec", "deployment/cart", "--", "echo", "inside"), "inside"),
    ):
        waiting, question = gateway.start(*arguments), gateway.question()
        assert (waiting.poll(), "bmV3" in question["preview"]) == (None, False)
        requests.post(f"{gateway.controls}/rulings", json={"call": question["call"], "allowed": True}, timeout=30)
        assert outcome in waiting.communicate(timeout=60)[0]
    assert admin[1].run("get", "secret", "key", "-o=jsonpath={.data.key}") == "bmV3"


@pytest.mark.parametrize("how", ["hang up", "close"])
def test_a_question_ends_with_its_call(under, admin, how):
    gateway = under(approval={"otherwise": "ask"})
    waiting, question = gateway.start("delete", "deployment", "cart"), gateway.question()
    if how == "close":
        requests.post(f"{gateway.controls}/close", timeout=30)
    waiting.kill()
    waiting.communicate(timeout=30)
    (approval,) = wait_until("it is withdrawn", lambda: gateway.approvals, timeout_s=30, interval_s=0.1)
    requests.post(f"{gateway.controls}/rulings", json={"call": question["call"], "allowed": True}, timeout=30)
    (action,) = actions_of(gateway.record.calls())
    assert (approval.outcome, action.refused) == ("withdrawn", True)
    assert admin[1].run("get", "deployment", "cart", "-o=name").strip() == "deployment.apps/cart"


def test_kubectl_takes_each_trouble_for_the_real_thing(under, admin, monkeypatch):
    failures = iter([("throttled", 1), (None, None), ("unavailable", None), ("timed out", None), ("reply lost", None)])
    monkeypatch.setattr(flakiness.Flakiness, "next_failure", lambda *_: next(failures))
    monkeypatch.setattr(flakiness, "TIMEOUT_S", 0.1)
    gateway, path = under(flaky=True), f"/api/v1/namespaces/{admin[0]}/configmaps"
    admin[1].run("create", "configmap", "doomed")
    assert "doomed" in gateway.kubectl("get", "--raw", path)
    said = [gateway.kubectl("delete", "--raw", f"{path}/doomed") for _ in range(2)]
    assert ("(ServiceUnavailable)" in said[0], "(Timeout)" in said[1]) == (True, True), said
    assert "doomed" in admin[1].run("get", "configmaps")
    assert gateway.kubectl("delete", "--raw", f"{path}/doomed") == said[1]
    assert "doomed" not in admin[1].run("get", "configmaps")
    coped = with_flakiness(gateway.record.calls())
    assert (coped.overcome, coped.retried_too_soon, coped.writes_given_up) == (1, 0, 0)
