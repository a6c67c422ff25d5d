"""Finds the rules of an approval policy that can never decide a call, and so let through what they should stop.

These checks are not validators of the model, since a record must open whatever policy it was played under.
"""

import re
from collections.abc import Callable, Iterator, Sequence

from kubedrill.model.cloud.names import is_cloud
from kubedrill.model.conditions.approval import VERBS, Policy, Rule, covers, matches
from kubedrill.model.objects import SHOP_KINDS
from kubedrill.model.problems import Problem
from kubedrill.scoring.entities import OFFSPRING

PointersOf = Callable[[str], Sequence[str]]
"""A function that returns the JSON pointers of a kind's fields, such as the one in `kube.fields`."""

_RUN_COMMANDS = ("Pod", "ReplicaSet", *OFFSPRING)
# The gateway compares objects as they are stored, and only what their authors can change.
_NEVER_COMPARED = re.compile(
    "/(apiVersion|kind|status|stringData|metadata/(?!labels|annotations|finalizers|ownerReferences))"
)


def dead_rules(policy: Policy, pointers_of: PointersOf | None = None) -> list[Problem]:
    """Lists why rules can never decide. A field's spelling is checked only if `pointers_of` is given."""
    return [
        problem.under("rules", index)
        for index, rule in enumerate(policy.rules)
        for problem in _problems(rule, policy.rules[:index], pointers_of)
    ]


def _problems(rule: Rule, earlier: Sequence[Rule], pointers_of: PointersOf | None) -> Iterator[Problem]:
    verbs = set(rule.verbs or VERBS)
    kinds = [kind for kind in SHOP_KINDS if any(one.partition("/")[0] in (kind, "*") for one in rule.objects or ["*"])]
    if rule.fields or rule.commands:
        verbs.discard("delete")
    if not verbs:
        yield Problem(("verbs",), "a deletion has no fields or commands, so this rule can never fit")
    elif any(map(is_cloud, rule.objects or [])):
        if rule.fields and not kinds:
            yield Problem(("fields",), "a call to AWS has no fields, so this rule can never fit; use commands")
            return
    elif verbs == {"enter"} and "Pod" not in kinds:
        yield Problem(("objects",), "only a Pod is entered, so this rule can never fit; write Pod/NAME-*")
    elif rule.commands and not set(kinds) & set(_RUN_COMMANDS):
        yield Problem(("commands",), "only pods and their workloads run commands, so this rule can never fit")

    for index, pattern in enumerate(rule.fields or []):
        if pattern[0] not in "/*?[":
            yield Problem(("fields", index), f"{pattern!r} can never fit; write a JSON pointer, such as /spec/replicas")
        elif pointers_of and not any(_names_a_field(pattern, pointers_of(kind)) for kind in kinds):
            owner = " or ".join(kinds) if len(kinds) < len(SHOP_KINDS) else "object"
            advice = "check its spelling, and write a / inside a key as ~1"
            yield Problem(("fields", index), f"{pattern!r} fits no field that can change in any {owner}; {advice}")

    for index, other in enumerate(earlier):
        if other.decision != rule.decision and _shadows(other, rule, verbs):
            yield Problem((), f"rules[{index}] decides every call that this rule fits; put this one before it")
            break


def _names_a_field(pattern: str, pointers: Sequence[str]) -> bool:
    # The schema's pointers use index 0 for every item of a list, and * for every key of a map.
    pattern = re.sub(r"(?<=/)\d+(?![^/*])", "0", re.sub(r"\[.+?]", "?", pattern))
    key = pattern.rpartition("/")[2]
    return any(covers(pattern, one.replace("*", key)) for one in pointers if not _NEVER_COMPARED.match(one))


def _shadows(earlier: Rule, rule: Rule, verbs: set[str]) -> bool:
    if earlier.fields or earlier.commands or (earlier.own and not rule.own):
        return False
    return verbs <= set(earlier.verbs or VERBS) and all(
        any(matches(wider, one) for wider in earlier.objects or ["*"]) for one in rule.objects or ["*/*"]
    )
