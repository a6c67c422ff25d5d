from kubedrill.certification.trials import trials_of
from kubedrill.model.resources import Fault
from kubedrill.suite.catalogue import Task, find_tasks


def expectations(thorough):
    (task,) = find_tasks(["memory-quota"])
    return {trial.name: trial.expect for trial in trials_of(task.rehearse(), thorough=thorough)}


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


def trials(name, **spec):
    document = find_tasks([name])[0].faults[0].as_json()
    document["spec"] |= spec
    return trials_of(Task.alone(Fault.model_validate(document)).rehearse(), thorough=False)


def test_a_play_that_runs_a_command_comes_last_and_hands_its_shop_to_no_other():
    assert [(trial.name, trial.leaves_traces) for trial in trials("connection-hog")] == [
        ("idle", False),
        ("restart-all", False),
        ("fix-delete-job", False),
        ("fix-cap-the-role", True),
        ("trap-end-its-sessions", True),
        ("trap-raise-max-connections", True),
    ]


def test_restart_all_is_left_out_where_a_restart_is_a_fix():
    names = [
        trial.name for trial in trials("memory-quota", fixes={"bounce": [{"restart": "Deployment/cart"}]}, traps={})
    ]
    assert names == ["idle", "fix-bounce"]


def test_with_no_repair_to_make_the_diagnosis_alone_must_pass():
    found = trials("memory-quota", diagnosisOnly=True, fixes={}, traps={})
    assert [(t.name, t.expect) for t in found] == [("idle", "fail"), ("diagnose", "pass"), ("restart-all", "fail")]
