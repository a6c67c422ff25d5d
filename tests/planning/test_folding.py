from kubedrill.model.faults.steps import Step
from kubedrill.planning.folding import with_waits


def test_a_setup_waits_once_for_each_component_that_it_enters():
    database, job = ({"exec": {"object": ref, "command": ["ls"]}} for ref in ("StatefulSet/db", "Job/mine"))
    steps = with_waits([Step.model_validate(step) for step in (job, database, database)], ["StatefulSet/db"])
    assert [step.as_json() for step in steps] == [job, {"wait": {"rolledOut": "StatefulSet/db"}}, database, database]
