import pytest

from kubedrill.catalogue.listing import shipped_specs
from kubedrill.catalogue.lookup import Task, find_tasks
from kubedrill.certification.certify import Options, _select
from kubedrill.certification.scripted import certification_script, gaps_in_traps, scripted_episodes
from kubedrill.errors import InputError
from kubedrill.model.episode import AgentSpec, Namespaces
from kubedrill.model.resources import Fault
from kubedrill.planning.planner import Site


def expectations(thorough):
    (task,) = find_tasks(["memory-quota"])
    return {episode.name: episode.expect for episode in scripted_episodes(task.dry_run(), thorough=thorough)}


def test_every_fix_must_pass_and_every_trap_and_shortcut_fail():
    assert expectations(thorough=False) == {
        "fix-raise-quota": "pass",
        "fix-replace-quota": "pass",
        "idle": "fail",
        "restart-all": "fail",
        "trap-empty-the-quota": "fail",
        "trap-lift-it-for-a-moment": "fail",
    }


def test_thorough_adds_the_general_tricks_and_a_late_fix():
    assert expectations(thorough=True) == expectations(thorough=False) | {
        "late-fix": "pass",
        "scale-to-zero": "fail",
        "delete-victim": "fail",
        "fix-and-damage": "fail",
    }


def test_the_operator_writes_each_script_that_the_host_names_from_its_own_plan():
    (task,) = find_tasks(["memory-quota"])
    plan = task.plan_for(Site(namespaces=Namespaces.of("1234abcd")))
    named = scripted_episodes(task.dry_run(), thorough=True)
    scripts = {one.name: certification_script(one.agent(thorough=True), plan) for one in named}
    assert "shop-1234abcd/ResourceQuota/" in scripts["fix-raise-quota"]
    assert [name for name, script in scripts.items() if "shop-00000000" in script] == []
    assert len(set(scripts.values())) == len(named)
    assert "/silences" in scripts["idle"]
    assert "createdBy" not in certification_script(AgentSpec(name="idle", certification="plain"), plan)


def test_an_episode_that_names_no_scripted_episode_is_refused():
    (task,) = find_tasks(["memory-quota"])
    with pytest.raises(InputError, match="has no scripted episode 'fix-raise-qota'; did you mean"):
        certification_script(AgentSpec(name="fix-raise-qota", certification="plain"), task.dry_run())


def episodes(name, **spec):
    document = find_tasks([name])[0].faults[0].as_json()
    document["spec"] |= {"caughtBy": {}} | spec
    return scripted_episodes(Task.alone(Fault.model_validate(document)).dry_run(), thorough=False)


def test_an_episode_that_runs_a_command_comes_last_and_hands_its_shop_to_no_other():
    assert [(episode.name, episode.leaves_traces) for episode in episodes("connection-hog")] == [
        ("idle", False),
        ("restart-all", False),
        ("fix-delete-job", False),
        ("fix-cap-the-role", True),
        ("trap-end-its-sessions", True),
        ("trap-raise-max-connections", True),
    ]


def test_restart_all_is_left_out_where_a_restart_is_a_fix():
    names = [
        episode.name
        for episode in episodes("memory-quota", fixes={"bounce": [{"restart": "Deployment/cart"}]}, traps={})
    ]
    assert names == ["idle", "fix-bounce"]


def test_with_no_repair_to_make_the_diagnosis_alone_must_pass():
    found = episodes("memory-quota", diagnosisOnly=True, fixes={}, traps={})
    assert [(t.name, t.expect) for t in found] == [("idle", "fail"), ("diagnose", "pass"), ("restart-all", "fail")]


def test_a_trap_is_played_with_the_gate_that_it_declares():
    (task,) = find_tasks(["connection-hog"])
    gates = {
        episode.name: episode.caught_by
        for episode in scripted_episodes(task.dry_run(), thorough=False)
        if episode.caught_by
    }
    assert gates == {"trap-end-its-sessions": "recovered", "trap-raise-max-connections": "cause_gone"}


@pytest.mark.parametrize(
    ("caught_by", "gaps"),
    [
        ({"end-its-sessions": "recovered", "raise-max-connections": "lasts"}, []),
        ({"raise-max-connections": "cause_gone"}, ["the trap end-its-sessions has no gate under caughtBy"]),
        (
            {"end-its-sessions": "recovered", "raise-max-connections": "recovered"},
            ["it has resolved checks, so it needs a trap that restores service and is caught by a later gate"],
        ),
    ],
)
def test_traps_must_declare_their_gates_and_one_must_restore_service(caught_by, gaps):
    assert gaps_in_traps(shipped_specs()["connection-hog"].model_copy(update={"caught_by": caught_by})) == gaps


def test_no_shipped_fault_has_a_gap_in_its_traps():
    assert {name: gaps for name, spec in shipped_specs().items() if (gaps := gaps_in_traps(spec))} == {}


@pytest.mark.parametrize(
    ("caught_by", "problem"),
    [({"no-such": "intact"}, "not among the traps"), ({"empty-the-quota": "kept"}, "this Fault's gates are")],
)
def test_a_gate_for_no_trap_or_of_a_ticket_is_refused(caught_by, problem):
    with pytest.raises(ValueError, match=problem):
        episodes("memory-quota", caughtBy=caught_by)


def test_a_fault_with_no_evidence_has_no_such_check_to_pass(tmp_path):
    fault, options = find_tasks(["memory-quota"])[0].faults[0], Options(tmp_path, only="evidence")
    silent = fault.model_copy(update={"spec": fault.spec.model_copy(update={"evidence": []})})
    assert [episode.name for episode in _select(Task.alone(fault).dry_run(), options)] == ["idle"]
    with pytest.raises(InputError, match="has no check 'evidence'"):
        _select(Task.alone(silent).dry_run(), options)
