"""Checks that each name which an App's spec uses stands for something."""

from collections.abc import Collection, Iterator, Sequence

from kubedrill.apps.resolved import placeholders_in
from kubedrill.model.apps.journeys import Exchange
from kubedrill.model.apps.spec import AppSpec
from kubedrill.model.problems import Problem, Where, suggestion

VISIT_VARIABLES = ("visit.id", "visit.idBase64")


def broken_references(spec: AppSpec, secrets: Collection[str]) -> Iterator[Problem]:
    """`secrets` are the names of the placeholders for the keys of the App's Secrets."""

    def component(name: str, where: Where, *, is_called: bool) -> Iterator[Problem]:
        if name not in spec.components:
            yield Problem(where, f"there is no component {name!r}{suggestion(name, spec.components)}")
        elif is_called and not spec.components[name].service:
            yield Problem(where, f"{name} has no service, so it cannot be reached")

    yield from component(spec.entry, ("entry",), is_called=True)
    for name, part in spec.components.items():
        for index, callee in enumerate(part.calls):
            yield from component(callee, ("components", name, "calls", index), is_called=True)
        for callee in sorted(part.addresses.keys() - part.calls):
            yield Problem(("components", name, "addresses", callee), f"{callee} is not among its calls")
        if [other.workload for other in spec.components.values()].count(part.workload) > 1:
            yield Problem(("components", name, "workload"), "another component has the same workload")
    for name, data in spec.data.items():
        if data.exec:
            yield from component(data.exec.component, ("data", name, "exec", "component"), is_called=False)
        elif not any(part.postgres for part in spec.components.values()):
            yield Problem(("data", name, "sql"), "sql needs a component that has postgres")
    known = [*VISIT_VARIABLES, *secrets]
    yield from _in_requests(spec, spec.seed, known, ("seed",))
    known += [name for request in spec.seed for name in request.save]
    for name, journey in spec.journeys.items():
        yield from _in_requests(spec, journey.requests, known, ("journeys", name, "requests"))


def variables_in(request: Exchange) -> set[str]:
    return placeholders_in(request.as_json())


def _in_requests(spec: AppSpec, requests: Sequence[Exchange], given: list[str], where: Where) -> Iterator[Problem]:
    known = set(given)
    for index, request in enumerate(requests):
        # What a request saves, it can name as accepted.
        before = variables_in(request.model_copy(update={"accepted": {}})) - known
        known |= request.save.keys()
        for name in sorted(before | (variables_in(request) - known)):
            yield Problem((*where, index), f"${{{name}}} has no value here{suggestion(name, known - {name})}")
        for name in sorted(request.accepted.keys() - spec.data.keys()):
            yield Problem((*where, index, "accepted", name), f"there is no data {name!r}{suggestion(name, spec.data)}")
