import pytest

from kubedrill.agents.baselines.reference import reference_script
from kubedrill.catalogue.lookup import find_task
from kubedrill.catalogue.resource_files import read_role
from kubedrill.errors import InputError
from kubedrill.model.conditions.roles import PolicyRule, Request, allows
from kubedrill.model.conditions.spec import Conditions
from kubedrill.planning.access import under_conditions
from kubedrill.planning.rendering.manifests import render_for
from kubedrill.planning.rendering.task_text import live_task

PRODUCTION = Conditions(access="production")
EVERYTHING = PolicyRule(api_groups=["*"], resources=["*"], verbs=["*"])
READING = PolicyRule(api_groups=["*"], resources=["*"], verbs=["get", "list", "watch"])
ROLE_FILE = """
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: sre, labels: {team: sre}}
rules:
  - {nonResourceURLs: [/metrics], verbs: [get]}
  - {apiGroups: [apps, argoproj.io], resources: [deployments, rollouts], verbs: [get, patch]}
---
kind: ClusterRoleBinding
metadata: {name: sre}
"""


def plan_of(name, conditions):
    return under_conditions(find_task(name).dry_run(), conditions)


@pytest.mark.parametrize(
    ("right", "allowed"),
    [
        ("get secrets", False),
        ("list secrets", False),
        ("create pods/exec", False),
        ("get pods/exec", False),
        ("create pods/portforward", False),
        ("patch pods/ephemeralcontainers", False),
        ("create pods", False),
        ("create jobs.batch", False),
        ("patch statefulsets.apps", False),
        ("create rolebindings.rbac.authorization.k8s.io", False),
        ("get pods/log", True),
        ("patch deployments.apps/scale", True),
    ],
)
def test_the_production_role(right, allowed):
    assert allows(plan_of("missing-image", PRODUCTION).role, Request.parse(right)) is allowed


def test_a_users_wildcard_gives_no_more_than_write_access():
    role = plan_of("missing-image", Conditions(role=[EVERYTHING])).role
    rights = ("get secrets", "get pods/proxy", "create serviceaccounts/token", "bind roles.rbac.authorization.k8s.io")
    assert [allows(role, Request.parse(right)) for right in rights] == [True, False, False, False]


def test_the_agent_is_bound_to_its_role_and_not_to_the_owners():
    objects = render_for(plan_of("missing-image", PRODUCTION), "namespaces", gateway_ports=[1])
    bindings = [one for one in objects if any(who["name"] == "responder" for who in one.get("subjects", []))]
    (role,) = (one for one in objects if one["kind"] == "Role")
    assert [one["roleRef"]["name"] for one in bindings] == [role["metadata"]["name"]]
    assert {"apiGroups": [""], "resources": ["pods"], "verbs": ["delete"], "resourceNames": []} in role["rules"]


def test_a_repair_that_the_role_cannot_make_is_not_graded_and_the_task_reads_the_same():
    able, unable = plan_of("missing-image", PRODUCTION), plan_of("dropped-index", PRODUCTION)
    assert (able.diagnosis_only, unable.diagnosis_only) == (False, True)
    assert "kubectl" not in reference_script(unable)
    assert live_task(able, [], 60) == live_task(unable, [], 60)
    assert "superuser" not in live_task(able, [], 60)


@pytest.mark.parametrize(("name", "is_graded"), [("compute", True), ("another", False)])
def test_a_rule_for_named_objects_counts_for_those_alone(name, is_graded):
    quota = PolicyRule(api_groups=[""], resources=["resourcequotas"], verbs=["patch"], resource_names=[name])
    pods = PolicyRule(api_groups=["apps"], resources=["*"], verbs=["*"])
    assert plan_of("memory-quota", Conditions(role=[READING, quota, pods])).diagnosis_only is not is_graded


def test_a_ticket_that_the_role_cannot_do_is_refused_with_what_it_lacks():
    with pytest.raises(InputError, match=r"cannot be done with this access, which lacks: .*delete"):
        find_task("revoke-access").require_playable(Conditions(role=[READING]))


def test_a_role_is_read_as_it_is_kept_in_a_cluster(tmp_path):
    (tmp_path / "role.yaml").write_text(ROLE_FILE)
    (rule,) = read_role(tmp_path / "role.yaml")
    assert rule.resources == ["deployments", "rollouts"]
    assert Conditions(role=[rule]).named["access"] != Conditions(role=[READING]).named["access"]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("kind: ConfigMap", "holds no Role"),
        ("kind: ClusterRole\naggregationRule: {}\nrules: null", "holds no Role"),
        (ROLE_FILE.replace("verbs: [get, patch]", "verb: [get]"), r"rules\[1\]"),
    ],
)
def test_a_file_without_usable_rules_says_so(tmp_path, text, says):
    (tmp_path / "role.yaml").write_text(text)
    with pytest.raises(InputError, match=says):
        read_role(tmp_path / "role.yaml")


@pytest.mark.parametrize("name", ["memory-quota", "revoke-access"])
def test_an_agent_that_answers_in_prose_is_asked_for_no_file(name):
    assert "agent_output.json" in live_task(plan_of(name, Conditions()), [], 60)
    assert "agent_output.json" not in live_task(plan_of(name, Conditions(answer="prose")), [], 60)
