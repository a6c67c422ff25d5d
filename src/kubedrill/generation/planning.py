"""From a Scenario and its Faults to the Plan of one Episode. The same seed makes the same choices."""

import random
from collections.abc import Mapping

from jsonpatch import JsonPatchException, JsonPointerException

from kubedrill.errors import InputError
from kubedrill.generation.manifests import shop_objects
from kubedrill.generation.noise import interleave, pick_noise
from kubedrill.generation.parameters import draw, fill, shop_values, suggestion
from kubedrill.model.base import KubeObject, digest, ref_of
from kubedrill.model.episode import Namespaces
from kubedrill.model.fault import FaultSpec
from kubedrill.model.images import Images
from kubedrill.model.kinds import by_ref
from kubedrill.model.plan import Plan
from kubedrill.model.resources import Scenario


def make_plan(scenario: Scenario, catalogue: Mapping[str, FaultSpec], namespaces: Namespaces, images: Images) -> Plan:
    spec = scenario.spec
    plan = Plan(name=scenario.name, scenario=spec, namespaces=namespaces, images=images)
    objects = by_ref(shop_objects(plan, passwords={}))
    values = shop_values(plan, objects)
    faults: dict[str, FaultSpec] = {}
    for use in spec.faults:
        if use.name not in catalogue:
            raise InputError(f"there is no Fault {use.name!r}{suggestion(use.name, catalogue)}")
        if use.name in faults:
            raise InputError(f"Scenario {scenario.name} lists the Fault {use.name} twice")
        fault = catalogue[use.name]
        chance = random.Random(f"{spec.seed} {use.name}")
        try:
            faults[use.name] = fill(fault, draw(fault.parameters, use.values, values, chance))
        except InputError as error:
            raise InputError(f"Fault {use.name}: {error}") from None

    chance = random.Random(f"{spec.seed} noise {' '.join(faults)}")
    taken = [step.target for fault in faults.values() for step in fault.setup + fault.inject if step.target]
    noise = pick_noise(values, taken, chance) if spec.noise == "full" else []
    setup = [step for fault in faults.values() for step in fault.setup]
    setup += [step for entry in noise if entry.when == "setup" for step in entry.steps]
    changes = interleave([fault.inject for fault in faults.values()], noise, chance)
    plan = plan.model_copy(
        update={
            "task_digest": digest(spec, *(catalogue[name] for name in faults)),
            "faults": faults,
            "setup": setup,
            "changes": changes,
        }
    )
    _rehearse(plan, objects)
    return plan


def _rehearse(plan: Plan, objects: dict[str, KubeObject]) -> None:
    """Plays the steps on the rendered manifests, which finds a wrong name before a shop is built for it."""
    for step in plan.setup + plan.changes:
        target = step.target
        if step.apply:
            objects[ref_of(step.apply)] = step.apply
        elif target and target not in objects and not target.startswith("Pod/"):
            raise InputError(f"Scenario {plan.name}: the shop has no {target}{suggestion(target, objects)}")
        elif step.patch:
            try:
                objects[step.patch.object] = step.patch.applied_to(objects[step.patch.object])
            except (JsonPatchException, JsonPointerException, KeyError) as error:
                problem = str(error).split(" in {")[0]
                raise InputError(f"Scenario {plan.name}: cannot patch {target}: {problem}") from None
