"""Decides a request as IAM does. The emulator enforces this, and grading compares two moments by it.

It follows AWS's "policy evaluation logic" for one account with no organization above it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from kubedrill.model.cloud.account import Policy, Resource
from kubedrill.model.cloud.conditions import Context, filled, holds, is_like, listed

Statement = dict[str, Any]

# A statement for everybody is not public if one of these keys narrows it.
_NARROWING = re.compile(r"aws:(Principal(Arn|Account|OrgID)|Source(Arn|Account|Vpce?|Owner)|userid)", re.IGNORECASE)


@dataclass(frozen=True)
class Principal:
    """Somebody who makes a request. An anonymous one has no ARN."""

    arn: str = ""
    permissions: Sequence[Policy] = ()
    limits: Sequence[Policy] = ()
    """A permissions boundary or a session's policy, each of which must allow the request too."""
    tags: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, identity: Resource, *limits: Policy) -> Self:
        return cls(identity.arn, identity.permissions, [*filter(None, [identity.boundary]), *limits], identity.tags)

    @property
    def account(self) -> str:
        return self.arn.split(":")[4] if self.arn else ""


@dataclass(frozen=True)
class Need:
    """One permission that a request needs."""

    action: str
    arn: str
    resource: Resource | None = None
    """The resource whose policy and tags bear on it, if it exists."""
    context: Context = field(default_factory=dict)


def refusal(account: str, who: Principal, need: Need, *, at_best: bool = False) -> str | None:
    """Returns AWS's reason for denying a request, or None if it is allowed.

    With `at_best`, the caller is taken to meet any condition on a key that is not known.
    """
    resource, context = need.resource, _context(account, who, need)

    def effects(policies: Sequence[Policy]) -> set[object]:
        return {one.get("Effect") for policy in policies for one in _applying(policy, need, context, at_best)}

    own, limits = effects(who.permissions), [effects([limit]) for limit in who.limits]
    attached = [
        (statement, naming)
        for statement in _applying(resource.policy if resource else None, need, context, at_best)
        if (naming := _naming(statement, who))
    ]
    if any("Deny" in found for found in (own, *limits)):
        return "with an explicit deny in an identity-based policy"
    if any(statement.get("Effect") == "Deny" for statement, _ in attached):
        return "with an explicit deny in a resource-based policy"

    is_blocked = bool(resource and resource.blocks_public) and who.account != account
    granted = {
        naming for one, naming in attached if one.get("Effect") == "Allow" and not (is_blocked and is_public(one))
    }
    if who.account != account:
        return None if granted else f"because no resource-based policy allows the {need.action} action"
    # A key and a role decide for themselves, and may hand the decision to the account's IAM.
    if resource and not granted and (resource.kind == "KmsKey" or need.action == "sts:AssumeRole"):
        return f"because no resource-based policy allows the {need.action} action"
    if "itself" not in granted and "Allow" not in own:
        return f"because no identity-based policy allows the {need.action} action"
    is_exempt = "itself" in granted and ":user/" in who.arn
    if not is_exempt and any("Allow" not in found for found in limits):
        return f"because no permissions boundary allows the {need.action} action"
    return None


def statements_of(policy: Policy | None) -> list[Statement]:
    return [statement for statement in listed((policy or {}).get("Statement")) if isinstance(statement, dict)]


def principals_in(element: object) -> list[str]:
    """Returns the AWS principals that a statement's Principal names."""
    return [str(one) for one in listed(element.get("AWS") if isinstance(element, dict) else element)]


def is_public(statement: Statement) -> bool:
    is_for_all = "*" in principals_in(statement.get("Principal")) or "NotPrincipal" in statement
    is_narrowed = _NARROWING.search(str(statement.get("Condition")))
    return statement.get("Effect") == "Allow" and is_for_all and not is_narrowed


def _context(account: str, who: Principal, need: Need) -> Context:
    known = {"aws:principalarn": [who.arn], "aws:principalaccount": [who.account], "kms:calleraccount": [who.account]}
    known |= {"aws:username": [who.arn.rpartition("/")[2]] if ":user/" in who.arn else []}
    # The emulator speaks plain HTTP where AWS would speak TLS, which no policy should be able to tell.
    known |= {"aws:resourceaccount": [account], "aws:securetransport": ["true"]}
    known |= {f"aws:principaltag/{name.lower()}": [value] for name, value in who.tags.items()}
    for name, value in need.resource.tags.items() if need.resource else ():
        known |= {f"{service}:resourcetag/{name.lower()}": [value] for service in ("aws", "secretsmanager", "iam")}
    return {**known, **need.context}


def _applying(policy: Policy | None, need: Need, context: Context, at_best: bool) -> Iterator[Statement]:
    action = need.action.lower()
    for statement in statements_of(policy):
        actions = listed(statement.get("Action", statement.get("NotAction")))
        if any(is_like(action, str(one).lower()) for one in actions) is not ("Action" in statement):
            continue
        # A trust policy names no resource.
        arns = listed(statement.get("Resource", statement.get("NotResource", "*")))
        if any(is_like(need.arn, filled(one, context)) for one in arns) is ("NotResource" in statement):
            continue
        if_unknown = statement.get("Effect") == "Allow" if at_best else None
        if holds(statement.get("Condition"), context, if_unknown=if_unknown):
            yield statement


def _naming(statement: Statement, who: Principal) -> str | None:
    """Returns whether a resource's statement names the principal "itself", only its "account", or neither."""
    named = principals_in(statement.get("Principal", statement.get("NotPrincipal")))
    is_itself = "*" in named or who.arn in named
    is_account = bool(who.arn) and bool({who.account, f"arn:aws:iam::{who.account}:root"} & set(named))
    if "NotPrincipal" in statement:
        return None if is_itself else "itself"
    return "itself" if is_itself else "account" if is_account else None
