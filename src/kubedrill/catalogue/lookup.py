"""Resolves a SCENARIO argument, which may be the name of a Fault, a Scenario or a suite, or a file or a folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from kubedrill.catalogue.apps import LoadedApp, app_named
from kubedrill.catalogue.certificates import current_certificate
from kubedrill.catalogue.listing import faults_of, known_specs, shipped_paths, shipped_specs
from kubedrill.catalogue.resource_files import read_resources
from kubedrill.catalogue.suite_folders import require_intact_suites
from kubedrill.catalogue.validation import examine, resource_files_at
from kubedrill.errors import InputError
from kubedrill.files.yaml_files import FileError
from kubedrill.model.base import SHOP
from kubedrill.model.conditions.spec import Conditions
from kubedrill.model.faults.spec import ANY_APP
from kubedrill.model.plan import Plan
from kubedrill.model.problems import suggestion
from kubedrill.model.resources import Fault, Scenario
from kubedrill.model.scenarios.spec import FaultUse, ScenarioSpec
from kubedrill.planning.access import under_conditions
from kubedrill.planning.planner import Site, make_plan, task_digest
from kubedrill.record.suite_manifest import MANIFEST_FILE

Found = list[tuple[Fault | Scenario, Path]]


@dataclass(frozen=True)
class Task:
    """A Scenario with the Faults that it uses."""

    scenario: Scenario
    faults: tuple[Fault, ...]
    files: Mapping[str, Path] = field(default_factory=dict, compare=False)
    """The file of each Fault that the user gave, by the Fault's name. Its certificate is stored beside it."""
    app: LoadedApp | None = None
    """The App that the Scenario names, unless that is the shop."""

    @classmethod
    def alone(cls, fault: Fault, seed: int = 0, app: LoadedApp | None = None) -> "Task":
        """Returns the task that has just this Fault, on the App or else in the default shop."""
        spec = ScenarioSpec(
            type="ticket" if fault.spec.ticket else "incident",
            seed=seed,
            app=app.name if app else SHOP,
            faults=[FaultUse(name=fault.name)],
        )
        return cls(Scenario(metadata=fault.metadata, spec=spec), (fault,), app=app)

    @property
    def name(self) -> str:
        return self.scenario.name

    @property
    def digest(self) -> str:
        return task_digest(
            self.scenario.spec, (fault.spec for fault in self.faults), self.app.resource if self.app else None
        )

    @property
    def has_cluster_scope(self) -> bool:
        """Whether a Fault may change objects outside the shop's namespace.

        The lookup returns such a Fault only if it is shipped, or the user has allowed cluster scope.
        """
        return any(fault.spec.scope == "cluster" for fault in self.faults)

    @property
    def uncertified(self) -> list[str]:
        """The names of the Faults that have no certificate on this application, or a stale one."""

        def is_certified(fault: Fault) -> bool:
            if self.app:
                return current_certificate(fault, self.app.file, self.app) is not None
            files = filter(None, [self.files.get(fault.name), shipped_paths().get(fault.name)])
            return any(current_certificate(fault, file) for file in files)

        return sorted(fault.name for fault in self.faults if not is_certified(fault))

    @property
    def is_ticket(self) -> bool:
        return self.scenario.spec.type == "ticket"

    def require_a_diagnosis(self, purpose: str) -> None:
        """Raises InputError for a ticket. `purpose` completes the message "it cannot be ..."."""
        if self.is_ticket:
            raise InputError(f"{self.name} is a ticket, which has no diagnosis, so it cannot be {purpose}")

    def require_playable(self, conditions: Conditions) -> None:
        """Raises InputError for a task that could not be done, or not be graded, under these conditions."""
        if conditions.read_only:
            self.require_a_diagnosis("played with read-only access")
        elif conditions.in_prose or (self.is_ticket and "access" in conditions.named):
            under_conditions(self.dry_run(), conditions)

    def dry_run(self) -> Plan:
        """Plans the task for a made-up cluster, to find its mistakes. An episode uses only the operator's Plan."""
        return self.plan_for(Site())

    def plan_for(self, site: Site) -> Plan:
        """Plans the task for a use that is not an episode, such as an export."""
        faults = {fault.name: fault.spec for fault in self.faults}
        return make_plan(self.scenario, faults, site, app=self.app.resource if self.app else None)


def _split(arguments: Sequence[str], app: LoadedApp | None = None) -> tuple[dict[str, Found], list[Path]]:
    """Splits the arguments into shipped resources and the user's paths.

    A user's suite hides a shipped one of its name.
    """
    known = shipped_paths() | ({name: file for name, (_, file) in faults_of(app).items()} if app else {})
    ours = [name for name in arguments if name in known and not Path(name, MANIFEST_FILE).exists()]
    paths = [Path(argument) for argument in arguments if argument not in ours]
    for path in (path for path in paths if not path.exists()):
        hint = suggestion(str(path), known) or "; `kubedrill list` shows the Faults"
        raise InputError(f"there is no Fault, Scenario, suite, file or folder named {str(path)!r}{hint}")
    for result in (result for path in paths for result in path.glob("**/result.json")):
        raise InputError(f"{result.parent} holds a result and not a task; `kubedrill capture` makes offline tasks")
    for path in paths:
        require_intact_suites(path)
    return {name: read_resources(known[name]) for name in ours}, paths


def names_a_suite(arguments: Sequence[str]) -> bool:
    """Returns whether any argument is a shipped suite or a folder."""
    return any(shipped_paths().get(argument, Path(argument)).is_dir() for argument in arguments)


