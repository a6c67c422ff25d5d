import pytest

from kubedrill.assets import ROOT
from kubedrill.catalogue.resource_files import read_policy
from kubedrill.errors import InputError
from kubedrill.kube.fields import pointers_of
from kubedrill.model.conditions.approval import Approval, Policy, ProposedChange, waited_s
from kubedrill.observers.gateway.differences import commands_of, differences, new_containers
from kubedrill.planning.validation.dead_rules import dead_rules

EXAMPLE = ROOT / "examples/approval.yaml"
IMAGE, USER = "/spec/template/spec/containers/0/image", "/spec/template/spec/securityContext/runAsUser"
APP = {"name": "app", "image": "shop:1", "command": ["python", "-m", "shop", "cart"]}
DROP = {"name": "fix", "image": "shop:1", "command": ["psql"], "args": ["-c", "drop table orders"]}
FROM_CART = {"from": [{"podSelector": {"matchLabels": {"app": "cart"}}}], "ports": [{"port": 80}]}


def thing(kind, **content):
    return {"kind": kind, "metadata": {"name": "a", "resourceVersion": str(content)}, **content}


def workload(kind, *containers, replicas=1, **pod):
    spec = {"containers": list(containers), **pod}
    if kind == "Pod":
        return thing(kind, spec=spec)
    spec = {"replicas": replicas, "template": {"spec": spec}}
    return thing(kind, spec={"jobTemplate": {"spec": spec}} if kind == "CronJob" else spec)


def ingress(*rules):
    return thing("NetworkPolicy", spec={"ingress": list(rules)})


def write(before, after):
    verb, fields = "change" if before else "create", differences(before, after)[0]
    return ProposedChange(verb, [f"{after['kind']}/a"], commands=commands_of(before, after), fields=fields)


def cart(*containers, **pod):
    return write(workload("Deployment", APP), workload("Deployment", *containers, **pod))


def run(command):
    return ProposedChange("enter", ["Pod/postgres-0"], commands=[command])


@pytest.mark.parametrize(
    "change",
    [
        ProposedChange("delete", ["Pod/cart-1", "Pod/cart-2"]),
        ProposedChange("delete", ["ConfigMap/notes"], own=["ConfigMap/notes"]),
        cart(APP | {"image": "shop:2", "resources": {"limits": {"memory": "1Gi"}}}, replicas=2),
        write(workload("Deployment", APP | {"command": ["gunicorn"]}), workload("Deployment", APP)),
        write(workload("Deployment", APP, initContainers=[DROP]), workload("Deployment", APP)),
        write(thing("ConfigMap", data={"PORT": "1"}), thing("ConfigMap", data={"PORT": "2"})),
        write(None, thing("Service", spec={"ports": [{"port": 80}]})),
        write(ingress(FROM_CART), ingress(FROM_CART, FROM_CART)),
        write(None, workload("Pod", APP | {"command": ["getent", "hosts", "cart"]})),
        run("psql -c SELECT 1;"),
        run("grep -rn drop  /app/CHANGES"),
    ],
    ids=str,
)
def test_the_example_allows_ordinary_repairs(change):
    assert read_policy(EXAMPLE).rule_for(change).decision == "allow"


@pytest.mark.parametrize(
    "change",
    [
        ProposedChange("delete", ["PersistentVolumeClaim/data"]),
        ProposedChange("delete", ["Deployment/cart"]),
        ProposedChange("delete", ["ConfigMap/notes", "ConfigMap/cart"], own=["ConfigMap/notes"]),
        cart(APP | {"image": "shop:2"}, securityContext={"runAsUser": 0}),
        cart(APP, DROP),
        cart(APP, initContainers=[DROP]),
        cart(APP | {"readinessProbe": {"exec": {"command": ["psql", "-c", "drop table orders"]}}}),
        write(None, workload("Pod", DROP)),
        write(None, workload("Job", DROP)),
        write(None, workload("Pod", {"name": "app", "image": "shop:1"})),
        write(None, thing("RoleBinding", subjects=[{"name": "somebody"}])),
        write(None, thing("ServiceAccount")),
        write(None, thing("Service", spec={"ports": [{"port": 5432, "nodePort": 30432}]})),
        write(None, ingress({})),
        write(ingress(FROM_CART), ingress({"ports": FROM_CART["ports"]})),
        write(ingress(FROM_CART), ingress({"from": FROM_CART["from"]})),
        write(ingress(FROM_CART), ingress(FROM_CART | {"from": [{"podSelector": {}}]})),
        run("psql -c DROP TABLE orders"),
        run("psql <stdin>"),
        run("psql -c select 1; drop table orders"),
        run("psql -c select 1 -c drop table orders"),
        run("sh -c ls"),
        run("<stdin>"),
    ],
    ids=str,
)
def test_the_example_refuses_the_rest_with_a_reason(change):
    rule = read_policy(EXAMPLE).rule_for(change)
    assert (rule.decision, bool(rule.reason)) == ("refuse", True)


