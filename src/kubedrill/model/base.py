"""What all the types share."""

import hashlib
import json
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, StringConstraints, model_validator
from pydantic.alias_generators import to_camel

KubeObject = dict[str, Any]
"""A Kubernetes object of any kind, as JSON."""

Name = Annotated[str, StringConstraints(pattern=r"^[a-z]([-a-z0-9]*[a-z0-9])?$", max_length=50)]

Ref = Annotated[str, StringConstraints(pattern=r"^([A-Z][A-Za-z]+/\S+|\$\{[\w.]+\})$")]
"""An object in the shop's namespace, as Kind/name, or a placeholder that stands for one."""


def ref_of(obj: KubeObject) -> str:
    return f"{obj['kind']}/{obj['metadata']['name']}"


class Spec(BaseModel):
    """Part of a custom resource: camelCase in files, and a misspelt field is an error."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
    )

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


def digest(*specs: Spec) -> str:
    """Of what the specs say. Layout, the order of fields, and fields that a later release adds do not count."""
    content = [spec.model_dump(mode="json", exclude_defaults=True) for spec in specs]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


class OneOf(Spec):
    """A choice, written the Kubernetes way: of the fields that default to nothing, exactly one is set."""

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        choices = [name for name, field in type(self).model_fields.items() if field.default is None]
        if sum(getattr(self, name) is not None for name in choices) != 1:
            raise ValueError(f"give exactly one of {', '.join(map(to_camel, choices))}")
        return self


class Data(BaseModel):
    """Part of a record or a result: snake_case in files."""

    model_config = ConfigDict(frozen=True)
