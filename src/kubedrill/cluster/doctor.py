"""Checks with real pods that the cluster has the features that Faults and grading rely on.

A cluster can look healthy without them. For example, kindnet lets all traffic pass when it cannot enforce policies.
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
_POD_START_S = 90
_TAKE_EFFECT_S = 20
_CURL_TIMED_OUT = 28
_GETENT_NOT_FOUND = 2
_SIGKILL_EXIT_CODE = "137"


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
        for name, check in {
            "DNS": pods.check_dns,
            "NetworkPolicy": lambda: _check_policy_and_remember(cluster, pods),
            "memory limits": pods.check_memory_limits,
            "volumes": pods.check_volumes,
        }.items():
            progress(f"Checking {name}")
            try:
                checks.append(DoctorCheck(name, True, check()))
            except KubedrillError as error:
                checks.append(DoctorCheck(name, False, str(error)))
        return checks


def require_network_policy(cluster: Cluster, progress: Progress) -> None:
    """Raises unless the cluster enforces NetworkPolicy.

    A check that passed is remembered until the cluster is replaced or the set of its nodes' kernel versions changes.
    """
    if _policy_marker(cluster).exists() and _policy_marker(cluster).read_text() == _cluster_identity(cluster):
        return
    progress("Proving that the cluster enforces network policies")
    with _test_namespace(cluster) as pods:
        pods.create("--selector=app")
        try:
            _check_policy_and_remember(cluster, pods)
        except KubedrillError as error:
            raise KubedrillError(
                f"the cluster did not prove that it enforces network policies: {error}\n"
                "Without them agents are not confined and network faults do no harm, so no episode is played. "
                "kind's network plug-in needs a kernel with CONFIG_NFT_QUEUE: see docs/guides/set-up.md"
            ) from None


def _check_policy_and_remember(cluster: Cluster, pods: "DoctorPods") -> str:
    try:
        evidence = pods.check_network_policy()
    except KubedrillError:
        _policy_marker(cluster).unlink(missing_ok=True)
        raise
    write_whole(_policy_marker(cluster), _cluster_identity(cluster))
    return evidence


def _policy_marker(cluster: Cluster) -> Path:
    """Returns the file that names the cluster on which the NetworkPolicy check last passed."""
    return cluster.home / "policies-proven"


def _cluster_identity(cluster: Cluster) -> str:
    uid = cluster.kubectl.run("get", "namespace/kube-system", "--output=jsonpath={.metadata.uid}")
    kernels = cluster.kubectl.run("get", "nodes", "--output=jsonpath={.items[*].status.nodeInfo.kernelVersion}")
    return " ".join([uid, *sorted(set(kernels.split()))])


@contextmanager
def _test_namespace(cluster: Cluster) -> Iterator["DoctorPods"]:
    namespace = f"doctor-{secrets.token_hex(3)}"
    cluster.kubectl.run("create", "namespace", namespace)
    try:
        yield DoctorPods(
            cluster.kubectl.within(namespace), cluster.images.workbench, blocks_outside_dns=not cluster.context
        )
    finally:
        cluster.kubectl.run("delete", "namespace", namespace, "--wait=false")


@dataclass(frozen=True)
class DoctorPods:
    """The test pods of doctor.yaml. Each check returns its evidence, or raises an error that says what failed."""

    kubectl: Kubectl
    image: str
    blocks_outside_dns: bool = True
    """Whether cluster DNS must refuse outside names. An external cluster's workloads need to resolve them."""

    def create(self, *flags: str) -> None:
        # The API server admits no pod until a controller has created the default service account.
        self.kubectl.run("wait", "--for=create", "serviceaccount/default")
        self._apply("doctor.yaml", *flags)

    def check_dns(self) -> str:
        self._await_ready("allowed-client")
        address = self._field("service/server", ".spec.clusterIP")
        # The name is fully qualified, like the observers' names in the shop's manifests.
        name = f"server.{self._field('service/server', '.metadata.namespace')}.svc.cluster.local."
        wait_until(
            f"the name {name} resolves to {address}",
            lambda: address in self._exec("allowed-client", "getent", "hosts", name)[1].split(),
            timeout_s=_TAKE_EFFECT_S,
        )
        if not self.blocks_outside_dns:
            return "a Service's name resolves"
        # The node's own resolver knows this name, so it resolves only if queries are forwarded.
        outside = self._field("pod/allowed-client", ".spec.nodeName")
        if self._exec("allowed-client", "getent", "hosts", f"{outside}.")[0] != _GETENT_NOT_FOUND:
            raise KubedrillError(f"a pod can resolve {outside}, which is a name outside cluster DNS")
        return "a Service's name resolves, and an outside name does not"

    def check_network_policy(self) -> str:
        self._await_ready("server", "allowed-client", "denied-client")
        # The clients connect by IP address, so that a DNS failure is not mistaken for a denial.
        url = f"http://{self._field('service/server', '.spec.clusterIP')}/"

        def expect(pod: str, exit_code: int, condition: str) -> None:
            curl = ("curl", "--silent", "--fail", "--max-time", "2", url)
            wait_until(condition, lambda: self._exec(pod, *curl)[0] == exit_code, timeout_s=_TAKE_EFFECT_S)

        expect("denied-client", 0, "a pod connects where there is no policy")
        self._apply("doctor-ingress.yaml")
        expect("denied-client", _CURL_TIMED_OUT, "an ingress policy stops a pod that it does not list")
        expect("allowed-client", 0, "an ingress policy admits the pod that it lists")
        self._apply("doctor-egress.yaml")
        expect("allowed-client", _CURL_TIMED_OUT, "an egress policy stops a pod")
        return "allowed connections pass, and denied ones time out, for ingress and for egress"

    def check_memory_limits(self) -> str:
        # Only the exit code is reliable: under the systemd cgroup driver, containerd sometimes reports an OOM kill as a
        # plain error.
        exit_code = wait_until(
            "a pod that exceeds its memory limit ends",
            lambda: self._field("pod/memory-hog", ".status.containerStatuses[*].state.terminated.exitCode"),
            timeout_s=_POD_START_S,
        )
        if exit_code != _SIGKILL_EXIT_CODE:
            raise KubedrillError(f"a pod that took 256 MiB under a limit of 32 MiB exited with {exit_code}")
        return "a pod that exceeded its limit was killed"

    def check_volumes(self) -> str:
        note = secrets.token_hex(8)
        self._await_ready("volume-writer")
        self.kubectl.run("exec", "--stdin", "volume-writer", "--", "tee", "/data/note", stdin=note.encode())
        self.kubectl.run("delete", "pod/volume-writer")
        self._apply("doctor.yaml")
        self._await_ready("volume-writer")
        if self._exec("volume-writer", "cat", "/data/note")[1] != note:
            raise KubedrillError("a file on a persistent volume was lost when its pod was replaced")
        return "a file on a persistent volume outlived its pod"

    def _apply(self, name: str, *flags: str) -> None:
        manifest = Template((_MANIFESTS / name).read_text()).substitute(image=self.image)
        self.kubectl.run("apply", "--filename=-", *flags, stdin=manifest.encode())

    def _await_ready(self, *pods: str) -> None:
        wait = ("wait", "--for=condition=Ready", f"--timeout={_POD_START_S}s")
        self.kubectl.run(*wait, "pod", *pods, timeout_s=_POD_START_S * len(pods) + 10)

    def _field(self, name: str, path: str) -> str:
        return self.kubectl.run("get", name, f"--output=jsonpath={{{path}}}")

    def _exec(self, pod: str, *command: str) -> tuple[int, str]:
        done = self.kubectl.attempt("exec", pod, "--", *command)
        return done.returncode, done.stdout.decode(errors="replace")
