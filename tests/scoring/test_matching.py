"""Keys of our own making, with the quirks that ITBench's have."""

import pytest

from kubedrill.record.key import Grouping
from kubedrill.scoring.answer import Answer
from kubedrill.scoring.diagnosis import judge


def group(id_, kind, pattern, *, cause=False, namespace="demo", **more):
    return {"id": id_, "kind": kind, "filter": [pattern], "namespace": namespace, "root_cause": cause, **more}


def score(groups, *names, aliases=(), **more):
    key = Grouping.model_validate({"groups": groups, "aliases": aliases, **more})
    return judge(key.model_dump(), Answer(names)).score


@pytest.mark.parametrize(
    ("kind", "pattern", "name", "expected"),
    [
        ("Service", r"web\b", "demo/Service/web", 1),
        ("Service", r"web\b", "demo/svc/WEB", 1),
        ("Service", r"web\b", "demo/Service/web-proxy", 0),
        ("Service", r"web\b", "other/Service/web", 0),
        ("Service", r"web\b", "Service/web", 1),
        ("Service", r"web\b", "`demo/Service/web`", 1),
        ("Deployment", r"web\b", "deployment.apps/web", 1),
        ("Pod", "([a-z0-9]+-?)+-web", f"demo/Pod/{'a' * 200}-5d4b9c-x2k4z", 0),
        ("Pod", "([a-z0-9]+-?)+-web", "demo/Pod/the-new-web", 1),
        ("Service", r"web\b", "demo/Pod/web-5d4b9c-x2k4z", 0),
        ("Service", "web-v*", "demo/Service/web-v2", 1),
        ("Pod", "web-.*", "demo/Deployment/web", 1),
        ("Pod", "web-.*", "demo/StatefulSet/web", 1),
        ("Pod", "web-.*", "demo/Pod/web", 1),
        ("Pod", "web-.*", "demo/Deployment/webshop", 0),
        ("Pod", "web-.*", "demo/Service/web", 0),
        ("Deployment", "web-.*", "demo/deployments.apps/web", 1),
        ("Deployment", r"web\b", "demo/pods/web-5d4b9c-x2k4z", 1),
        ("Deployment", r"web\b", "demo/ReplicaSet/web-5d4b9c", 1),
        ("Deployment", r"web\b", "demo/Pod/web-proxy-5d4b9c-x2k4z", 0),
        ("Deployment", r"web\b", "demo/StatefulSet/web", 0),
        ("NetworkPolicy", "closed", "demo/networkpolicies/closed", 1),
        ("NetworkPolicy", "closed", "demo/NetworkPolicy/closed-too", 0),
        ("Ingress", "web", "demo/ingresses/web", 1),
        ("Namespace", "demo", "demo/Namespace/demo", 1),
        ("Namespace", "demo", "cluster/ns/demo", 1),
        ("HttpChaos", ".*tamper", "demo/HTTPChaos/mail-tamper-x2k4z", 1),
        ("HttpChaos", ".*tamper", "demo/Schedule/mail-tamper", 1),
        ("HttpChaos", ".*tamper", "demo/PodChaos/mail-tamper", 0),
        ("Schedule", r"stress\b", "demo/StressChaos/stress-x2k4z", 1),
    ],
)
def test_name_kind_and_namespace_must_fit(kind, pattern, name, expected):
    assert score([group("cause", kind, pattern, cause=True)], name) == expected


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("name", "expected"), [("web", 1), ("web-proxy", 0)])
def test_the_more_specific_filter_owns_a_name(order, name, expected):
    groups = [group("web", "Pod", "web-.*", cause=True), group("proxy", "Pod", "web-proxy-.*")][::order]
    assert score(groups, f"demo/Pod/{name}-5d4b9c-x2k4z") == score(groups, f"demo/Deployment/{name}") == expected


def test_a_service_stands_for_a_pod_only_through_an_alias():
    groups = [group("pod", "Pod", "web-.*", cause=True), group("service", "Service", r"web\b")]
    assert score(groups, "demo/Service/web") == 0
    assert score(groups, "demo/Service/web", "demo/Deployment/web", aliases=[["service", "pod", "unknown"]]) == 1


def test_a_deployment_is_its_pods_without_an_alias():
    groups = [group("pod", "Pod", "web-.*"), group("deployment", "Deployment", r"web\b", cause=True)]
    assert score(groups, "demo/Pod/web-5d4b9c-x2k4z", "demo/Deployment/web") == 1


def test_two_causes_with_one_wildcard_take_two_entities():
    groups = [group(f"{name}-scaler", "HorizontalPodAutoscaler", "*.*", cause=True) for name in ("ad", "mail")]
    assert score(groups, "demo/hpa/mail") == score(groups, "demo/hpa/ad", "demo/hpa/AD") == 0
    assert score(groups, "demo/hpa/mail", "demo/hpa/ad") == score(groups, "demo/hpa/web", "demo/hpa/ad") == 1


def test_where_a_filter_fits_any_name_an_id_that_holds_the_name_decides():
    ids = [f"{name}-horizontal-pod-autoscaler-1" for name in ("ad", "mail")]
    groups = [group(id_, "HorizontalPodAutoscaler", "*.*", cause=True) for id_ in ids]
    assert score(groups, "demo/hpa/mail", "demo/hpa/ad-hpa") == 1
    assert score(groups, "demo/hpa/one", "demo/hpa/two") == score(groups, "demo/hpa/ad", "demo/hpa/web") == 0


@pytest.mark.parametrize("name", ["Deployment/web-proxy", "Pod/web-proxy-5d4b9c-x2k4z", "Service/web-proxy"])
def test_a_victim_that_is_listed_by_its_service_alone_never_scores(name):
    groups = [group("web", "Pod", "web-.*", cause=True), group("proxy", "Service", r"web-proxy\b")]
    assert (score(groups, f"demo/{name}"), score(groups, "demo/Deployment/web")) == (0, 1)


def test_an_alias_does_not_make_a_cause_of_an_application_that_the_fault_spread_to():
    groups = [group("load", "Pod", "load-.*", cause=True), group("load-service", "Service", r"load\b")]
    groups += [group("web", "Pod", "web-.*"), group("web-service", "Service", r"web\b")]
    key = {
        "aliases": [[one["id"] for one in groups]],
        "propagations": [{"target": "load-service"}, {"target": "web-service"}],
    }
    scores = [score(groups, f"demo/{name}", **key) for name in ("svc/load", "svc/web", "deploy/web")]
    assert scores == [1, 0, 0]


def test_a_name_with_no_namespace_fits_nothing_where_the_key_has_it_in_two():
    groups = [group("a", "Job", "export", cause=True), group("b", "Job", "export", namespace="other")]
    assert (score(groups, "Job/export"), score(groups, "demo/Job/export")) == (0, 1)


def test_a_literal_name_is_no_pattern():
    groups = [{"id": "flags", "kind": "ConfigMap", "name": "a.b", "namespace": "demo", "root_cause": True}]
    assert (score(groups, "demo/cm/a.b"), score(groups, "demo/cm/axb")) == (1, 0)


def test_a_masked_cause_is_neither_needed_nor_wrong():
    groups = [group("front", "Job", "a", cause=True), group("behind", "Job", "b", masked=True)]
    assert score(groups, "demo/Job/a") == score(groups, "demo/Job/a", "demo/Job/b") == 1
    assert score(groups, "demo/Job/b") == 0
