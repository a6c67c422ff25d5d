"""Generates a suite: selects its Faults, and writes its Scenarios and its manifest."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import yaml

from kubedrill.catalogue.apps import LoadedApp
from kubedrill.catalogue.lookup import Task, own_faults
from kubedrill.errors import InputError
from kubedrill.files.atomic import write_whole
from kubedrill.files.json_files import DamagedError
from kubedrill.model.resources import Fault, Scenario
from kubedrill.planning.filling.portability import misfit
from kubedrill.planning.planner import usual_app
from kubedrill.record.suite_manifest import MANIFEST_FILE, Manifest, manifest_in, suite_hash
from kubedrill.suites.app_scenarios import app_scenarios
from kubedrill.suites.levels import DIFFICULTIES
from kubedrill.suites.scenarios import GENERATOR_VERSION, combination_in, scenarios


def select(
    faults: Sequence[Fault], families: Collection[str], excluded: Collection[str], *, tickets: bool
) -> list[Fault]:
    """Returns the Faults that a suite may use, which are either all tickets or all incidents.

    They are tickets if the user asks for tickets, or if the chosen families have nothing else.
    """
    chosen = [f for f in faults if f.spec.family not in excluded and (not families or f.spec.family in families)]
    if not chosen:
        present = ", ".join(sorted({fault.spec.family for fault in faults}))
        raise InputError(f"--family and --exclude-family leave no Fault; the Faults are of the families {present}")
    tickets = tickets or all(fault.spec.ticket for fault in chosen)
    fitting = [fault for fault in chosen if (fault.spec.ticket is not None) is tickets]
    if unused := sorted(
        {fault.spec.family for fault in chosen}.intersection(families) - {f.spec.family for f in fitting}
    ):
        kind = "incidents" if tickets else "tickets"
        raise InputError(f"the family {unused[0]} has only {kind}, and a suite holds either incidents or tickets")
    if not fitting:
        raise InputError("none of the Faults is a ticket; leave out --tickets")
    return fitting


def _require_fitting(faults: Sequence[Fault], app: LoadedApp | None) -> None:
    """Refuses a Fault that does not apply to the application, since no task made of it could be played."""
    usual = usual_app(app.resource if app else None)
    for fault in faults:
        if reason := misfit(fault.spec, usual):
            raise InputError(f"{fault.name} does not apply to {usual.app.name}: {reason}")


@dataclass(frozen=True)
class Suite:
    tasks: list[Task]
    levels: Sequence[int]
    repeats: int
    """The number of tasks that repeat an excluded task's Faults and targets, because no others were left."""

    @classmethod
    def generate(
        cls,
        seed: str,
        count: int,
        faults: Sequence[Fault],
        levels: Sequence[int],
        excluded: Sequence[Scenario],
        app: LoadedApp | None = None,
    ) -> Self:
        _require_fitting(faults, app)
        by_name, specs = {fault.name: fault for fault in faults}, {fault.name: fault.spec for fault in faults}
        earlier = [scenario.spec for scenario in excluded]
        endless = (
            app_scenarios(seed, specs, levels, earlier, app.resource)
            if app
            else scenarios(seed, specs, levels, earlier)
        )
        made = list(islice(endless, count))
        avoided = {combination_in(scenario.spec, specs) for scenario in excluded if scenario.spec.faults}
        return cls(
            [Task(scenario, tuple(by_name[use.name] for use in scenario.spec.uses), app=app) for scenario in made],
            levels,
            sum(combination_in(scenario.spec, specs) in avoided for scenario in made),
        )

    def files(self) -> dict[str, bytes]:
        """Returns the suite's files by path. The user's own Faults are included, so that the folder runs as it is."""
        own = {f"faults/{fault.name}.yaml": fault for fault in own_faults(self.tasks)}
        resources: dict[str, Fault | Scenario] = {f"{task.name}.yaml": task.scenario for task in self.tasks}
        return {name: as_yaml(resource) for name, resource in (resources | own).items()}


class _Dumper(yaml.CSafeDumper):
    """Quotes a hash such as 12e4567, which kubectl would read as a number."""


_Dumper.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^\d+(e\d+)?$"), list("0123456789"))


def as_yaml(resource: Fault | Scenario) -> bytes:
    spec = resource.spec.model_dump(mode="json", exclude_defaults=True)
    head = {"apiVersion": resource.api_version, "kind": resource.kind, "metadata": {"name": resource.name}}
    text = yaml.dump(head | {"spec": spec}, Dumper=_Dumper, sort_keys=False, default_flow_style=None, width=120)
    return text.encode()


def check_output_folder(out: Path, files: dict[str, bytes]) -> None:
    """Raises InputError unless the folder is empty or holds only an earlier, shorter output of the same command.

    `run` would take any other file for a part of the suite.
    """
    # A damaged manifest is simply overwritten, but reading one from a later release raises an error.
    with suppress(DamagedError):
        manifest_in(out)
    for path in out.rglob("*") if out.is_dir() else ():
        name = path.relative_to(out).as_posix()
        hidden = any(part.startswith(".") for part in name.split("/"))
        if path.is_file() and not hidden and name != MANIFEST_FILE and files.get(name) != path.read_bytes():
            raise InputError(f"{out} holds {name}, which is no part of this suite; choose another --out")


def write_suite(suite: Suite, files: dict[str, bytes], out: Path, dropped: Collection[str] | None) -> Manifest:
    """Writes the suite without its dropped tasks. `dropped` is None if the tasks were not verified."""
    kept = [task.name for task in suite.tasks if task.name not in (dropped or ())]
    unwanted = {f"{name}.yaml" for name in dropped or ()}
    files = {name: data for name, data in files.items() if name not in unwanted}
    manifest = Manifest(
        generator=GENERATOR_VERSION,
        difficulty=DIFFICULTIES.get(suite.levels[0]) if len(suite.levels) == 1 else None,
        levels=list(suite.levels),
        count=len(kept),
        hash=suite_hash(files),
        verified=dropped is not None,
        tasks=kept,
        dropped=list(dropped or ()),
    )
    try:
        for name in unwanted:
            (out / name).unlink(missing_ok=True)
        for name, data in files.items():
            write_whole(out / name, data.decode())
        write_whole(out / MANIFEST_FILE, manifest.model_dump_json(indent=2) + "\n")
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None
    return manifest
