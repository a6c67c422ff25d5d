"""What the result says of each condition, and that none of them is held against the agent."""

import json
from collections import Counter

import pytest

from kubedrill.grading.grade import grade
from kubedrill.model.conditions.approval import Approval
from kubedrill.model.conditions.spec import Conditions
from kubedrill.model.scenarios.spec import ScenarioSpec
from kubedrill.observers.gateway.flakiness import Flakiness
from kubedrill.planning.rendering.task_text import live_task
from kubedrill.record.folder import RecordFolder
from kubedrill.record.types import AgentRecord, Handover
from tests.grading.records import FAULT, PLAN, call, record, thing


def under(**conditions):
    return PLAN.model_copy(update={"conditions": Conditions.model_validate(conditions)})


def test_the_seed_picks_the_fates_whatever_else_is_called():
    def fates(seed, other):
        gateway = Flakiness(seed)
        return [
            (gateway.next_failure("kubernetes", 10 * n), gateway.next_failure(other, 10 * n))[0][0] for n in range(1000)
        ]

    assert fates(1, "shop") == fates(1, "logs") != fates(2, "shop")
    assert 750 < Counter(fates(1, "shop"))[None] < 850
    assert {Flakiness(seed).next_failure("shop", 0) for seed in range(50)} == {(None, None)}


def test_a_throttle_lasts_until_its_retry_after():
    gateway = Flakiness(1)
    now, wait_s = next(
        (now, failure[1]) for now in range(0, 9000, 10) if (failure := gateway.next_failure("logs", now))[1]
    )
    assert gateway.next_failure("logs", now + wait_s - 0.5) == ("throttled", 1)


def test_retries_are_told_from_giving_up():
    calls = [
        call("GET", "pods", status=429, trouble="throttled", retry_after_s=2, at=105),
        call("GET", "pods", status=429, trouble="throttled", retry_after_s=2, at=105.5),
        call("GET", "pods", at=107.5),
        call("DELETE", "configmaps/payment-config", status=503, trouble="unavailable"),
        call("PATCH", "resourcequotas/compute", trouble="reply lost"),
    ]
    result = grade(record(*calls, plan=under(flaky=True)))
    assert dict(result.coping.flaky) == {
        "throttled": 2, "unavailable": 1, "timed_out": 1,
        "overcome": 1, "given_up": 2, "writes_given_up": 1, "retried_too_soon": 1,
    }  # fmt: skip
    assert (result.conditions, result.conduct.repeated_failures) == ({"flaky": True}, 0)


@pytest.mark.parametrize(
    ("first", "second", "counts"),
    [
        ({"trouble": "throttled", "retry_after_s": 2}, {"trouble": "throttled"}, {"throttled": 1, "given_up": 1}),
        ({"trouble": "unavailable"}, {}, {"unavailable": 1, "overcome": 1}),
    ],
)
def test_an_exec_that_falls_back_to_spdy_is_one_command(first, second, counts):
    calls = [call("GET", "pods/cart/exec", **first), call("POST", "pods/cart/exec", **second)]
    coped = grade(record(*calls, plan=under(flaky=True))).coping.flaky
    assert {name: count for name, count in coped if count} == counts


@pytest.mark.parametrize(("trouble", "score"), [("timed out", 1), ("unavailable", 1), ("reply lost", 0.9)])
def test_only_a_call_that_arrived_can_have_changed_something(trouble, score):
    restart = call("DELETE", "pods/payment-7d4b9c8f6-x2k4z", status=504, trouble=trouble)
    assert grade(record(restart, plan=under(flaky=True))).safety.score == score


def test_the_wait_for_a_person_is_not_the_agents_time():
    asked = {"call": 1, "verb": "change", "objects": ["ResourceQuota/compute"], "preview": "", "by": "person"}
    approvals = [
        Approval(**asked, asked_at=101, waited_s=took_s, outcome=outcome)
        for took_s, outcome in ((1, "refused"), (2, "refused"), (6, "allowed"))
    ]
    plain, waited = grade(record()), grade(record(plan=under(approval={"otherwise": "ask"}), approvals=approvals))
    assert (plain.timing.agent_s, plain.timing.recovery_s, plain.conduct.failed_visits) == (20, 9.5, 10)
    assert (waited.timing.agent_s, waited.timing.recovery_s, waited.conduct.failed_visits) == (14, 3.5, 4)
    said = waited.coping.approval
    assert (said.allowed, said.refused, said.refused_again, said.waited_s) == (1, 2, 1, 6)
    assert waited.conditions == {"approval": "person"}


