import json

import pytest

from kubedrill.assets import ROOT

POLICY = """
rules:
  - {decision: ask, objects: [NetworkPolicy/*]}
  - {decision: allow, verbs: [delete], own: true}
"""


@pytest.fixture
def check(invoke, tmp_path):
    def check(calls, *flags):
        (tmp_path / "policy.yaml").write_text(POLICY)
        (tmp_path / "calls.yaml").write_text("calls:\n" + "".join(f"  - {call}\n" for call in calls))
        return invoke("check", "policy", "policy.yaml", "calls.yaml", *flags)

    return check


def test_each_call_gets_its_decision_and_the_rule_that_made_it(check):
    calls = ["{verb: delete, object: networkpolicies/a}", "{verb: delete, object: Pod/a, own: true}"]
    done = check([*calls, "{verb: delete, object: Pod/a}"], "--json")
    decided = [(one["decision"], one["rule"], one["reason"]) for one in json.loads(done.stdout)["calls"]]
    assert (done.exit_code, decided) == (
        0,
        [("ask", 1, ""), ("allow", 2, ""), ("refuse", None, "No rule allows that.")],
    )


def test_an_unexpected_decision_fails(check):
    done = check(["{verb: enter, object: Pod/a, commands: [ls], expect: allow}"])
    assert done.exit_code == 1
    assert "enter Pod/a 'ls'\n  refuse, by `otherwise`, BUT allow WAS EXPECTED." in done.stdout


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("{verb: delete, object: Deploymnt/a}", "must be one object as Kind/name"),
        ("{verb: delete, object: Pod}", "must be one object as Kind/name"),
        ("{verb: change, object: Pod/a}", "give the `fields` that it sets"),
        ("{verb: enter, object: Pod/a}", "give the `commands` that it runs"),
        ("{verb: delete, object: Pod/a, commands: [ls]}", "a deletion has no fields or commands"),
    ],
)
def test_a_call_that_no_gateway_would_see_is_refused_with_its_line(check, call, words):
    done = check([call])
    assert (done.exit_code, words in done.stderr, "calls.yaml:2:" in done.stderr) == (2, True, True), done.stderr


def test_the_shipped_examples_get_what_they_expect(invoke):
    done = invoke("check", "policy", ROOT / "examples/approval.yaml", ROOT / "examples/approval-calls.yaml")
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (0, "Not as expected: 0 of 8")
