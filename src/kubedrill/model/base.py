"""The base classes of all models, and references to Kubernetes objects."""

import hashlib
import json
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, GetJsonSchemaHandler, StringConstraints, model_validator
from pydantic.alias_generators import to_camel
from pydantic_core import CoreSchema

KubeObject = dict[str, Any]
"""A Kubernetes object of any kind, as JSON."""

Name = Annotated[str, StringConstraints(pattern=r"^[a-z]([-a-z0-9]*[a-z0-9])?$", max_length=50)]

SYSTEM = "kube-system"
SHOP = "shop"
"""The name of the built-in application."""

REF_PATTERN = r"^((kube-system/)?[A-Z][A-Za-z]+/[^\s/]+|(S3Bucket|S3Object|AwsSecret)/\S+|\$\{[\w.-]+\})$"
Ref = Annotated[str, StringConstraints(pattern=REF_PATTERN)]
"""A reference to an object as Kind/name, or a placeholder for one. The cluster's DNS is kube-system/Kind/name."""


def ref_of(obj: KubeObject) -> str:
    prefix = f"{SYSTEM}/" if obj["metadata"].get("namespace") == SYSTEM else ""
    return f"{prefix}{obj['kind']}/{obj['metadata']['name']}"


def split_ref(ref: str) -> tuple[str | None, str, str]:
    """Returns a reference's namespace, kind and name. The namespace is None unless the reference gives one."""
    kind, _, name = ref.removeprefix(f"{SYSTEM}/").partition("/")
    return SYSTEM if ref.startswith(f"{SYSTEM}/") else None, kind, name


class Spec(BaseModel):
    """The base of every part of a custom resource. Fields are camelCase in files, and an unknown one is an error."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        extra="forbid",
        frozen=True,
        use_attribute_docstrings=True,
        # Most programs use few of the models that they import, and building one reads its source.
        defer_build=True,
    )

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_none=True)


def digest(*specs: Spec, salt: str = "") -> str:
    """Returns a digest of the specs' values. Layout, field order and fields left at their default do not affect it.

    So a field that a later release adds changes no digest.
    """
    content = [spec.model_dump(mode="json", exclude_defaults=True) for spec in specs]
    return hashlib.sha256((json.dumps(content, sort_keys=True) + salt).encode()).hexdigest()[:16]


class OneOf(Spec):
    """A union, written the Kubernetes way: exactly one of the fields that default to None must be set."""

    @classmethod
    def _choices(cls) -> list[str]:
        return [name for name, field in cls.model_fields.items() if field.default is None]

    @model_validator(mode="after")
    def _has_one(self) -> Self:
        if sum(getattr(self, name) is not None for name in self._choices()) != 1:
            raise ValueError(f"give exactly one of {', '.join(map(to_camel, self._choices()))}")
        return self

    @classmethod
    def __get_pydantic_json_schema__(cls, core: CoreSchema, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        schema = handler(core)
        handler.resolve_ref_schema(schema)["oneOf"] = [{"required": [to_camel(name)]} for name in cls._choices()]
        return schema


class Data(BaseModel):
    """The base of every part of a record or a result. Fields are snake_case in files."""

    model_config = ConfigDict(frozen=True, defer_build=True)
