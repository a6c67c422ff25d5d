import pytest

from kubedrill.model.crds import crd
from kubedrill.model.resources import AppResource, EpisodeResource, Fault, Scenario


def undescribed(schema, path=""):
    for name, field in schema.get("properties", {}).items():
        if not field.get("description"):
            yield f"{path}.{name}"
        yield from undescribed(field, f"{path}.{name}")
    for inner in (schema.get("items"), schema.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from undescribed(inner, path)


@pytest.mark.parametrize("model", [AppResource, Fault, Scenario, EpisodeResource])
def test_kubectl_explain_has_words_for_every_field(model):
    (version,) = crd(model)["spec"]["versions"]
    assert list(undescribed(version["schema"]["openAPIV3Schema"])) == []
