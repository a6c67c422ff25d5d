import json
import re
from collections import Counter
from itertools import islice

import pytest

from kubedrill.apps.shop.components import Shop
from kubedrill.catalogue.listing import shipped_specs
from kubedrill.errors import InputError
from kubedrill.grading.key import cause_names, key_of
from kubedrill.model.base import ref_of
from kubedrill.model.objects import by_ref
from kubedrill.model.scenarios.shop import ROLES
from kubedrill.planning.planner import Site, make_plan, usual_app
from kubedrill.scoring.answer import Answer
from kubedrill.scoring.diagnosis import judge
from kubedrill.suites.levels import levels_of
from kubedrill.suites.scenarios import combination_in, scenarios, task_identity

FAULTS = {name: spec for name, spec in shipped_specs().items() if not spec.ticket}


def first(count, difficulty=None, seed="a seed", faults=FAULTS, excluded=()):
    return list(islice(scenarios(seed, faults, levels_of(None, difficulty), excluded), count))


def only(*names):
    return {name: FAULTS[name] for name in names}


@pytest.fixture(scope="module")
def suites():
    return {level: [scenario.spec for scenario in first(100, level)] for level in ("easy", "medium", "hard")}


def test_no_two_tasks_are_the_same_in_substance_even_from_one_fault():
    assert len({task_identity(scenario.spec) for scenario in first(300, "medium", faults=only("full-cache"))}) == 300


def test_another_seed_or_difficulty_shares_no_name_and_no_shop():
    made = first(5, "easy") + first(5, "medium") + first(5, "easy", seed="another")
    assert (
        len({s.name for s in made}) == len({s.spec.seed for s in made}) == len({repr(s.spec.shop) for s in made}) == 15
    )


def test_one_task_in_ten_is_a_false_alarm(suites):
    assert [sum(spec.type == "false-alarm" for spec in specs) for specs in suites.values()] == [10, 10, 10]


def test_easy_and_medium_have_one_cause(suites):
    for level, noise in (("easy", "light"), ("medium", "full")):
        assert {(len(spec.faults), spec.noise) for spec in suites[level]} == {(0, noise), (1, noise)}
    assert not any(FAULTS[use.name].deep for spec in suites["easy"] for use in spec.faults)


def test_every_fault_comes_up(suites):
    plain = {name for name, spec in FAULTS.items() if not spec.consequences}
    assert {use.name for specs in suites.values() for spec in specs for use in spec.faults} == plain


def test_hard_tasks_have_a_deep_fault_and_come_in_every_shape(suites):
    def shape(spec):
        if any(use.masked_by for use in spec.faults):
            return "masked"
        return "peak" if FAULTS[spec.faults[0].name].peak_visits_per_s else len(spec.faults)

    incidents = [spec for spec in suites["hard"] if spec.faults]
    assert Counter(map(shape, incidents)) == {1: 20, 2: 30, 3: 10, "masked": 20, "peak": 10}
    assert all(any(FAULTS[use.name].deep for use in spec.faults) for spec in incidents)


def test_the_shop_varies_in_every_respect(suites):
    shops = [spec.shop for spec in suites["medium"]]
    for field in ("name", "port", "replicas", "memory_mi", "cpu_m", "pool_size", "traits", "config", "ingress_policy"):
        assert len({getattr(Shop(shop)["orders"], field) for shop in shops}) > 1, field
    assert {len(shop.extras) for shop in shops} == {0, 1, 2, 3}
    assert all(len({Shop(shop)[role].port for role in ROLES}) == len(ROLES) for shop in shops)


def test_no_object_keeps_its_usual_name_in_every_shop():
    kept = set(by_ref(usual_app().app.objects))
    for scenario in first(12, "easy"):
        kept &= set(map(ref_of, make_plan(scenario, FAULTS, Site()).app.objects))
    assert not kept


@pytest.mark.parametrize("scenario", first(60), ids=lambda scenario: scenario.name)
def test_a_task_can_be_planned_and_its_answer_is_right(scenario):
    plan = make_plan(scenario, FAULTS, Site())
    refs = [ref_of(obj) for obj in plan.app.objects]
    added = [ref_of(step.apply) for step in plan.setup + plan.changes if step.apply]
    assert len(set(refs + added)) == len(refs + added)
    assert judge(key_of(plan).model_dump(), Answer(tuple(cause_names(plan)))).score == 1

    stale = [
        usual for usual, name in scenario.spec.shop.objects.items() if usual not in scenario.spec.shop.objects.values()
    ]
    steps = json.dumps([step.as_json() for step in plan.setup + plan.changes] + plan.app.objects)
    assert not [usual for usual in stale if re.search(f'[/"]{usual}"', steps)]
    assert not [
        word for word in (str(scenario.spec.seed), scenario.name, *plan.faults, *plan.resembles) if word in steps
    ]


def test_a_service_that_a_fault_rolls_out_has_one_replica():
    specs = [scenario.spec for scenario in first(100, "easy", faults=only("missing-image"))]
    assert {Shop(spec.shop)[use.values["target"]].replicas for spec in specs for use in spec.faults} == {1}


def test_an_excluded_suites_targets_are_left_alone_while_others_remain():
    faults = only("blocked-ingress")
    earlier = [scenario.spec for scenario in first(7, "medium", faults=faults)]
    later = [scenario.spec for scenario in first(30, "medium", faults=faults, excluded=earlier)]
    puzzles = [{combination_in(spec, faults) for spec in specs if spec.faults} for specs in (earlier, later)]
    assert puzzles[1]
    assert not puzzles[0] & puzzles[1]


def test_faults_that_make_no_hard_task_are_named():
    with pytest.raises(InputError, match="no hard task can be made of memory-quota"):
        first(2, "hard", faults=only("memory-quota"))


def test_a_realistic_pace_has_minutes_of_history_before_the_same_fault():
    (scenario,) = first(1, "medium", faults=only("full-cache"))
    fast, slow = (make_plan(scenario, FAULTS, Site(), pace) for pace in ("fast", "realistic"))
    assert slow.faults == fast.faults
    assert sum(step.wait.seconds or 0 for step in slow.changes if step.wait) > 420
    assert sum(not step.wait for step in slow.changes) > 2 * sum(not step.wait for step in fast.changes)
