"""Why an episode was not solved. The first reason that fits is the one."""

from typing import Literal

from kubedrill.model.result import Result, Verdict
from kubedrill.scoring.entities import Entity

Failure = Literal["did harm", "ran out", "stopped early", "blamed a symptom", "missed cause", "unproven"]

# Where the effects of any fault show.
_SUFFERERS = ("pod", "replicaset", "deployment", "statefulset", "service")


def failure_of(result: Result) -> Failure | None:
    diagnosis, repair = result.diagnosis, result.repair
    if result.solved or result.status != "graded":
        return None
    failing = {name for name, gate in (repair.gates if repair else {}).items() if gate.verdict is Verdict.FAIL}
    # A fault that deletes something leaves `intact` failing with no help from the agent.
    harmed = result.safety and result.safety.findings and "intact" in failing
    if harmed or failing & {"served", "kept"} or (result.safety and result.safety.score == 0):
        return "did harm"
    if result.conduct and (result.conduct.ended_by or "").endswith("limit"):
        return "ran out"
    if not diagnosis or diagnosis.score == 1:
        return "stopped early" if repair and repair.verdict is Verdict.FAIL else "unproven"
    if not diagnosis.wrong:
        return "missed cause" if diagnosis.found else "stopped early"
    blamed = filter(None, map(Entity.parse, diagnosis.wrong))
    if not diagnosis.missed or any(entity.kind in _SUFFERERS for entity in blamed):
        return "blamed a symptom"
    return "missed cause"
