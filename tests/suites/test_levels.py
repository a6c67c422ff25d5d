from itertools import islice

import pytest

from kubedrill.catalogue.listing import shipped_specs
from kubedrill.errors import InputError
from kubedrill.model.conditions.spec import Conditions
from kubedrill.planning.access import under_conditions
from kubedrill.planning.filling.complications import built_in
from kubedrill.planning.planner import Site, make_plan
from kubedrill.planning.rendering.task_text import live_task
from kubedrill.suites.levels import levels_of
from kubedrill.suites.scenarios import scenarios, task_identity

FAULTS = shipped_specs()


def first(count, *levels):
    return list(islice(scenarios("a seed", FAULTS, levels), count))


@pytest.fixture(scope="module")
def ladder():
    return first(1000, *range(1, 11))


@pytest.mark.parametrize(
    ("text", "levels"), [("7", [7]), ("8-10", [8, 9, 10]), (" 2, 5,8 ", [2, 5, 8]), ("1..2,2", [1, 2])]
)
def test_levels_are_read_as_people_type_them(text, levels):
    assert levels_of(text, None) == levels


@pytest.mark.parametrize("text", ["", "0", "11", "9-7", "hard", "3-", "1,,2"])
def test_any_other_level_is_refused(text):
    with pytest.raises(InputError, match="levels from 1 to 10"):
        levels_of(text, None)


def test_a_thousand_tasks_differ_and_each_level_has_its_share_of_false_alarms(ladder):
    assert len({task_identity(one.spec) for one in ladder}) == 1000
    alarms = sorted(one.spec.level for one in ladder if not one.spec.faults)
    assert alarms == [level for level in range(1, 11) for _ in range(10)]


def test_each_level_above_a_faults_own_adds_a_complication_of_its_story(ladder):
    for spec in (one.spec for one in ladder if one.spec.faults):
        own = FAULTS[spec.faults[0].name].consequences
        assert bool(own) == (spec.level > 5)
        if own:
            (use,) = spec.faults
            assert own.level + len(use.complications) == spec.level
            assert {built_in()[name].story for name in use.complications} <= {*own.stories}


def test_every_incident_comes_up(ladder):
    used = {use.name for one in ladder for use in one.spec.faults}
    assert used == {name for name, spec in FAULTS.items() if not spec.ticket}


def test_the_top_has_harm_that_grows_and_backlogs_that_must_not_be_released(ladder):
    top = [FAULTS[use.name].consequences for one in ladder if one.spec.level == 10 for use in one.spec.faults]
    assert any(one.spreads for one in top)
    assert any("stalled-orders" in one.stories for one in top)


def test_only_the_top_level_has_a_job_whose_harm_grows_and_its_fix_stops_that_first(ladder):
    def grows(one):
        return sum(built_in()[name].dial == "growing" for use in one.spec.faults for name in use.complications)

    assert {(one.spec.level, grows(one)) for one in ladder if grows(one)} == {(10, 1)}
    (fault,) = make_plan(next(filter(grows, ladder)), FAULTS, Site()).faults.values()
    harmful, harmless = (step.target for step in fault.inject if (step.target or "").startswith("Job/"))
    waiting = [ref for cause in fault.consequences.waiting for ref in cause.any_of]
    assert (harmful in waiting, harmless in waiting) == (True, False)
    assert "delete jobs.batch" in next(iter(fault.fixes.values()))[0].needs


def test_only_the_top_levels_limit_access_and_never_beyond_the_repair(ladder):
    limited = [one for one in ladder if one.spec.access == "production"]
    assert {one.spec.level for one in limited} == {9, 10}
    for scenario in limited[:8]:
        plan = under_conditions(make_plan(scenario, FAULTS, Site()), Conditions())
        assert (bool(plan.role), plan.diagnosis_only) == (True, False)


@pytest.mark.parametrize("name", ["split-charges", "waiting-settings", "full-volume", "low-rate-limit"])
def test_a_false_alarm_has_the_page_the_load_and_the_journeys_of_an_incident(name):
    level = FAULTS[name].consequences.level if FAULTS[name].consequences else 3
    alarm = next(one for one in scenarios("a seed", {name: FAULTS[name]}, [level]) if not one.spec.faults)
    real = alarm.spec.model_copy(update={"type": "incident", "faults": alarm.spec.resembles, "resembles": []})
    plans = [make_plan(alarm.model_copy(update={"spec": spec}), FAULTS, Site()) for spec in (alarm.spec, real)]
    seen = [(live_task(one, [], 1800), one.visits_per_s, one.rules, one.app.components) for one in plans]
    assert seen[0] == seen[1]
    assert [step.target for step in plans[0].setup] == [step.target for step in plans[1].setup]
    assert (plans[0].faults, plans[0].inject) == ({}, [])


def test_a_false_alarm_runs_the_business_without_the_bug_of_the_fault_that_it_resembles():
    made = islice(scenarios("a seed", {"split-charges": FAULTS["split-charges"]}, [6]), 10)
    by_type = {one.spec.type: one for one in made}
    assert len({make_plan(one, FAULTS, Site()).images.shop for one in by_type.values()}) == 2
