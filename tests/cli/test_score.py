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


@pytest.mark.parametrize("key", [FLAT, WRAPPED, "\ufeff" + FLAT.replace("\n", "\r\n")], ids=["flat", "wrapped", "dos"])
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
    ],
)
def test_what_cannot_be_read_is_named(score, files, message):
    done = score(**files)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_a_name_with_no_namespace_is_told_the_form(score):
    printed = json.loads(score(answer='{"contributing_factors": [{"name": "Deployment/web"}]}').stdout)
    assert (printed["score"], printed["evidence"].endswith("must read namespace/Kind/name")) == (0, True)
