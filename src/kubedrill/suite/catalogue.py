"""Finds what a SCENARIO argument means: a Fault's name, a Scenario's name, a file or a folder."""

from collections.abc import Sequence
from dataclasses import dataclass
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
    def alone(cls, fault: Fault, seed: int = 0) -> "Task":
        spec = ScenarioSpec(seed=seed, faults=[FaultUse(name=fault.name)])
        return cls(Scenario(metadata=fault.metadata, spec=spec), (fault,))

    @property
    def name(self) -> str:
        return self.scenario.name

    def rehearse(self) -> Plan:
        """Plans with made-up names for what only a cluster can give, which finds mistakes before one is started."""
        images = Images(**{role: f"{role}:0" for role in Images.model_fields})
        return make_plan(self.scenario, {fault.name: fault.spec for fault in self.faults}, Namespaces.of("0"), images)


def shipped_faults() -> dict[str, Fault]:
    return {fault.name: fault for fault in read_resources(assets.ROOT / "faults") if isinstance(fault, Fault)}


def find_tasks(arguments: Sequence[str]) -> list[Task]:
    faults = shipped_faults()
    shipped: dict[str, Fault | Scenario] = {
        **faults,
        **{s.name: s for s in read_resources(assets.ROOT / "scenarios")},
    }
    chosen: list[Fault | Scenario] = []
    for argument in arguments:
        if argument in shipped:
            chosen.append(shipped[argument])
        elif not Path(argument).exists():
            hint = suggestion(argument, shipped) or "; `kubedrill list` shows the Faults"
            raise InputError(f"there is no Fault, Scenario, file or folder named {argument!r}{hint}")
        else:
            found = read_resources(Path(argument))
            if not found:
                raise InputError(f"{argument} holds no Fault or Scenario")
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
