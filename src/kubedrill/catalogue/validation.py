"""Validates Apps, Faults, Scenarios and policies with no cluster: against their schemas, and by a dry run."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from kubedrill.apps.shop.releases import edited_files
from kubedrill.catalogue.apps import APP_FILE, LoadedApp, app_named, load_app
from kubedrill.catalogue.dry_runs import fault_problems, scenario_problems
from kubedrill.catalogue.resource_files import files_in, is_policy, policy_in, resource_in
from kubedrill.errors import InputError
from kubedrill.files.yaml_files import Document, FileError, Located, read_documents
from kubedrill.kube.fields import pointers_of
from kubedrill.model.base import SHOP
from kubedrill.model.faults.spec import ANY_APP, FaultSpec
from kubedrill.model.problems import Problem, ProblemsError, Where
from kubedrill.model.resources import AppResource, Fault, Scenario
from kubedrill.planning.filling.releases import edits_under

_NO_STEP = {"wait": {"seconds": 1}}
_STAND_INS: dict[str, object] = {
    "family": "config",
    "summary": "-",
    "inject": [_NO_STEP],
    "victim": "${shop.frontend.workload}",
    "causes": [{"anyOf": ["${shop.frontend.workload}"]}],
}


@dataclass(frozen=True)
class ValidationReport:
    resources: list[tuple[Fault | Scenario, Path]]
    """The Faults and Scenarios that match their schema, each with its file. They may have other problems."""
    problems: list[Located]
    policies: list[Path]
    """The files that hold a valid approval policy."""
    apps: list[LoadedApp]
    """The valid Apps."""


def examine(paths: Sequence[Path], shipped: Mapping[str, FaultSpec], app: LoadedApp | None = None) -> ValidationReport:
    """Finds every problem in the files at these paths. A Scenario may use the shipped Faults, or those at any path.

    `app` is the one of --app. Without it, an App at one of the paths serves for what is written for it.
    """
    apps: list[LoadedApp] = []
    read: list[tuple[Fault | Scenario, Document]] = []
    problems: list[Located] = []
    policies: list[Path] = []
    for file in dict.fromkeys(file for path in paths for file in resource_files_at(path)):
        try:
            documents = read_documents(file)
        except FileError as error:
            problems += error.problems
            continue
        for document in documents:
            try:
                if is_policy(document):
                    policy_in(document, pointers_of)
                    policies.append(file)
                elif isinstance(document.data, dict) and document.data.get("kind") == "App":
                    apps.append(load_app(document))
                else:
                    read.append((resource_in(document), document))
            except ProblemsError as error:
                problems += map(
                    document.locate, [*error.problems, *_problems_in_the_rest(document.data, error.problems)]
                )

    faults = {**shipped, **{fault.name: fault.spec for fault, _ in read if isinstance(fault, Fault)}}
    seen: dict[tuple[str, str], tuple[Fault | Scenario, Document]] = {}
    for resource, document in read:
        found = list(_problems(resource, faults, app or next((a for a in apps if a.name == resource.spec.app), None)))
        first, place = seen.setdefault((resource.kind, resource.name), (resource, document))
        if first.spec != resource.spec:
            found.append(Problem(("metadata", "name"), f"{place.file} has another {resource.kind} of this name"))
        problems += map(document.locate, found)
    problems.sort(key=lambda located: (located.file, located.line or 0))
    return ValidationReport([(resource, document.file) for resource, document in read], problems, policies, apps)


def resource_files_at(path: Path) -> list[Path]:
    """Returns the files that `examine` reads at a path. In an App's folder it passes over the chart and the values."""
    if not (path / APP_FILE).is_file():
        return files_in(path)
    return [path / APP_FILE, *(files_in(path / "faults") if (path / "faults").is_dir() else [])]


def _problems(
    resource: Fault | Scenario, faults: Mapping[str, FaultSpec], given: LoadedApp | None
) -> Iterator[Problem]:
    try:
        app = (
            given if resource.spec.app == ANY_APP and resource.kind == "Fault" else app_named(resource.spec.app, given)
        )
    except InputError as error:
        yield Problem(("spec", "app"), str(error))
        return
    own = app.resource if app else None
    yield from (
        _problems_with_releases(resource.spec, own)
        if isinstance(resource, Fault)
        else scenario_problems(resource, faults, own)
    )


def _problems_with_releases(fault: FaultSpec, app: AppResource | None = None) -> Iterator[Problem]:
    """Yields the problems that the operator would find, and those of the releases, whose source its image lacks."""
    yield from fault_problems(fault, app)
    for name, edits in fault.releases.items():
        try:
            edited_files(edits, after=edits_under(fault, name))
        except ProblemsError as error:
            yield from (problem.under("spec", "releases", name) for problem in error.problems)


def _problems_in_the_rest(data: Any, malformed: Sequence[Problem]) -> list[Problem]:
    """Dry-runs a Fault without its malformed parts, so that its author hears of all the problems at once."""
    if not (isinstance(data, dict) and data.get("kind") == "Fault" and isinstance(data.get("spec"), dict)):
        return []
    if data["spec"].get("app", ANY_APP) not in (SHOP, ANY_APP):
        return []
    spec = copy.deepcopy(data["spec"])
    places = [problem.where[1:] for problem in malformed if problem.where[0] == "spec" and problem.where[1:]]
    # The deepest go first, since a field may be left out whole after one of its steps was.
    for where in sorted(places, key=len, reverse=True):
        _leave_out(spec, where)
    spec.pop("diagnosisOnly", None)
    try:
        rest = FaultSpec.model_validate(_STAND_INS | spec | {"fixes": spec.get("fixes") or {"none": []}})
    except ValidationError:
        return []
    # A placeholder has no value if what defines it was left out, or misspelt.
    undefined = {"parameters", "releases"} & {where[0] for where in places} or "parameters" not in spec
    return [
        problem for problem in _problems_with_releases(rest) if not (undefined and "has no value" in problem.message)
    ]


def _leave_out(spec: dict[Any, Any], where: Where) -> None:
    field = where[0]
    steps = where[: {"setup": 2, "inject": 2, "fixes": 3, "traps": 3}.get(str(field), 1)]
    if isinstance(steps[-1], int) and len(steps) > 1 and field in spec:
        # A step that does nothing keeps the others at their indexes.
        parent = spec[field] if len(steps) == 2 else spec[field][steps[1]]
        parent[steps[-1]] = _NO_STEP
    else:
        spec.pop(field, None)
