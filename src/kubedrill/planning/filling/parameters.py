"""Picks a value for each parameter of a Fault or of the noise."""

import random
from collections.abc import Mapping

from kubedrill.apps.resolved import Targets, Values
from kubedrill.model.faults.spec import FaultSpec, Parameter
from kubedrill.model.images import Images
from kubedrill.model.problems import Problem, ProblemsError, suggestion
from kubedrill.planning.filling.placeholders import substitute
from kubedrill.planning.filling.portability import options_among
from kubedrill.planning.filling.releases import releases_of


def release_values(images: Images, fault: FaultSpec) -> Values:
    """Returns the image of each of a Fault's releases, for ${release.name}."""
    return {f"release.{name}": images.release(edits) for name, edits in releases_of(fault).items()}


def options_of(parameter: Parameter, targets: Targets) -> list[str]:
    """Returns every value that a parameter with a role, choices or cases can take, as a Scenario would write it."""
    if parameter.role is None:
        # They are sorted because the API server does not keep the order of a map.
        return parameter.choices or sorted(parameter.cases or {})
    return options_among(parameter, targets)


def draw(
    parameters: Mapping[str, Parameter],
    given: Mapping[str, int | str],
    known: Values,
    targets: Targets,
    rng: random.Random,
) -> Values:
    """Returns the known values together with those of each parameter. A problem is placed under its parameter."""
    unknown = sorted(given.keys() - parameters.keys())
    problems = [Problem((name,), f"there is no parameter {name!r}{suggestion(name, parameters)}") for name in unknown]
    values = dict(known)
    # Cases come last, since they may use the others.
    for name in sorted(parameters, key=lambda name: (parameters[name].cases is not None, name)):
        try:
            values |= _draw_one(name, parameters[name], given.get(name), values, targets, rng)
        except ProblemsError as error:
            problems += [problem.under(name) for problem in error.problems]
    if problems:
        raise ProblemsError(problems)
    return values


def draw_plain(parameters: Mapping[str, Parameter], rng: random.Random) -> dict[str, int | str]:
    """Returns values for the parameters that pick neither a target nor a case, as a Scenario would write them."""
    plain = {name: parameter for name, parameter in parameters.items() if not (parameter.role or parameter.cases)}
    return {name: v if isinstance(v, int) else str(v) for name, v in draw(plain, {}, {}, Targets(), rng).items()}


def _refusal(message: str, *where: str) -> ProblemsError:
    return ProblemsError([Problem(where, message)])


def _draw_one(
    name: str, parameter: Parameter, given: int | str | None, known: Values, targets: Targets, rng: random.Random
) -> Values:
    if name in ("shop", "cluster", "release"):
        raise _refusal("this name is taken by kubedrill's own placeholders")
    # A value is drawn even when one is given, so that giving one value leaves the others as they were.
    if parameter.range:
        low, high = parameter.range
        number = rng.randint(low, high)
        if given is not None and not (isinstance(given, int) and low <= given <= high):
            raise _refusal(f"is {given!r}, but must be a whole number from {low} to {high}")
        return {name: number if given is None else given}
    if parameter.hex_digits:
        digits = "".join(rng.choices("0123456789abcdef", k=parameter.hex_digits))
        return {name: digits if given is None else str(given)}

    if not (options := options_of(parameter, targets)):
        raise _refusal("nothing in the shop fits it")
    drawn = rng.choice(options)
    picked = drawn if given is None else str(given)
    if picked not in options + parameter.retired:
        raise _refusal(f"is {given!r}, but must be one of {', '.join(options)}")
    if parameter.cases:
        return {name: picked} | _case(name, picked, parameter.cases[picked], known, targets)
    if parameter.role == "call":
        return _call(name, picked, targets)
    return _prefixed(name, targets.components[picked]) if parameter.role else {name: picked}


def _case(name: str, case: str, fields: Values, known: Values, targets: Targets) -> Values:
    role = fields.get("role")
    if role is not None and str(role) not in targets.components:
        raise _refusal(f"must be one of {', '.join(targets.components)}", "cases", case, "role")
    values = _prefixed(name, targets.components[str(role)]) if role else {}
    try:
        filled = substitute(fields, known | values)
    except ProblemsError as error:
        raise ProblemsError([problem.under("cases", case) for problem in error.problems]) from None
    return values | _prefixed(name, filled)


def _call(name: str, call: str, targets: Targets) -> Values:
    caller, callee = call.split(">")
    values = _prefixed(name, targets.calls[caller, callee])
    values |= _prefixed(f"{name}.caller", targets.components[caller])
    return values | _prefixed(f"{name}.callee", targets.components[callee])


def _prefixed(name: str, fields: Values) -> Values:
    return {f"{name}.{field}": value for field, value in fields.items()}
