"""The rules of an RBAC Role, evaluated as Kubernetes's authorizer does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

from pydantic import Field

from kubedrill.model.base import Spec

MAX_RULES = 200


@dataclass(frozen=True)
class Request:
    verb: str
    group: str
    resource: str
    """The plural, with any subresource after a slash."""
    name: str | None = None

    @classmethod
    def parse(cls, right: str, name: str | None = None) -> Self:
        """Reads a right such as `patch deployments.apps/scale`."""
        verb, _, subject = right.partition(" ")
        whole, slash, subresource = subject.partition("/")
        plural, _, group = whole.partition(".")
        return cls(verb, group, plural + slash + subresource, name)

    def __str__(self) -> str:
        plural, slash, subresource = self.resource.partition("/")
        return f"{self.verb} {plural}{'.' * bool(self.group)}{self.group}{slash}{subresource}"


class PolicyRule(Spec):
    api_groups: list[str] = Field(min_length=1, max_length=100)
    """The API groups. The core group is the empty string, and * is every group."""
    resources: list[str] = Field(min_length=1, max_length=200)
    """The resources, such as pods or pods/log."""
    verbs: list[str] = Field(min_length=1, max_length=20)
    """The API verbs, such as get or patch."""
    resource_names: list[str] = Field(default_factory=list, max_length=200)
    """The only objects that the rule is for, if there are any."""

    def covers(self, request: Request) -> bool:
        """Returns whether the rule is for this verb and resource, whichever objects it names."""
        subresource = request.resource.partition("/")[2]
        spellings = {"*", request.resource, *([f"*/{subresource}"] if subresource else [])}
        return bool(
            {"*", request.verb} & {*self.verbs}
            and {"*", request.group} & {*self.api_groups}
            and spellings & {*self.resources}
        )


def allows(rules: Sequence[PolicyRule], request: Request) -> bool:
    return any(
        rule.covers(request) and (request.name in rule.resource_names or not rule.resource_names) for rule in rules
    )


def narrowed(rules: Sequence[PolicyRule], by: Sequence[PolicyRule]) -> list[PolicyRule]:
    """Returns the rights that both give. `rules` must have no wildcards and no names, and `by` may have either."""

    def shared() -> Iterator[PolicyRule]:
        for rule, other in product(rules, by):
            for group, resource in product(rule.api_groups, rule.resources):
                if verbs := [verb for verb in rule.verbs if other.covers(Request(verb, group, resource))]:
                    yield other.model_copy(update={"api_groups": [group], "resources": [resource], "verbs": verbs})

    return list({rule.model_dump_json(): rule for rule in shared()}.values())
