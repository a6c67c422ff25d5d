"""Reads Faults, Scenarios, approval policies and Roles from their files."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from pydantic import ConfigDict, field_validator

from kubedrill.errors import InputError
from kubedrill.files.yaml_files import Document, FileError, Located, read_documents
from kubedrill.model.base import Spec
from kubedrill.model.conditions.approval import Policy
from kubedrill.model.conditions.roles import MAX_RULES, PolicyRule, narrowed
from kubedrill.model.problems import Problem, ProblemsError, suggestion
from kubedrill.model.resources import Fault, Scenario
from kubedrill.planning.access import shipped_role
from kubedrill.planning.validation.dead_rules import PointersOf, dead_rules

T = TypeVar("T")

SUFFIXES = (".yaml", ".yml", ".json")

_KINDS = ("Fault", "Scenario")
_ROLES = ("Role", "ClusterRole")


class _Role(Spec):
    model_config = ConfigDict(extra="ignore")

    rules: list[PolicyRule | None] | None = None

    @field_validator("rules", mode="before")
    @classmethod
    def _passes_over_urls(cls, rules: object) -> object:
        """Blanks the rules for URLs such as /metrics. The others keep their indexes, by which errors are located."""
        if not isinstance(rules, list):
            return rules
        return [None if isinstance(rule, dict) and "nonResourceURLs" in rule else rule for rule in rules]


def files_in(path: Path) -> list[Path]:
    """Returns the path itself, or for a folder every YAML and JSON file below it that is not hidden."""
    if not path.is_dir():
        return [path]
    files = (file for file in path.rglob("*") if file.suffix.lower() in SUFFIXES and file.is_file())
    return sorted(file for file in files if not any(part.startswith(".") for part in file.relative_to(path).parts))


def read_resources(path: Path) -> list[tuple[Fault | Scenario, Path]]:
    """Returns the Faults and Scenarios at a path, each with its file.

    It checks their schema, not that they can work.
    """
    resources, problems = [], []
    for document in (document for file in files_in(path) for document in read_documents(file)):
        try:
            resources.append((resource_in(document), document.file))
        except ProblemsError as error:
            problems += [document.locate(problem) for problem in error.problems]
    if problems:
        raise FileError(path, problems)
    return resources


def read_single(file: Path, parse: Callable[[Document], T], what: str) -> T:
    """Parses a file that holds one document, and gives each problem its line. `what` says what it must hold."""
    documents = read_documents(file)
    if len(documents) != 1:
        raise InputError(f"{file} must hold {what}")
    try:
        return parse(documents[0])
    except ProblemsError as error:
        raise FileError(file, [documents[0].locate(problem) for problem in error.problems]) from None


def read_policy(file: Path, pointers_of: PointersOf | None = None) -> Policy:
    what = "one policy for approvals, with `rules` or `otherwise`"
    return read_single(file, lambda document: policy_in(document, pointers_of), what)


def read_role(file: Path) -> list[PolicyRule]:
    """Returns the rules of all the Roles and ClusterRoles in a file. Bindings and other objects are passed over."""
    documents = [one for one in read_documents(file) if isinstance(one.data, dict) and one.data.get("kind") in _ROLES]
    rules: list[PolicyRule] = []
    problems: list[Located] = []
    for document in documents:
        try:
            rules += [rule for rule in document.parsed(_Role).rules or [] if rule]
        except ProblemsError as error:
            problems += map(document.locate, error.problems)
    if problems:
        raise FileError(file, problems)
    if not narrowed(shipped_role("owner"), rules):
        raise InputError(f"{file} holds no Role or ClusterRole with a rule for the objects of a namespace")
    if len(rules) > MAX_RULES:
        raise InputError(f"{file} has {len(rules)} rules, and the limit is {MAX_RULES}")
    return rules


def resource_in(document: Document) -> Fault | Scenario:
    kind = document.data.get("kind") if isinstance(document.data, dict) else None
    if not isinstance(kind, str) or kind not in _KINDS:
        found = f"expected Fault or Scenario, found {repr(kind)[:80]}{suggestion(str(kind).capitalize(), _KINDS)}"
        raise ProblemsError([Problem(("kind",), found)])
    return document.parsed(Fault) if kind == "Fault" else document.parsed(Scenario)


def is_policy(document: Document) -> bool:
    return (
        isinstance(document.data, dict)
        and "kind" not in document.data
        and bool({"rules", "otherwise"} & set(document.data))
    )


def policy_in(document: Document, pointers_of: PointersOf | None) -> Policy:
    policy = document.parsed(Policy)
    if problems := dead_rules(policy, pointers_of):
        raise ProblemsError(problems)
    return policy
