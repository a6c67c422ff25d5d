"""Makes a list of steps through chaoslib, each once, however often the operator restarts."""

from collections.abc import Sequence

from kubedrill.chaos import actions, activities
from kubedrill.episode.stage import Stage
from kubedrill.model.base import Data, KubeObject
from kubedrill.model.steps import Step


class _Place(Data):
    done: int = 0
    base: KubeObject | None = None
    """The manifest that the next step patches."""


def make_changes(stage: Stage, name: str, steps: Sequence[Step]) -> None:
    file = f"{name}.json"
    place = stage.scratch.load(file, _Place) or _Place()
    identity = {"namespace": stage.plan.namespaces.shop, "user": stage.team}
    for step in steps[place.done :]:
        stage.sleep(0)
        if step.patch and place.base is None:
            place = _Place(done=place.done, base=actions.last_applied(ref=step.patch.object, **identity))
        # Saved before patching: after a restart, the live object may already hold the change.
        stage.scratch.save(file, place)
        activities.perform(activities.action(step, **identity, **({"base": place.base} if step.patch else {})))
        place = _Place(done=place.done + 1)
        stage.scratch.save(file, place)
