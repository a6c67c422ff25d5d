"""Validates each App and Fault in the cluster, and reports the problems in its status."""

from collections.abc import Callable

from pydantic import ValidationError

from kubedrill.kube.api import APP, FAULT, Api
from kubedrill.kube.schemas import schema_problems
from kubedrill.model.apps.spec import AppStatus
from kubedrill.model.base import SHOP, KubeObject
from kubedrill.model.faults.spec import ANY_APP, FaultStatus
from kubedrill.model.objects import Kind
from kubedrill.model.problems import Problem, ProblemsError, problems_in
from kubedrill.model.resources import AppResource, Fault
from kubedrill.planning.planner import usual_app
from kubedrill.planning.soundness import problems_of

_SHOWN = 20


def report_on_fault(api: Api, fault: KubeObject) -> None:
    def problems() -> list[Problem]:
        spec = Fault.model_validate(fault).spec
        if spec.app in (SHOP, ANY_APP):
            return problems_of(spec, schema_problems)
        if not (app := api.get(APP, spec.app)):
            return [Problem(("app",), f"there is no App {spec.app}; apply it before its Faults")]
        return problems_of(spec, schema_problems, app=AppResource.model_validate(app))

    _report(api, FAULT, fault, FaultStatus, problems)


def report_on_app(api: Api, app: KubeObject) -> None:
    def problems() -> list[Problem]:
        usual_app(AppResource.model_validate(app))
        return []

    _report(api, APP, app, AppStatus, problems)


def _report(
    api: Api, kind: Kind, obj: KubeObject, model: type[FaultStatus | AppStatus], find: Callable[[], list[Problem]]
) -> None:
    metadata = obj["metadata"]
    if obj.get("status", {}).get("observedGeneration") == metadata["generation"]:
        return
    try:
        problems = [problem.under("spec") for problem in find()]
    except ProblemsError as error:
        problems = [problem.under("spec") for problem in error.problems]
    except ValidationError as error:
        problems = problems_in(error)
    texts = [str(problem)[:1000] for problem in problems[:_SHOWN]]
    status = model(ready=not problems, problems=texts, observed_generation=metadata["generation"])
    api.merge(kind, f"{metadata['name']}/status", {"status": status.as_json()})
