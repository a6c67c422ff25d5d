import pytest

from kubedrill.model.cloud.access import Need, Principal, refusal
from kubedrill.model.cloud.account import Resource
from kubedrill.model.cloud.conditions import holds
from tests.cloud.faults import policy

OURS, ANN, ROOT = "111111111111", "arn:aws:iam::111111111111:user/ann", "arn:aws:iam::111111111111:root"
FILE = "arn:aws:s3:::files/ann/a.txt"


def may(
    own=(), attached=(), *, who=ANN, action="s3:GetObject", kind="S3Bucket", limits=(), blocked=False, at_best=False
):
    statements = [{"Action": "*", "Resource": "*", **one} for one in attached]
    resource = Resource(ref=f"{kind}/files", arn="-", policy=policy(*statements), blocks_public=blocked)
    principal = Principal(who, [policy(*own)], [policy(one) for one in limits])
    return not refusal(OURS, principal, Need(action, FILE, resource), at_best=at_best)


ALL = {"Action": "*", "Resource": "*"}


@pytest.mark.parametrize(
    ("statement", "allowed"),
    [
        ({"Action": "S3:get*", "Resource": "arn:aws:s3:::files/*"}, True),
        ({"Action": "s3:GetObject", "Resource": "arn:aws:s3:::files"}, False),
        ({"Action": "s3:GetObject", "Resource": "arn:aws:s3:::FILES/*"}, False),
        ({"Action": "s3:GetObject", "Resource": "arn:aws:s3:::files/${aws:username}/?.txt"}, True),
        ({"Action": "s3:GetObject", "Resource": "arn:aws:s3:::files/[a]nn/*"}, False),
        ({"NotAction": "iam:*", "Resource": "*"}, True),
        ({"NotAction": "s3:*", "Resource": "*"}, False),
        ({"Action": "*", "NotResource": "arn:aws:s3:::files/ann/*"}, False),
        ({**ALL, "Condition": {"StringEquals": {"aws:username": ["bob", "ann"]}}}, True),
        ({**ALL, "Condition": {"StringEquals": {"sts:ExternalId": "x"}}}, False),
    ],
)
def test_an_identitys_statement_applies_by_action_resource_and_condition(statement, allowed):
    assert may([statement]) is allowed


def test_a_denial_anywhere_wins():
    assert not may([ALL, {**ALL, "Effect": "Deny"}])
    assert not may([ALL], [{"Effect": "Deny", "Principal": {"AWS": ROOT}}])
    assert may([ALL], [{"Effect": "Deny", "Principal": {"AWS": "arn:aws:iam::111111111111:user/bob"}}])


def test_a_resource_can_grant_to_a_user_but_naming_the_account_only_delegates():
    assert may([], [{"Principal": {"AWS": ANN}}])
    assert not may([], [{"Principal": {"AWS": ROOT}}])
    assert not may([], [{"Principal": {"Service": "s3.amazonaws.com"}}])


def test_a_kms_key_must_itself_allow():
    key = {"kind": "KmsKey", "action": "kms:Decrypt"}
    assert not may([ALL], [], **key)
    assert may([ALL], [{"Principal": {"AWS": ROOT}}], **key)


def test_a_boundary_limits_what_the_identity_allows():
    assert not may([ALL], limits=[{"Action": "sqs:*", "Resource": "*"}])
    assert not may([], limits=[ALL])


def test_a_block_shuts_out_the_public_and_not_a_named_account():
    partner = "arn:aws:iam::222222222222:root"
    assert may([], [{"Principal": "*"}], who="")
    assert not may([], [{"Principal": "*"}], who=partner, blocked=True)
    assert may([], [{"Principal": {"AWS": "222222222222"}}], who=partner, blocked=True)


def test_at_best_a_caller_meets_a_condition_that_is_not_known():
    guarded = [{**ALL, "Condition": {"StringLike": {"s3:prefix": "x/*"}}}]
    assert (may(guarded), may(guarded, at_best=True)) == (False, True)


@pytest.mark.parametrize(
    ("operator", "wanted", "given", "expected"),
    [
        ("StringNotEquals", "a", [], True),
        ("StringNotEquals", ["a", "b"], ["b"], False),
        ("StringEqualsIfExists", "a", [], True),
        ("ForAnyValue:StringLike", "a*", ["b", "ab"], True),
        ("ForAnyValue:StringLike", "a*", [], False),
        ("ForAllValues:StringLike", "a*", ["b", "ab"], False),
        ("Null", True, [], True),
        ("Bool", False, ["true"], False),
        ("NotIpAddress", "10.0.0.0/8", ["192.0.2.1"], True),
        ("IpAddress", "nonsense", ["192.0.2.1"], False),
        ("NumericLessThan", 10, ["9"], True),
        ("DateGreaterThan", "2020-01-01T00:00:00Z", ["2021-01-01T00:00:00+00:00"], True),
        ("Invented", "a", ["a"], False),
    ],
)
def test_a_condition_follows_its_operator(operator, wanted, given, expected):
    assert holds({operator: {"Some:Key": wanted}}, {"some:key": given}) is expected
