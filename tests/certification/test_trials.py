from kubedrill.certification.trials import trials_of
from kubedrill.suite.catalogue import find_tasks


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
