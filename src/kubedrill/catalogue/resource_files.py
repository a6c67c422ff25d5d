"""Reads Faults, Scenarios and approval policies from their files."""

from pathlib import Path

from kubedrill.errors import InputError
from kubedrill.files.yaml_files import Document, FileError, read_documents
from kubedrill.model.approval import Policy
from kubedrill.model.problems import Problem, ProblemsError, suggestion
from kubedrill.model.resources import Fault, Scenario
from kubedrill.planning.dead_rules import PointersOf, dead_rules

SUFFIXES = (".yaml", ".yml", ".json")

_KINDS = ("Fault", "Scenario")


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


def read_policy(file: Path, pointers_of: PointersOf | None = None) -> Policy:
    documents = read_documents(file)
    if len(documents) != 1:
        raise InputError(f"{file} must hold one policy for approvals, with `rules` or `otherwise`")
    try:
        return policy_in(documents[0], pointers_of)
    except ProblemsError as error:
        raise FileError(file, [documents[0].locate(problem) for problem in error.problems]) from None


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
