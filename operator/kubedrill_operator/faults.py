"""Validates each Fault in the cluster, and reports the problems in its status."""

from pydantic import ValidationError

from kubedrill.kube.api import FAULT, Api
from kubedrill.kube.schemas import schema_problems
from kubedrill.model.base import KubeObject
from kubedrill.model.faults.spec import FaultStatus
from kubedrill.model.problems import problems_in
from kubedrill.model.resources import Fault
from kubedrill.planning.soundness import problems_of

_SHOWN = 20


def report(api: Api, fault: KubeObject) -> None:
    metadata = fault["metadata"]
    if fault.get("status", {}).get("observedGeneration") == metadata["generation"]:
        return
    try:
        spec = Fault.model_validate(fault).spec
        problems = [problem.under("spec") for problem in problems_of(spec, schema_problems)]
    except ValidationError as error:
        problems = problems_in(error)
    texts = [str(problem)[:1000] for problem in problems[:_SHOWN]]
    status = FaultStatus(ready=not problems, problems=texts, observed_generation=metadata["generation"])
    api.merge(FAULT, f"{metadata['name']}/status", {"status": status.as_json()})
