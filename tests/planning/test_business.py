import subprocess

import pytest
import yaml
from pydantic import ValidationError

from kubedrill.apps.shop.business import draw_terms
from kubedrill.apps.shop.releases import edited_files
from kubedrill.catalogue.listing import shipped_faults, shipped_specs
from kubedrill.catalogue.lookup import Task
from kubedrill.certification.fairness import judge_method
from kubedrill.grading.key import key_of
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.objects import by_ref
from kubedrill.model.problems import ProblemsError
from kubedrill.planning.dry_run import DryRun
from kubedrill.planning.filling.complications import complicated, fitting
from kubedrill.planning.filling.releases import releases_of
from kubedrill.planning.planner import filled_as_usual, usual_app
from kubedrill.planning.rendering.repository import repository
from kubedrill.planning.rendering.task_text import live_task
from kubedrill.planning.validation.soundness import problems_of
from kubedrill.scoring.diagnosis import judge_text

FAULTS = {name: fault for name, (fault, _) in shipped_faults().items() if fault.spec.consequences}
SPECS = {name: fault.spec for name, fault in FAULTS.items()}


def plan_of(name, seed=0):
    return Task.alone(FAULTS[name], seed).dry_run()


def test_the_task_is_the_same_for_every_incident_but_for_its_page():
    texts = {live_task(plan_of(name), [], 1800).partition("Alerts can be false")[2] for name in SPECS}
    assert len(texts) == 1
    assert "/handbook" in texts.pop()


def test_the_handbook_states_a_rule_exactly_when_it_is_graded():
    plans = [plan_of("split-charges", seed) for seed in range(6)]
    stated = {(plan.business.terms.tells_customers, "gets a note" in plan.business.handbook) for plan in plans}
    assert stated == {(True, True), (False, False)}
    assert len({draw_terms(seed).model_dump_json() for seed in range(50)}) == 50


@pytest.mark.parametrize("name", SPECS)
def test_every_release_is_python_and_the_first_fix_is_told_only_the_method(name):
    for edits in releases_of(SPECS[name]).values():
        for path, text in edited_files(edits).items():
            compile(text if path.endswith(".py") else "", path, "exec")
    assert judge_method(SPECS[name]).verdict == "pass"


def test_a_fix_that_is_told_a_value_of_the_seed_is_unfair():
    told = SPECS["runaway-refunds"].as_json() | {"fixes": {"told": [{"shell": "echo ${first} $${HOME}"}]}}
    assert "is told first," in judge_method(FaultSpec.model_validate(told)).evidence


def test_naming_a_waiting_cause_neither_earns_nor_costs():
    plan = plan_of("overwritten-tokens")

    def score(*names):
        answer = str({"contributing_factors": [{"name": f"Secret/{name}-token"} for name in names]}).replace("'", '"')
        return judge_text(key_of(plan).model_dump(), answer)[0].score

    assert [score("cards"), score("cards", "mail"), score("mail")] == [1, 1, 0]


def test_the_repository_ends_at_the_manifests_that_the_shop_runs(tmp_path):
    plan = plan_of("runaway-refunds")

    def git(*arguments, stdin=None):
        return subprocess.run(["git", "-C", tmp_path, *arguments], input=stdin, capture_output=True, check=True).stdout

    git("init", "--bare")
    git("fast-import", stdin=repository(plan, 1_800_000_000))
    shop = DryRun(by_ref(plan.app.objects), plan.namespaces.shop, may_leave=False)
    assert not any(map(shop.run, plan.setup + plan.changes))
    for ref in (ref for ref in shop.objects if not ref.startswith("Secret/")):
        assert yaml.safe_load(git("show", f"main:manifests/{ref.lower()}.yaml")) == shop.objects[ref]
    assert b"SealedSecret" not in git("log", "--patch", "main", "--", "manifests")
    subjects = git("log", "--format=%s", "main").decode().splitlines()
    assert len(subjects) > 20
    assert not subjects[0].startswith("Refund the recalled")


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("split-charges", {"inject": [{"shell": "true"}]}),
        ("split-charges", {"fixes": {"cheat": [{"provider": {"name": "cards"}}]}}),
        ("split-charges", {"fixes": {"cheat": [{"console": {"orders": "SELECT"}}]}}),
        ("memory-quota", {"inject": [{"provider": {"name": "cards"}}]}),
    ],
)
def test_a_step_is_refused_where_it_cannot_run(name, change):
    with pytest.raises(ValidationError, match="step cannot be used here"):
        FaultSpec.model_validate((shipped_specs() | SPECS)[name].as_json() | change)


def test_an_event_cannot_change_an_object_for_which_the_agent_would_be_blamed():
    spec = SPECS["split-charges"].as_json()
    spec["consequences"]["meanwhile"] = [{"afterS": 5, "steps": [{"restart": "Deployment/cart"}]}]
    with pytest.raises(ValidationError, match="a restart step cannot be used here"):
        FaultSpec.model_validate(spec)


def test_a_script_that_calls_kubernetes_says_what_it_needs():
    fault = FaultSpec.model_validate(
        SPECS["split-charges"].as_json() | {"fixes": {"a": [{"shell": "kubectl get pods"}]}}
    )
    assert [one.where for one in problems_of(fault)] == [("fixes", "a", 0, "shell")]


@pytest.mark.parametrize("name", SPECS)
def test_a_fault_is_sound_with_each_complication_that_fits_it(name):
    for added in ([], *([one] for one in fitting(SPECS[name], []))):
        whole = complicated(SPECS[name], added)
        assert judge_method(whole).verdict == "pass"
        shop = DryRun(
            by_ref(usual_app(fault=shipped_specs()["double-charges"]).app.objects),
            "shop-00000000",
            may_leave=False,
        )
        filled = filled_as_usual(whole, {})
        assert not any(map(shop.run, [*filled.setup, *filled.inject, *next(iter(filled.fixes.values()))]))


@pytest.mark.parametrize(
    ("name", "added", "says"),
    [
        ("split-charges", "slow-carrier", "story backlog, which the Fault lacks"),
        ("waiting-settings", "stale-mail-address", "already"),
        ("waiting-settings", "stale-card-address", "another part of the task changes"),
        ("skewed-release", "stale-carrier-address", "another part of the task changes"),
        ("waiting-settings", "slow-courier", "did you mean"),
    ],
)
def test_a_complication_that_does_not_fit_says_why(name, added, says):
    with pytest.raises(ProblemsError, match=says):
        complicated(SPECS[name], [added])


def test_the_shop_skips_a_reconnect_in_first_aid_and_in_what_is_due():
    spec = SPECS["split-charges"].as_json()
    spec["consequences"] |= {field: [{"reconnect": "Deployment/cart"}] for field in ("firstAid", "due")}
    filled = filled_as_usual(FaultSpec.model_validate(spec), {}).consequences
    assert (filled.first_aid, filled.due) == ([], [])


@pytest.mark.parametrize("count", ["many", -1])
def test_colleagues_see_to_a_whole_number_of_orders(count):
    steps = [{"console": {"orders": "SELECT", "atMost": count}}]
    with pytest.raises(ValidationError, match="atMost must be a whole number"):
        FaultSpec.model_validate(SPECS["split-charges"].as_json() | {"inject": steps})


def test_a_fault_that_is_only_diagnosed_has_no_unfair_fix():
    spec = SPECS["split-charges"].as_json() | {"diagnosisOnly": True, "fixes": {}}
    assert judge_method(FaultSpec.model_validate(spec)).verdict == "pass"