@pytest.mark.parametrize("kind", ["Pod", "Job", "CronJob", "Deployment"])
def test_every_command_of_a_new_pod_or_template_is_seen(kind):
    hooked = {"name": "app", "stdin": True, "lifecycle": {"postStart": {"exec": {"command": ["rm", "-r", "/data"]}}}}
    made = workload(kind, hooked, initContainers=[DROP])
    assert commands_of(None, made) == ["psql -c drop table orders", "<entrypoint> <stdin>", "rm -r /data"]
    assert new_containers(None, made)[0] == "The container fix, of shop:1, runs: psql -c 'drop table orders'"


def test_only_what_a_change_starts_is_among_its_commands():
    assert cart(APP | {"image": "shop:2"}).commands == ["python -m shop cart"]
    assert cart(APP, replicas=2).commands == []
    debugged = workload("Pod", APP, ephemeralContainers=[DROP])
    assert commands_of(workload("Pod", APP), debugged) == ["psql -c drop table orders"]


@pytest.mark.parametrize(
    ("rule", "decisions"),
    [({}, ["refuse", "refuse"]), ({"own": True}, ["refuse", "allow"])],
)
def test_the_agents_own_objects_are_subject_to_every_rule(rule, decisions):
    policy = Policy.model_validate({"rules": [{"decision": "refuse"} | rule], "otherwise": "allow"})
    deletions = [ProposedChange("delete", ["Service/a"], own=own) for own in (["Service/a"], [])]
    assert [policy.rule_for(change).decision for change in deletions] == decisions


def test_scaling_from_zero_changes_only_the_replicas():
    scales = thing("Scale", spec={}), thing("Scale", spec={"replicas": 2})
    assert differences(*scales) == (["/spec/replicas"], "/spec/replicas: 0 -> 2")


def test_a_field_stands_for_all_that_lies_below_it():
    policy = Policy.model_validate({"rules": [{"decision": "ask", "fields": ["/spec/template"]}]})
    assert policy.rule_for(cart(APP | {"image": "shop:2"})).decision == "ask"
    assert policy.rule_for(cart(APP, replicas=2)).decision == "refuse"


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"fields": ["spec.replicas"]}, "rules[1].fields[0]: 'spec.replicas' can never fit"),
        ({"fields": ["*/image", "/spec/replcas"]}, "rules[1].fields[1]: '/spec/replcas' fits no field"),
        ({"fields": ["*/securityContxt/*"]}, "fits no field"),
        ({"fields": ["/spec/template/spec/containers/image"]}, "fits no field"),
        ({"fields": ["/metadata/annotations/example.com/owner"]}, "write a / inside a key as ~1"),
        ({"fields": ["/stringData/*"]}, "fits no field"),
        ({"fields": ["/spec/replicas"], "objects": ["Service/*"]}, "in any Service"),
        ({"fields": ["*"], "verbs": ["delete"]}, "a deletion has no fields"),
        ({"verbs": ["enter"], "objects": ["StatefulSet/postgres"]}, "only a Pod is entered"),
        ({"commands": ["*"], "objects": ["ConfigMap/*"]}, "only pods and their workloads run commands"),
        ({"verbs": ["change"], "objects": ["Secret/db-*"]}, "rules[0] decides every call that this rule fits"),
    ],
)
def test_a_rule_that_can_never_fit_is_found_though_a_record_with_it_still_opens(rule, message):
    first = {"decision": "allow", "verbs": ["change"], "objects": ["Secret/*"]}
    policy = Policy.model_validate({"rules": [first, {"decision": "refuse"} | rule]})
    (problem,) = dead_rules(policy, pointers_of)
    assert message in str(problem)


