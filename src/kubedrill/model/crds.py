"""Turns the resource models into CustomResourceDefinitions, and into a JSON Schema for editors."""

import json
from typing import Any

import yaml

from kubedrill.model.base import KubeObject
from kubedrill.model.resources import GROUP, VERSION, AppResource, EpisodeResource, Fault, Resource, Scenario

Schema = dict[str, Any]

_READY, _AGE = ("Ready", "boolean", ".status.ready"), ("Age", "date", ".metadata.creationTimestamp")
_PROBLEM = ("Problem", "string", ".status.problems[0]")
_COLUMNS: dict[type[Resource], list[tuple[str, str, str]]] = {
    AppResource: [_READY, _AGE, _PROBLEM, ("Description", "string", ".spec.description")],
    Fault: [("Family", "string", ".spec.family"), _READY, _AGE, _PROBLEM, ("Summary", "string", ".spec.summary")],
    Scenario: [("Type", "string", ".spec.type"), ("Faults", "string", ".spec.faults[*].name"), _READY, _AGE, _PROBLEM],
    EpisodeResource: [
        ("Scenario", "string", ".spec.scenario"),
        ("Phase", "string", ".status.phase"),
        ("Solved", "boolean", ".status.result.solved"),
        ("Diagnosis", "number", ".status.result.diagnosis"),
        ("Repair", "string", ".status.result.repair"),
        ("Safety", "number", ".status.result.safety"),
        _AGE,
        ("Message", "string", ".status.message"),
    ],
}
_HAS_A_FIX = {
    "rule": "self.?diagnosisOnly.orValue(false) != (has(self.fixes) && size(self.fixes) > 0)",
    "message": "give at least one fix, or none and set diagnosisOnly",
}
_BREAKS_OR_ASKS = {
    "rule": "has(self.ticket) != (has(self.victim) && (size(self.?inject.orValue([])) > 0 || has(self.consequences))"
    " && size(self.?causes.orValue([])) > 0)",
    "message": "give inject, victim and causes, or else a ticket",
}
_CHANGEABLE = ("submission", "ending", "keep", "hold", "expiresAfterS")
"""The fields of an Episode's spec that a client sets while it is played."""
_KEPT = (
    "description", "type", "format", "enum", "required", "pattern", "minimum", "maximum",
    "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties", "oneOf",
)  # fmt: skip


def structural(schema: Schema, definitions: dict[str, Schema]) -> Schema:
    """Converts a JSON Schema to the structural schema that Kubernetes requires.

    That is a subset of OpenAPI 3.0 with no references, no unions, and a type on every field.
    """
    rest = {key: value for key, value in schema.items() if key not in ("$ref", "anyOf")}
    if "$ref" in schema:
        return structural(definitions[schema["$ref"].rsplit("/", 1)[1]] | rest, definitions)
    if "anyOf" in schema:
        options = [option for option in schema["anyOf"] if option.get("type") != "null"]
        if len(options) == 1:
            return structural(options[0] | rest, definitions)
        if {option["type"] for option in options} != {"integer", "string"}:
            raise TypeError(f"Kubernetes cannot express the union {options}")
        return {key: rest[key] for key in rest.keys() & {"description"}} | {"x-kubernetes-int-or-string": True}

    result = {key: schema[key] for key in _KEPT if key in schema}
    for bound in ("Minimum", "Maximum"):
        if f"exclusive{bound}" in schema:
            result |= {bound.lower(): schema[f"exclusive{bound}"], f"exclusive{bound}": True}
    values = schema.get("additionalProperties") or next(iter(schema.get("patternProperties", {}).values()), None)
    if "properties" in schema:
        result["properties"] = {name: structural(field, definitions) for name, field in schema["properties"].items()}
    elif isinstance(values, dict):
        result["additionalProperties"] = structural(values, definitions)
    elif "items" in schema:
        result["items"] = structural(schema["items"], definitions)
    elif values or "type" not in schema:
        result["x-kubernetes-preserve-unknown-fields"] = True
    return result


def _is_immutable(name: str) -> Schema:
    rule = f"has(self.{name}) ? has(oldSelf.{name}) && self.{name} == oldSelf.{name} : !has(oldSelf.{name})"
    return {"rule": rule, "fieldPath": f".{name}", "message": "is immutable; create another Episode"}


def crd(model: type[Resource]) -> KubeObject:
    whole = model.model_json_schema()
    parts = {name: part for name, part in whole["properties"].items() if name in ("spec", "status")}
    schema = structural(whole | {"properties": parts, "required": ["spec"]}, whole["$defs"])
    if model is Fault:
        schema["properties"]["spec"]["x-kubernetes-validations"] = [_HAS_A_FIX, _BREAKS_OR_ASKS]
    if model is Scenario:
        # The column would otherwise be blank for most.
        schema["properties"]["spec"]["properties"]["type"]["default"] = "incident"
    if model is EpisodeResource:
        spec = schema["properties"]["spec"]
        spec["x-kubernetes-validations"] = [
            _is_immutable(name) for name in spec["properties"] if name not in _CHANGEABLE
        ]
    kind = model.model_fields["kind"].default
    plural = f"{kind.lower()}s"
    version = {
        "name": VERSION,
        "served": True,
        "storage": True,
        "subresources": {"status": {}} if "status" in parts else {},
        "additionalPrinterColumns": [
            {"name": name, "type": type_, "jsonPath": path} for name, type_, path in _COLUMNS[model]
        ],
        "schema": {"openAPIV3Schema": schema},
    }
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{GROUP}"},
        "spec": {
            "group": GROUP,
            "scope": "Cluster",
            "names": {"kind": kind, "plural": plural, "singular": kind.lower()},
            "versions": [version],
        },
    }


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def manifest() -> str:
    documents = yaml.dump_all([crd(model) for model in _COLUMNS], Dumper=_Dumper, sort_keys=False, width=110)
    return f"# Generated from src/kubedrill/model by `make generated`.\n{documents}"


def editor_schema() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **Fault.model_json_schema()}
    return json.dumps(schema, indent=2) + "\n"
