import json

import jsonschema
import pytest
import yaml

from kubedrill.catalogue.listing import shipped_faults
from tools import generate


def test_the_committed_files_are_what_the_models_and_the_catalogue_give():
    stale = [path.name for path, text in generate.contents().items() if path.read_text() != text]
    assert not stale, "run `make generated`"


@pytest.fixture(scope="module")
def editor():
    return jsonschema.Draft202012Validator(json.loads(generate.FAULT_SCHEMA.read_text()))


def test_an_editor_accepts_every_shipped_fault(editor):
    for _, file in shipped_faults().values():
        editor.validate(yaml.load(file.read_bytes(), yaml.CSafeLoader))


@pytest.mark.parametrize("step", [{"pacth": {}}, {}, {"restart": "Deployment/a", "wait": {"seconds": 1}}])
def test_an_editor_marks_a_malformed_step(editor, step):
    document = shipped_faults()["memory-quota"][0].as_json()
    document["spec"]["inject"] = [step]
    assert not editor.is_valid(document)
