"""Finds the problems of a Fault or a Scenario by planning it. It reads no file, so the operator uses it too."""

from collections.abc import Iterator, Mapping, Sequence

from kubedrill.aws.operations import problems_in_call
from kubedrill.errors import InputError
from kubedrill.kube.schemas import schema_problems
from kubedrill.model.cloud.calls import AwsCall
from kubedrill.model.faults.checks import Check
from kubedrill.model.faults.spec import FaultSpec
from kubedrill.model.faults.steps import Step
from kubedrill.model.problems import Problem, ProblemsError, Where
from kubedrill.model.resources import AppResource, Scenario
from kubedrill.planning.planner import Site, filled_as_usual, make_plan
from kubedrill.planning.validation.soundness import problems_of


def fault_problems(fault: FaultSpec, app: AppResource | None = None) -> Iterator[Problem]:
    problems = problems_of(fault, schema_problems, app=app)
    if fault.cloud and not problems:
        problems = [
            one.under(*where)
            for where, call in _aws_calls(filled_as_usual(fault, {}))
            for one in problems_in_call(call)
        ]
    yield from (problem.under("spec") for problem in problems)


def _aws_calls(fault: FaultSpec) -> Iterator[tuple[Where, AwsCall]]:
    lists: dict[Where, Sequence[Step | Check]] = {("setup",): fault.setup, ("inject",): fault.inject}
    lists |= {("ticket", "parts"): t.parts, ("ticket", "keeps"): t.keeps} if (t := fault.ticket) else {}
    for where, holders in (lists | {("resolved",): fault.resolved}).items():
        for index, holder in enumerate(holders):
            calls: Sequence[AwsCall] = holder.aws or []
            yield from (((*where, index, "aws", number), call) for number, call in enumerate(calls))


def scenario_problems(
    scenario: Scenario, faults: Mapping[str, FaultSpec], app: AppResource | None
) -> Sequence[Problem]:
    try:
        make_plan(scenario, faults, Site(), app=app)
    except ProblemsError as error:
        return error.problems
    except InputError as error:
        return [Problem(("spec", "faults"), str(error))]
    return []
