"""Finds what a SCENARIO argument means: a Fault's name, a Scenario's name, a file or a folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from kubedrill import assets
from kubedrill.errors import InputError
from kubedrill.generation.parameters import suggestion
from kubedrill.generation.planning import make_plan
from kubedrill.model.episode import Namespaces
from kubedrill.model.files import read_resources
from kubedrill.model.images import Images
from kubedrill.model.plan import Plan
from kubedrill.model.resources import Fault, Scenario
from kubedrill.model.scenario import FaultUse, ScenarioSpec


@dataclass(frozen=True)
class Task:
    """A Scenario with the Faults that it uses."""

    scenario: Scenario
    faults: tuple[Fault, ...]

    @classmethod
    def alone(cls, fault: Fault, *, noise: bool = True) -> "Task":
        spec = ScenarioSpec(faults=[FaultUse(name=fault.name)], noise="full" if noise else "none")
        return cls(Scenario(metadata=fault.metadata, spec=spec), (fault,))

    @property
    def name(self) -> str:
        return self.scenario.name

    def rehearse(self, images: Images | None = None) -> Plan:
        """Plans with made-up names for what only a cluster can give, which finds mistakes before one is started."""
        images = images or Images(**{role: f"{role}:0" for role in Images.model_fields})
        faults = {fault.name: fault.spec for fault in self.faults}
        return make_plan(self.scenario, faults, Namespaces.of("00000000"), images)


@cache
def _shipped(folder: str) -> list[tuple[Fault | Scenario, Path]]:
    return read_resources(assets.ROOT / folder)


def shipped_faults() -> dict[str, tuple[Fault, Path]]:
    return {fault.name: (fault, file) for fault, file in _shipped("faults") if isinstance(fault, Fault)}


def _look_up(argument: str) -> list[tuple[Fault | Scenario, Path]]:
    shipped = {found[0].name: found for name in ("faults", "scenarios") for found in _shipped(name)}
    if argument in shipped:
        return [shipped[argument]]
    if not Path(argument).exists():
        hint = suggestion(argument, shipped) or "; `kubedrill list` shows the Faults"
        raise InputError(f"there is no Fault, Scenario, file or folder named {argument!r}{hint}")
    if found := read_resources(Path(argument)):
        return found
    raise InputError(f"{argument} holds no Fault or Scenario")


def find_faults(arguments: Sequence[str]) -> list[tuple[Fault, Path]]:
    """Each with the file that it is in."""
    faults: dict[str, tuple[Fault, Path]] = {}
    for argument in arguments:
        found = [(fault, file) for fault, file in _look_up(argument) if isinstance(fault, Fault)]
        if not found:
            raise InputError(f"{argument} is not a Fault, and holds none")
        for fault, file in found:
            if faults.setdefault(fault.name, (fault, file))[0] != fault:
                raise InputError(f"{file} and {faults[fault.name][1]} hold different Faults named {fault.name}")
    return list(faults.values())


def find_tasks(arguments: Sequence[str]) -> list[Task]:
    faults = {name: fault for name, (fault, _) in shipped_faults().items()}
    chosen: list[Fault | Scenario] = []
    for argument in arguments:
        found = [resource for resource, _ in _look_up(argument)]
        faults |= {fault.name: fault for fault in found if isinstance(fault, Fault)}
        # Faults that come with Scenarios are there for those to use.
        chosen += [scenario for scenario in found if isinstance(scenario, Scenario)] or found

    tasks: dict[str, Task] = {}
    for resource in chosen:
        task = Task.alone(resource) if isinstance(resource, Fault) else _with_faults(resource, faults)
        if tasks.setdefault(task.name, task) != task:
            raise InputError(f"two different tasks are named {task.name}, so their results would share a folder")
        task.rehearse()
    return list(tasks.values())


def _with_faults(scenario: Scenario, faults: dict[str, Fault]) -> Task:
    for use in scenario.spec.faults:
        if use.name not in faults:
            raise InputError(f"Scenario {scenario.name}: there is no Fault {use.name!r}{suggestion(use.name, faults)}")
    return Task(scenario, tuple(faults[use.name] for use in scenario.spec.faults))
