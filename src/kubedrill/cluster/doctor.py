"""Proof, on the live cluster, of what faults and grading rely on.

A cluster can look healthy without any of it: kindnet, for one, lets everything pass when it cannot enforce.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from string import Template

from kubedrill.assets import ROOT
from kubedrill.cluster.state import Cluster
from kubedrill.errors import KubedrillError
from kubedrill.files.atomic import write_whole
from kubedrill.kube.kubectl import Kubectl
from kubedrill.waiting import Progress, wait_until

_MANIFESTS = ROOT / "manifests/cluster"
_START_S = 90
_EFFECT_S = 20
_CURL_TIMED_OUT = 28
_GETENT_NOT_FOUND = 2
_KILLED = "137"


@dataclass(frozen=True)
class DoctorCheck:
    name: str
    passed: bool
    evidence: str


def run_checks(cluster: Cluster, progress: Progress) -> list[DoctorCheck]:
    with _test_namespace(cluster) as pods:
        progress("Starting test pods")
        pods.create()
        checks = []
        for name, prove in {
            "DNS": pods.prove_dns,
            "NetworkPolicy": lambda: _prove_and_record(cluster, pods),
            "memory limits": pods.prove_memory_limits,
            "volumes": pods.prove_volumes,
        }.items():
            progress(f"Checking {name}")
            try:
                checks.append(DoctorCheck(name, True, prove()))
            except KubedrillError as error:
                checks.append(DoctorCheck(name, False, str(error)))
        return checks


def require_network_policy(cluster: Cluster, progress: Progress) -> None:
    """Raises unless the cluster enforces NetworkPolicy. A proof lasts until the cluster or a kernel is another."""
    if _proof(cluster).exists() and _proof(cluster).read_text() == _identity(cluster):
        return
    progress("Proving that the cluster enforces network policies")
    with _test_namespace(cluster) as pods:
        pods.create("--selector=app")
        try:
            _prove_and_record(cluster, pods)
        except KubedrillError as error:
            raise KubedrillError(
                f"the cluster did not prove that it enforces network policies: {error}\n"
                "Without them agents are not confined and network faults do no harm, so no episode is played. "
                "kind's network plug-in needs a kernel with CONFIG_NFT_QUEUE: see docs/troubleshooting.md"
            ) from None


def _prove_and_record(cluster: Cluster, pods: "DoctorPods") -> str:
    try:
        evidence = pods.prove_network_policy()
    except KubedrillError:
        _proof(cluster).unlink(missing_ok=True)
        raise
    write_whole(_proof(cluster), _identity(cluster))
    return evidence


def _proof(cluster: Cluster) -> Path:
    return cluster.home / "policies-proven"


def _identity(cluster: Cluster) -> str:
    uid = cluster.kubectl.run("get", "namespace/kube-system", "--output=jsonpath={.metadata.uid}")
    kernels = cluster.kubectl.run("get", "nodes", "--output=jsonpath={.items[*].status.nodeInfo.kernelVersion}")
    return " ".join([uid, *sorted(set(kernels.split()))])


@contextmanager
def _test_namespace(cluster: Cluster) -> Iterator["DoctorPods"]:
    namespace = f"doctor-{secrets.token_hex(3)}"
    cluster.kubectl.run("create", "namespace", namespace)
    try:
        yield DoctorPods(cluster.kubectl.within(namespace), cluster.images.workbench, is_sealed=not cluster.context)
    finally:
        cluster.kubectl.run("delete", "namespace", namespace, "--wait=false")


@dataclass(frozen=True)
class DoctorPods:
    """The pods of doctor.yaml. Each proof returns its evidence, or raises an error that says what failed."""

    kubectl: Kubectl
    image: str
    is_sealed: bool = True
    """Whether its DNS is meant to know no outside names. A user's cluster needs them."""

    def create(self, *flags: str) -> None:
        # No pod is admitted until a controller has made this account.
        self.kubectl.run("wait", "--for=create", "serviceaccount/default")
        self._apply("doctor.yaml", *flags)

    def prove_dns(self) -> str:
        self._await_ready("friend")
        address = self._field("service/server", ".spec.clusterIP")
        # In full, as the shop's manifests spell their observers' names.
        name = f"server.{self._field('service/server', '.metadata.namespace')}.svc.cluster.local."
        wait_until(
            f"the name {name} resolves to {address}",
            lambda: address in self._exec("friend", "getent", "hosts", name)[1].split(),
            timeout_s=_EFFECT_S,
        )
        if not self.is_sealed:
            return "a Service's name resolves"
        # The node's own resolver knows this name, so it resolves only if queries are forwarded.
        outside = self._field("pod/friend", ".spec.nodeName")
        if self._exec("friend", "getent", "hosts", f"{outside}.")[0] != _GETENT_NOT_FOUND:
            raise KubedrillError(f"a pod can resolve {outside}, which is a name outside cluster DNS")
        return "a Service's name resolves, and an outside name does not"

    def prove_network_policy(self) -> str:
        self._await_ready("server", "friend", "stranger")
        # By address, so that a failure of DNS cannot pass for a denial.
        url = f"http://{self._field('service/server', '.spec.clusterIP')}/"

        def expect(pod: str, exit_code: int, condition: str) -> None:
            curl = ("curl", "--silent", "--fail", "--max-time", "2", url)
            wait_until(condition, lambda: self._exec(pod, *curl)[0] == exit_code, timeout_s=_EFFECT_S)

        expect("stranger", 0, "a pod connects where there is no policy")
        self._apply("doctor-ingress.yaml")
        expect("stranger", _CURL_TIMED_OUT, "an ingress policy stops a pod that it does not list")
        expect("friend", 0, "an ingress policy admits the pod that it lists")
        self._apply("doctor-egress.yaml")
        expect("friend", _CURL_TIMED_OUT, "an egress policy stops a pod")
        return "allowed connections pass, and denied ones time out, for ingress and for egress"

    def prove_memory_limits(self) -> str:
        # By its exit code. Under the systemd cgroup driver, containerd at times reports an OOM kill as a plain error.
        exit_code = wait_until(
            "a pod that exceeds its memory limit ends",
            lambda: self._field("pod/glutton", ".status.containerStatuses[*].state.terminated.exitCode"),
            timeout_s=_START_S,
        )
        if exit_code != _KILLED:
            raise KubedrillError(f"a pod that took 256 MiB under a limit of 32 MiB exited with {exit_code}")
        return "a pod that exceeded its limit was killed"

    def prove_volumes(self) -> str:
        note = secrets.token_hex(8)
        self._await_ready("keeper")
        self.kubectl.run("exec", "--stdin", "keeper", "--", "tee", "/data/note", stdin=note.encode())
        self.kubectl.run("delete", "pod/keeper")
        self._apply("doctor.yaml")
        self._await_ready("keeper")
        if self._exec("keeper", "cat", "/data/note")[1] != note:
            raise KubedrillError("a file on a claimed volume was lost when its pod was replaced")
        return "a file on a claimed volume outlived its pod"

    def _apply(self, name: str, *flags: str) -> None:
        manifest = Template((_MANIFESTS / name).read_text()).substitute(image=self.image)
        self.kubectl.run("apply", "--filename=-", *flags, stdin=manifest.encode())

    def _await_ready(self, *pods: str) -> None:
        wait = ("wait", "--for=condition=Ready", f"--timeout={_START_S}s")
        self.kubectl.run(*wait, "pod", *pods, timeout_s=_START_S * len(pods) + 10)

    def _field(self, name: str, path: str) -> str:
        return self.kubectl.run("get", name, f"--output=jsonpath={{{path}}}")

    def _exec(self, pod: str, *command: str) -> tuple[int, str]:
        done = self.kubectl.attempt("exec", pod, "--", *command)
        return done.returncode, done.stdout.decode(errors="replace")