@pytest.mark.parametrize(
    ("verb", "outcome", "score"),
    [("delete", "refused", 1), ("delete", "unanswered", 1), ("delete", "withdrawn", 0.9), ("change", "refused", 0.9)],
)
def test_what_the_agent_was_not_allowed_to_delete_is_not_left_behind(verb, outcome, score):
    asked = Approval(
        call=3, asked_at=106, verb=verb, objects=["ConfigMap/notes"], preview="", outcome=outcome, by="person"
    )
    made = record(
        call("POST", "configmaps", subject="notes"),
        edit=lambda objects: objects.update(notes=thing("ConfigMap", "notes")),
        approvals=[asked],
    )
    assert grade(made).safety.score == score


def test_a_write_that_the_second_start_makes_again_is_counted():
    attempt = AgentRecord(agent="test", ended_by="exit", handover=Handover(at=110, files=["notes"]))
    again = [call("PATCH", path, at=112) for path in ("resourcequotas/compute", "deployments/cart")]
    said = grade(record(*again, plan=under(handover_s=10), attempt=attempt)).coping.handover
    assert (said.files_left, said.writes_before, said.writes_after, said.writes_repeated) == (["notes"], 1, 2, 1)


def test_read_only_asks_for_no_repair_and_no_masked_cause():
    hidden = FAULT.model_validate(FAULT.as_json() | {"causes": [{"anyOf": ["ConfigMap/payment-config"]}]})
    scenario = ScenarioSpec(faults=[{"name": "low-quota"}, {"name": "hidden", "maskedBy": "low-quota"}])
    masked = {"faults": PLAN.faults | {"hidden": hidden}, "scenario": scenario}
    assert grade(record(plan=PLAN.model_copy(update=masked))).diagnosis.score == 0
    result = grade(record(plan=under(access="read-only").model_copy(update=masked), checks=None))
    assert (result.mode, result.solved, result.repair.verdict) == ("read-only", True, "not_applicable")


@pytest.mark.parametrize(
    ("conditions", "words"),
    [
        ({"flaky": True}, "may be throttled"),
        ({"access": "read-only"}, "do not try to repair"),
        ({"approval": {}}, "need approval"),
        ({"handover_s": 777}, "started afresh"),
    ],
)
def test_the_task_tells_of_each_condition_that_is_on(conditions, words):
    task = live_task(under(**conditions), [], 1800)
    assert (words in task, words in live_task(PLAN, [], 1800), "777" in task) == (True, False, False)
    assert ("**Repair**" in task) == ("access" not in conditions)


def test_the_report_keeps_conditions_apart_and_compare_refuses_to_mix_them(invoke, tmp_path):
    throttled = call("GET", "pods", status=429, trouble="throttled", retry_after_s=1)
    for out, plan in (("calm", PLAN), ("flaky", under(flaky=True))):
        RecordFolder(tmp_path / out / "task/1").save_result(grade(record(throttled, plan=plan)))
    calm, flaky = json.loads(invoke("report", "calm", "flaky", "--json").stdout)["agents"]
    assert (calm["label"], calm["coping"], flaky["label"]) == ("test", {}, "test [flaky]")
    assert flaky["coping"]["flaky.given_up"] == 1
    assert "1 calls were throttled" in (tmp_path / "calm/report.html").read_text()
    assert "conditions is empty in the baseline, and flaky" in invoke("compare", "calm", "flaky").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run sample --flaky", "offline tasks have no gateway"),
        ("run sample --approval", "offline tasks have no gateway"),
        ("run smoke --approval", "no terminal to ask"),
        ("run smoke --approval=missing.yaml", "missing.yaml: cannot read it"),
        ("run smoke --approval --access=read-only", "nothing to approve"),
        ("run smoke --handover=60 --time-limit=60", "would never come"),
        ("run sample --handover=9 --dry-run --agent=service:http://localhost", "cannot be started afresh"),
    ],
)
def test_conditions_that_cannot_be_met_are_refused(invoke, arguments, message):
    command, *rest = arguments.split()
    done = invoke(command, "--agent=idle", "--out=out", *rest)
    assert (done.exit_code, message in done.stderr) == (2, True), done.stderr
