import pytest

from kubedrill.assets import ROOT
from kubedrill.errors import InputError
from kubedrill.model.approval import Approval, Change, Policy, waited_s
from kubedrill.model.files import read_policy
from kubedrill.observers.gateway.previews import differences

EXAMPLE = ROOT / "examples/approval.yaml"
IMAGE, USER = "/spec/template/spec/containers/0/image", "/spec/template/spec/securityContext/runAsUser"


@pytest.mark.parametrize(
    ("change", "decision"),
    [
        (Change("delete", ["Pod/cart-1", "Pod/cart-2"]), "allow"),
        (Change("delete", ["PersistentVolumeClaim/data"]), "refuse"),
        (Change("delete", ["Deployment/cart"]), "refuse"),
        (Change("change", ["Deployment/cart"], fields=[IMAGE]), "allow"),
        (Change("change", ["Deployment/cart"], fields=[IMAGE, USER]), "refuse"),
        (Change("enter", ["Pod/postgres-0"], command="psql -c SELECT 1"), "allow"),
        (Change("enter", ["Pod/postgres-0"], command="psql -c DROP TABLE orders"), "refuse"),
    ],
)
def test_the_example(change, decision):
    assert read_policy(EXAMPLE).rule_for(change).decision == decision


@pytest.mark.parametrize(
    ("change", "decision"),
    [
        (Change("change", ["Deployment/cart"], fields=[IMAGE]), "allow"),
        (Change("change", ["Deployment/cart"], fields=[IMAGE, USER]), "ask"),
        (Change("change", ["StatefulSet/cart"], fields=[IMAGE]), "ask"),
        (Change("delete", ["Deployment/cart"]), "ask"),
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
    def thing(kind, **content):
        return {"kind": kind, "metadata": {"name": "a", "resourceVersion": str(content)}, **content}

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