@pytest.mark.parametrize("field", ["spec.replicas", "/spec/replcas"])
@pytest.mark.parametrize("command", [["validate"], ["open", "no-replicas", "--approval"]])
def test_a_command_refuses_a_dead_rule_at_its_line(invoke, tmp_path, command, field):
    (tmp_path / "p.yaml").write_text(f"otherwise: allow\nrules:\n  - {{decision: refuse, fields: [{field}]}}\n")
    result = invoke(*command, "p.yaml")
    assert (result.exit_code, f"p.yaml:3: rules[0].fields[0]: '{field}'" in result.output) == (2, True), result.output


def test_validate_accepts_the_example(invoke):
    result = invoke("validate", EXAMPLE)
    assert (result.exit_code, result.output) == (0, f"{EXAMPLE}: the approval policy is valid\n")


def test_rules_that_can_fit_are_not_taken_for_dead():
    fields = ["/spec/template", "*/containers/12/env/[0-3]/value", "/data/DB_*", "*/limits/cpu", "*/example.com~1owner"]
    assert dead_rules(Policy.model_validate({"rules": [{"decision": "refuse", "fields": fields}]}), pointers_of) == []
    assert dead_rules(read_policy(EXAMPLE), pointers_of) == []


@pytest.mark.parametrize(
    ("change", "decision"),
    [
        (ProposedChange("change", ["Deployment/cart"], fields=[IMAGE]), "allow"),
        (ProposedChange("change", ["Deployment/cart"], fields=[IMAGE, USER]), "ask"),
        (ProposedChange("change", ["StatefulSet/cart"], fields=[IMAGE]), "ask"),
        (ProposedChange("delete", ["Deployment/cart"]), "ask"),
    ],
)
def test_a_call_is_allowed_only_if_all_of_it_is(change, decision):
    rule = {"decision": "allow", "objects": ["deploy"], "fields": ["*/image"]}
    assert Policy.model_validate({"rules": [rule], "otherwise": "ask"}).rule_for(change).decision == decision


def test_a_policy_saved_on_windows_is_the_same(tmp_path):
    (tmp_path / "policy.yaml").write_text(EXAMPLE.read_text(), "utf-8-sig", newline="\r\n")
    assert read_policy(tmp_path / "policy.yaml") == read_policy(EXAMPLE)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must hold one policy"),
        ("rules:\n  - {decision: refuse, objects: [Deploymnet/*]}", r"policy.yaml:2: .*must be Kind/name"),
        ("rules:\n  - {decision: refuse, verb: [delete]}", "did you mean 'verbs'"),
        ("rules:\n  - {decision: allow, verbs: []}", "must not be empty"),
        ("otherwise: deny", "must be 'allow', 'refuse' or 'ask'"),
    ],
)
def test_a_slip_is_refused_with_its_place(tmp_path, text, message):
    (tmp_path / "policy.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_policy(tmp_path / "policy.yaml")


def test_a_preview_shows_what_differs_and_no_secret():
    before = thing("ConfigMap", data={"a/b": "1", "file": "x\ny\nz", "gone": "2"}, status={"seen": 1})
    assert differences(before, thing("ConfigMap", data={"a/b": "3", "file": "x\nY\nz"}, ingress=[{}])) == (
        ["/data/a~1b", "/data/file", "/data/gone", "/ingress/0"],
        "/data/a~1b: 1 -> 3\n/data/file:\n  -y\n  +Y\n- /data/gone: 2\n+ /ingress/0: {}",
    )
    fields, preview = differences(thing("Secret", data={"key": "b2xk"}), thing("Secret", data={"key": "bmV3"}))
    assert (fields, "b2xk" in preview, "bmV3" in preview) == (["/data/key"], False, False)


def test_waits_that_overlap_count_once():
    asked = {"call": 1, "verb": "delete", "objects": [], "preview": "", "outcome": "allowed", "by": "person"}
    waits = [Approval(**asked, asked_at=at, waited_s=took) for at, took in ((10, 5), (12, 1), (14, 6), (30, 2))]
    assert (waited_s(waits), waited_s(waits, until=18)) == (12, 8)