def read_scenarios(arguments: Sequence[str]) -> list[Scenario]:
    """Returns the Scenarios that the arguments name. Only their schema is checked, so their Faults need not exist."""
    shipped, paths = _split(arguments)
    scenarios = []
    for argument, found in (shipped | {str(path): read_resources(path) for path in paths}).items():
        if not (some := [scenario for scenario, _ in found if isinstance(scenario, Scenario)]):
            raise InputError(f"{argument} holds no Scenario")
        scenarios += some
    return scenarios


def own_faults(tasks: Sequence[Task]) -> list[Fault]:
    """Returns the Faults that must go along with these tasks of one application, since no lookup would find them."""
    known = known_specs(tasks[0].app if tasks else None)
    used = {fault.name: fault for task in tasks for fault in task.faults}
    return [fault for name, fault in used.items() if known.get(name) != fault.spec]


def _look_up(arguments: Sequence[str], app: LoadedApp | None, *, allow_cluster_scope: bool) -> dict[str, Found]:
    shipped, paths = _split(arguments, app)
    # An App's own Faults are the user's files like any other.
    own = [app.faults_folder] if app and app.faults_folder.is_dir() else []
    checked = examine([*paths, *own], known_specs(app), app)
    if checked.problems:
        files = {located.file for located in checked.problems}
        raise FileError(files.pop() if len(files) == 1 else "the input", checked.problems)
    for fault, file in checked.resources:
        wide = isinstance(fault, Fault) and fault.spec.scope == "cluster"
        if wide and not allow_cluster_scope and shipped_specs().get(fault.name) != fault.spec:
            raise InputError(
                f"the Fault {fault.name} has cluster scope: it may change nodes, webhooks, priority classes, DNS and "
                f"the shop's confinement. Read {file}. If you trust it, play it with a command that takes "
                "--allow-cluster-scope, such as `run` or `open`"
            )

    def below(argument: str) -> Found:
        # Comparing the paths would not do, since pathlib takes ../other to be below the working directory.
        inside = set(resource_files_at(Path(argument)))
        if found := [(one, file) for one, file in checked.resources if file in inside]:
            return found
        raise InputError(f"{argument} holds no Fault or Scenario")

    return {argument: shipped.get(argument) or below(argument) for argument in arguments}


def find_faults(
    arguments: Sequence[str], *, app: LoadedApp | None = None, allow_cluster_scope: bool = False
) -> list[tuple[Fault, Path]]:
    """Returns the validated Faults that the arguments name, each with its file."""
    faults: dict[str, tuple[Fault, Path]] = {}
    for argument, resources in _look_up(arguments, app, allow_cluster_scope=allow_cluster_scope).items():
        found = [(fault, file) for fault, file in resources if isinstance(fault, Fault)]
        if not found:
            raise InputError(f"{argument} is not a Fault, and holds none")
        for fault, file in found:
            if faults.setdefault(fault.name, (fault, file))[0].spec != fault.spec:
                raise InputError(f"{file} and {faults[fault.name][1]} hold different Faults named {fault.name}")
    return list(faults.values())


def find_tasks(
    arguments: Sequence[str], *, app: LoadedApp | None = None, allow_cluster_scope: bool = False
) -> list[Task]:
    """Returns the validated tasks that the arguments name. A Fault given without a Scenario is a task of its own."""
    faults: dict[str, Fault] = {}
    files: dict[str, Path] = {}
    chosen: list[Fault | Scenario] = []
    for resources in _look_up(arguments, app, allow_cluster_scope=allow_cluster_scope).values():
        found = [resource for resource, _ in resources]
        faults |= {fault.name: fault for fault in found if isinstance(fault, Fault)}
        files |= {fault.name: file for fault, file in resources if isinstance(fault, Fault)}
        # Faults that come with Scenarios are only there for those Scenarios, and are not tasks themselves.
        chosen += [scenario for scenario in found if isinstance(scenario, Scenario)] or found

    tasks: dict[str, Task] = {}
    catalogues: dict[str, dict[str, Fault]] = {}
    for one in chosen:
        own = _app_of(one, app)
        if isinstance(one, Fault):
            task = Task.alone(one, app=own)
        else:
            if one.spec.app not in catalogues:
                catalogues[one.spec.app] = {name: fault for name, (fault, _) in faults_of(own).items()} | faults
            task = Task(one, tuple(catalogues[one.spec.app][use.name] for use in one.spec.uses), app=own)
        if tasks.setdefault(task.name, task) != task:
            raise InputError(f"two different tasks are named {task.name}, so their results would share a folder")
        # A user's Scenario had its dry run when it was read. A user's Fault has only now been put into a Scenario.
        if isinstance(one, Fault) and (task.app or one.spec != shipped_specs().get(one.name)):
            task.dry_run()
    if len(names := sorted({task.scenario.spec.app for task in tasks.values()})) > 1:
        raise InputError(f"the tasks are on {' and '.join(names)}, whose results are never pooled; run them apart")
    return [replace(task, files=files) for task in tasks.values()]


def _app_of(one: Fault | Scenario, given: LoadedApp | None) -> LoadedApp | None:
    try:
        return given if one.spec.app == ANY_APP else app_named(one.spec.app, given)
    except InputError as error:
        raise InputError(f"{one.name} cannot be played: {error}") from None


def find_task(argument: str, *, app: LoadedApp | None = None, allow_cluster_scope: bool = False) -> Task:
    tasks = find_tasks([argument], app=app, allow_cluster_scope=allow_cluster_scope)
    if len(tasks) > 1:
        raise InputError(f"{argument} holds {len(tasks)} tasks, and this command takes one")
    return tasks[0]
