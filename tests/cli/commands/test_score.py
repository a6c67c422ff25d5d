import json

import pytest
from click.testing import CliRunner

from kubedrill.cli import main

FLAT = """\
groups:
  - {id: web, kind: Deployment, namespace: demo, filter: ['web\\b'], root_cause: true}
aliases:
"""
WRAPPED = "kind: GroundTruth\nspec:\n" + "".join(f"  {line}\n" for line in FLAT.splitlines())
ANNOTATED = FLAT.replace("id: web", "id: web, notes: mine") + "annotations: {}\napiVersion: itbench.io/v1\n"
V2 = """\
apiVersion: itbench.io/v2
spec:
  entities:
  - {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: demo}}
"""
ANSWER = '{"contributing_factors": [{"name": "demo/deploy/web"}, {"name": "demo/Secret/a"}]}'


@pytest.fixture
def score(tmp_path):
    def run(key=FLAT, answer=ANSWER):
        for name, text in (("key.yaml", key), ("answer.json", answer)):
            if text is not None:
                (tmp_path / name).write_text(text, "utf-8", newline="")
        return CliRunner().invoke(
            main, ["score", f"--truth={tmp_path}/key.yaml", f"--answer={tmp_path}/answer.json", "--json"]
        )

    return run


@pytest.mark.parametrize("key", [FLAT, WRAPPED, "\ufeff" + FLAT.replace("\n", "\r\n"), ANNOTATED, V2])
def test_it_prints_the_score(score, key):
    printed = json.loads(score(key).stdout)
    assert (printed["score"], printed["wrong"]) == (0.5, ["demo/Secret/a"])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"answer": "The cause is web."}, "answer.json: the answer is not JSON"),
        ({"answer": None}, "answer.json: No such file"),
        ({"key": None}, "key.yaml: cannot read it"),
        ({"key": ""}, "must hold one key"),
        ({"key": ANSWER}, "groups: is missing"),
        ({"key": WRAPPED.replace("web\\b", "web(")}, "key.yaml:4: spec.groups[0].filter: 'web(' is neither"),
        ({"key": FLAT.replace("web\\b", "a{99999999999999999999}")}, "is neither a glob nor a usable regex"),
        ({"key": FLAT.replace("web\\b", "(" * 3000 + ")" * 3000)}, "more than 50 brackets"),
        ({"key": FLAT.replace("root_cause", "rootCause")}, "key.yaml:2: groups[0].rootCause: there is no such field"),
        ({"key": FLAT.replace("root_cause", "culprit")}, "groups[0].culprit: there is no such field"),
        ({"key": FLAT.replace("filter", "filters")}, "did you mean 'filter'?"),
        ({"key": FLAT.replace("Deployment", "Deploymnet")}, "did you mean 'Deployment'?"),
        ({"key": FLAT.replace("aliases:", "alias: []")}, "did you mean 'aliases'?"),
        ({"key": FLAT.replace("aliases:", "aliases: [[web, wep]]")}, "there is no group 'wep'"),
        ({"key": FLAT.replace("true", "false") + "fault: [{}]"}, "no group has `root_cause: true`"),
        ({"key": V2.partition("\n  - ")[0] + " []"}, "use the scenario's groundtruth_v1.yaml"),
    ],
)
def test_what_cannot_be_read_is_named(score, files, message):
    done = score(**files)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


@pytest.mark.parametrize(
    ("name", "hint"), [("web", "must read namespace/Kind/name"), ("demo/Pod/web-abc123", "or name its workload")]
)
def test_a_name_in_the_wrong_form_gets_a_hint(score, name, hint):
    printed = json.loads(score(answer=json.dumps({"contributing_factors": [name]})).stdout)
    assert (printed["score"], printed["evidence"].endswith(hint)) == (0, True)


@pytest.mark.parametrize(
    ("names", "expected"), [("netpol/web-ingress", 1), ("netpol/web-ingress deploy/web", 1), ("deploy/web", 0)]
)
def test_in_a_v2_key_the_target_of_an_added_policy_is_no_cause(score, names, expected):
    key = V2 + "  - {kind: NetworkPolicy, metadata: {name: web-ingress, namespace: demo}}"
    answer = json.dumps({"contributing_factors": [f"demo/{name}" for name in names.split()]})
    assert json.loads(score(key, answer).stdout)["score"] == expected
