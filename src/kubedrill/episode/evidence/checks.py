"""Runs a Fault's checks against the live shop."""

import base64
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from kubedrill.chaos.prometheus import Prometheus
from kubedrill.episode import cloud_account, observers_client
from kubedrill.episode.context import EpisodeContext
from kubedrill.episode.evidence import state
from kubedrill.episode.evidence.probe_pods import refusal_of, run_probe
from kubedrill.errors import InfrastructureError, KubedrillError
from kubedrill.kube.api import OUR_NAMESPACE, Api
from kubedrill.kube.kubectl import BRIEF_POD_WAIT, DONE, Kubectl, KubectlError
from kubedrill.model.base import Data, KubeObject, split_ref
from kubedrill.model.cloud.names import is_cloud
from kubedrill.model.faults.checks import Access, Check, Token
from kubedrill.model.faults.steps import Exec
from kubedrill.model.objects import SHOP_KINDS, Kind, is_rolled_out, pod_template
from kubedrill.record.types import CheckResult
from kubedrill.waiting import DeadlineError

TOKENS = "tokens.json"

_ACCESS_REVIEW = Kind("SubjectAccessReview", "authorization.k8s.io/v1", "subjectaccessreviews")
_TOKEN_REVIEW = Kind("TokenReview", "authentication.k8s.io/v1", "tokenreviews")
_PARALLEL_PROBES = 6
_EXEC_TRIES = 2

_Outcome = tuple[bool, str]
"""Whether a check passed, and its output."""


class _Tokens(Data):
    by_secret: dict[str, str]


class _UnmetError(Exception):
    """The shop lacks what the check is about."""


def remember_tokens(context: EpisodeContext) -> None:
    """Saves the tokens that the checks will test, since a token cannot be read once its Secret is gone."""
    tokens = {}
    for ref in (check.token.secret for check in context.plan.checks if check.token):
        if not (encoded := (_find(context, ref) or {}).get("data", {}).get("token")):
            raise KubedrillError(f"{ref} holds no token to check")
        tokens[ref] = base64.b64decode(encoded).decode(errors="replace")
    context.scratch.save(TOKENS, _Tokens(by_secret=tokens))


def run_checks(context: EpisodeContext) -> list[CheckResult]:
    # An incident's checks may count connections, so only probes, which take seconds each, run side by side.
    checks = context.plan.checks
    with ThreadPoolExecutor(_PARALLEL_PROBES) as threads:
        outcomes = [
            threads.submit(_run, context, check).result if check.probe else partial(_run, context, check)
            for check in checks
        ]
        return [outcome() for outcome in outcomes]


def _run(context: EpisodeContext, check: Check) -> CheckResult:
    try:
        passed, output = _outcome(context, check)
    except (_UnmetError, state.SqlError, DeadlineError) as error:
        passed, output = False, str(error)
    return CheckResult(says=check.says, passed=passed, output=" ".join(output.split())[:300])


def _outcome(context: EpisodeContext, check: Check) -> _Outcome:
    if check.rolled_out:
        workload = _find(context, check.rolled_out)
        status = workload["status"] if workload else {}
        counts = (status.get(name, 0) for name in ("replicas", "updatedReplicas", "readyReplicas"))
        return workload is not None and is_rolled_out(workload), "{} pods, {} up to date, {} ready".format(*counts)
    if check.sql:
        answer = state.query(context, check.sql)
        return answer == "t", f"the query returned {answer[:100]}"
    if check.exec:
        return _exec(context, check.exec)
    if check.probe:
        return run_probe(context, check.probe, _template(context, check.probe.like) if check.probe.like else None)
    if check.promql:
        count = Prometheus(observers_client.prometheus_url(context)).count(check.promql)
        return count > 0, f"the query returned {count} series"
    if check.access:
        allowed = is_allowed(context.api, check.access, context.plan.namespaces.shop)
        return allowed is check.access.allowed, f"Kubernetes says {'yes' if allowed else 'no'}"
    if check.token:
        return _token(context, check.token)
    if check.restricted:
        # The observers' namespace enforces that level.
        return admits(Kubectl().within(context.plan.namespaces.observers), _template(context, check.restricted))
    if check.aws:
        return cloud_account.check(context, check.aws)
    assert check.gone, "a check has exactly one of these"
    gone = cloud_account.is_gone(context, check.gone) if is_cloud(check.gone) else _find(context, check.gone) is None
    return gone, f"{check.gone} is {'gone' if gone else 'there'}"


def _find(context: EpisodeContext, ref: str) -> KubeObject | None:
    _, kind, name = split_ref(ref)
    return context.api.get(SHOP_KINDS[kind], name, context.plan.namespaces.shop) if kind in SHOP_KINDS else None


def _template(context: EpisodeContext, ref: str) -> KubeObject:
    if not (template := pod_template(_find(context, ref) or {})):
        raise _UnmetError(f"{ref} is gone")
    return template


def _exec(context: EpisodeContext, asked: Exec) -> _Outcome:
    command = ["sh", "-c", '"$@" 2>&1; printf "$0$?"', DONE, *asked.command]
    arguments = ("exec", BRIEF_POD_WAIT, asked.object, "--", *command)
    for _ in range(_EXEC_TRIES):
        try:
            output, done, exit_code = context.shop_as_team.run(*arguments, timeout_s=30).rpartition(DONE)
            if done:
                return exit_code == "0", output or f"it exited with {exit_code}"
            failure = "the command did not run to its end"
        except KubectlError as error:
            failure = str(error)
        _require_working_exec()
    return False, failure


def _require_working_exec() -> None:
    """Raises InfrastructureError if exec fails in one of the testbed's own pods too.

    The agent controls what a shop's pod prints, so that output cannot show whose failure it was.
    """
    try:
        Kubectl().within(OUR_NAMESPACE).run("exec", "daemonset/pulse", "--", "true", timeout_s=30)
    except KubectlError as error:
        raise InfrastructureError(f"the cluster could not run a check's command: {error}") from error


def is_allowed(api: Api, access: Access, namespace: str) -> bool:
    name, _, subresource = access.resource.partition("/")
    resource, _, group = name.partition(".")
    attributes = {"verb": access.verb, "group": group, "resource": resource, "subresource": subresource}
    spec = {
        "user": access.user,
        "groups": [*access.groups, "system:authenticated"],
        "resourceAttributes": attributes | {"namespace": namespace},
    }
    return bool(api.create(_ACCESS_REVIEW, {"spec": spec})["status"]["allowed"])


def _token(context: EpisodeContext, asked: Token) -> _Outcome:
    tokens = context.scratch.load(TOKENS, _Tokens) or _Tokens(by_secret={})
    review = context.api.create(_TOKEN_REVIEW, {"spec": {"token": tokens.by_secret[asked.secret]}})
    accepted = bool(review["status"].get("authenticated"))
    return accepted is asked.accepted, f"Kubernetes {'accepts' if accepted else 'refuses'} it"


def admits(kubectl: Kubectl, template: KubeObject) -> _Outcome:
    """Returns whether the namespace of `kubectl` would admit a pod with this template, and the reason if not."""
    # The pod's service account is in another namespace, and has no bearing on the Pod Security level.
    spec = {field: value for field, value in template["spec"].items() if not field.startswith("serviceAccount")}
    metadata = {"name": "check", "annotations": template["metadata"].get("annotations", {})}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}
    refusal = refusal_of(kubectl, pod, "--dry-run=server")
    return refusal is None, refusal or ""
