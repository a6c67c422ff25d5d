"""An answer key, in the shape of ITBench's ground_truth.yaml."""

import re
from pathlib import Path
from typing import Any, Self

import yaml
from pydantic import Field, ValidationError, field_validator, model_validator

from kubedrill.errors import InputError
from kubedrill.model.base import Data
from kubedrill.model.files import FileError, read_documents
from kubedrill.model.problems import problems_in
from kubedrill.scoring.diagnosis import GLOB

KEY_FILE = "ground_truth.yaml"


class Group(Data):
    id: str
    kind: str
    namespace: str | None = None
    name: str | None = None
    filter: list[str] = []
    """Regular expressions for the names of its members, if it has no one name."""
    root_cause: bool = False
    masked: bool | None = None
    """Our one addition: a cause that left no evidence in the snapshot. Naming it is neither needed nor wrong."""

    @field_validator("filter")
    @classmethod
    def _can_match(cls, patterns: list[str]) -> list[str]:
        for pattern in (pattern for pattern in patterns if not GLOB.fullmatch(pattern)):
            try:
                re.compile(pattern)
            except re.error as error:
                raise ValueError(f"{pattern!r} is neither a regular expression nor a glob: {error}") from None
        return patterns


class Grouping(Data):
    """The part of a key that scores. In the rest, ITBench's own keys differ among themselves."""

    groups: list[Group] = Field(min_length=1)
    aliases: list[list[str]] = []
    """Groups that are one entity."""

    @model_validator(mode="before")
    @classmethod
    def _drops_empty_fields(cls, data: object) -> object:
        return {name: value for name, value in data.items() if value is not None} if isinstance(data, dict) else data

    @classmethod
    def read(cls, path: Path) -> Self:
        documents = read_documents(path)
        if len(documents) != 1:
            raise InputError(f"{path} must hold one key, and holds {len(documents)} documents")
        (document,) = documents
        wrapped = document.data.get("spec") if isinstance(document.data, dict) else None
        try:
            return cls.model_validate(wrapped or document.data)
        except ValidationError as error:
            problems = [problem.under("spec") if wrapped else problem for problem in problems_in(error)]
            raise FileError(path, [document.locate(problem) for problem in problems]) from None


class Key(Grouping):
    metadata: dict[str, str] = {"version": "v1"}
    fault: list[dict[str, Any]] = []
    alerts: list[dict[str, Any]] = []
    recommended_actions: list[dict[str, Any]] = []

    def as_yaml(self) -> str:
        return yaml.safe_dump(self.model_dump(exclude_none=True), sort_keys=False)
