"""The reference agent makes the author's first fix, although the API server sorts the fixes by name."""

import json

import pytest

from kubedrill.agents.baselines.reference import reference_script
from kubedrill.catalogue.listing import shipped_faults, shipped_specs
from kubedrill.catalogue.lookup import Task
from kubedrill.files.yaml_files import read_documents
from kubedrill.model.base import digest
from kubedrill.model.faults.spec import FaultSpec


def as_the_api_server_stores_it(spec):
    return FaultSpec.model_validate(json.loads(json.dumps(spec, sort_keys=True)))


def test_the_first_fix_survives_the_api_server_and_the_task_keeps_its_digest():
    fault, _ = shipped_faults()["connection-hog"]
    written = FaultSpec.model_validate(fault.spec.as_json())
    stored = as_the_api_server_stores_it(written.as_applied())
    script = reference_script(Task.alone(fault.model_copy(update={"spec": stored})).dry_run())
    assert ("kubectl delete Job/" in script, "CONNECTION LIMIT" in script) == (True, False)
    assert digest(stored) == digest(written)


def test_a_shipped_fault_that_is_applied_with_kubectl_keeps_its_first_fix():
    for _, file in shipped_faults().values():
        written = read_documents(file)[0].data["spec"]
        assert list(as_the_api_server_stores_it(written).fixes)[:1] == list(written.get("fixes", {}))[:1], file


def test_a_reference_fix_that_does_not_exist_is_refused():
    with pytest.raises(ValueError, match="has no fix named 'undo', which referenceFix asks for"):
        FaultSpec.model_validate(shipped_specs()["connection-hog"].as_json() | {"referenceFix": "undo"})
