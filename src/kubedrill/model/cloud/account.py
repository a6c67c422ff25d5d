"""What a Plan and a record hold of an AWS account."""

from functools import cached_property
from typing import Any, Literal

from pydantic import JsonValue

from kubedrill.model.base import Data
from kubedrill.model.cloud.calls import AwsStep
from kubedrill.model.cloud.names import Location

Policy = dict[str, Any]
"""A policy document, as JSON."""

Effect = Literal["read", "create", "change", "delete", "enter"]
"""What a call does. To enter is to take on other credentials."""


class Cloud(Location):
    """The account as a Plan freezes it."""

    trail_bucket: str
    """The bucket to which CloudTrail delivers its log files."""
    access_keys: dict[str, str]
    """The id of each key whose secret is made for the episode, by the name of its password in the App, or ON_CALL."""
    past: list[AwsStep]
    """The calls that make the account and give it its history."""

    def variables(self, key: str, secret: str) -> dict[str, str]:
        """Returns all but the endpoint of what an SDK needs to use a key. It then reads no other credentials."""
        return {
            "AWS_ACCESS_KEY_ID": self.access_keys[key],
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_REGION": self.region,
            "AWS_DEFAULT_REGION": self.region,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_CONFIG_FILE": "/dev/null",
            "AWS_SHARED_CREDENTIALS_FILE": "/dev/null",
            "AWS_PAGER": "",
        }


class CloudSetup(Data):
    """All that the emulator needs to open an account."""

    cloud: Cloud
    secrets: dict[str, str]
    """The secret of each of `cloud.access_keys`, by the key's id."""


class Resource(Data):
    ref: str
    arn: str
    region: str = ""
    tags: dict[str, str] = {}
    policy: Policy | None = None
    """The resource's own policy. That of a role says who may assume it."""
    settings: dict[str, JsonValue] = {}
    """All else about it that somebody can change."""
    state: Literal["enabled", "disabled", "pending deletion"] = "enabled"
    blocks_public: bool = False
    key: str = ""
    """The KMS key that encrypts it, or by default its new objects, as its settings name that key."""
    permissions: list[Policy] = []
    """The policies of a user or a role, with those of its groups."""
    boundary: Policy | None = None
    objects: dict[str, str] = {}
    """A digest of each of a bucket's current objects, by its key."""
    versions: dict[str, list[str]] = {}
    """The digests of every stored version, by the object's key."""
    object_keys: dict[str, int] = {}
    """How many of a bucket's current objects each KMS key encrypts, by the key's ARN."""

    @property
    def kind(self) -> str:
        return self.ref.partition("/")[0]

    @property
    def name(self) -> str:
        return self.ref.partition("/")[2]

    @property
    def configuration(self) -> object:
        """What a change to this resource, and to no other, alters."""
        return self.tags, self.policy, self.settings, self.state, self.blocks_public, self.key


class Account(Location):
    """An account at one moment."""

    resources: list[Resource]
    lost_messages: dict[str, int] = {}
    """How many messages have left each queue without reaching a consumer or another queue."""

    @cached_property
    def by_ref(self) -> dict[str, Resource]:
        return {resource.ref: resource for resource in self.resources}

    def of_kind(self, *kinds: str) -> list[Resource]:
        return [resource for resource in self.resources if resource.kind in kinds]


class Operation(Data):
    """What the gateway records of a call to the account, beside the request itself."""

    name: str
    """The service and the operation, as in s3:DeleteObject."""
    ref: str
    effect: Effect
