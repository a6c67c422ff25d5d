"""The step and the check by which a Fault acts on its AWS account. Both are calls, as AWS's API reference has them."""

import json
import re
from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field, JsonValue, StringConstraints, model_validator

from kubedrill.model.base import Spec

SERVICES = ("s3", "sqs", "secretsmanager", "kms", "ses", "iam", "sts", "cloudtrail")
MAX_TIMES = 1500
# AWS takes each of these as a text that holds JSON. The Body within SES's Message is a structure.
_DOCUMENTS = re.compile(r"(Policy|PolicyDocument|MessageBody)$|^(SecretString|Body)$")

Caller = Annotated[
    str, StringConstraints(pattern=r"^((IamUser|IamRole|AccessKey|AwsSecret|Account)/\S+|Anonymous|\$\{[\w.-]+\}|)$")
]


class AwsCall(Spec):
    call: str = Field(pattern=rf"^({'|'.join(SERVICES)}):[A-Z][A-Za-z0-9]+$")
    """The service and the operation, such as s3:PutBucketPolicy."""
    input: dict[str, JsonValue] = Field(default_factory=dict)
    """The operation's parameters. A policy or a body may be written as a mapping, and <KmsKey/NAME> is a key's ARN."""
    region: str = ""
    """The region to call, if it is not the home region."""
    by: Caller = ""
    """Who calls: IamUser/NAME, IamRole/NAME, AccessKey/ID, AwsSecret/NAME for the key that it holds, Account/ID for
    another account, or Anonymous. By default it is the deploy pipeline, which is never denied."""
    each: list[str] = Field(default_factory=list, max_length=200)
    """Makes the call for each of these texts, with the text in place of {each}."""
    # A placeholder may stand for the number.
    times: int | str = 1
    """Makes the call this many times, with the numbers from 1 in place of {n}."""

    @model_validator(mode="after")
    def _is_bounded(self) -> Self:
        if isinstance(self.times, int) and not 1 <= self.times * max(1, len(self.each)) <= MAX_TIMES:
            raise ValueError(f"times and each must make from 1 to {MAX_TIMES} calls")
        if isinstance(self.times, str) and "${" not in self.times:
            raise ValueError("times must be a whole number")
        return self

    def rounds(self) -> Iterator[tuple[int, Self]]:
        """Yields each single call that this stands for, after the number of its round."""
        text = self.model_dump_json(exclude={"each", "times"})
        for number in range(1, int(self.times) + 1):
            for item in self.each or [""]:
                filled = text.replace("{each}", json.dumps(item)[1:-1]).replace("{n}", str(number))
                yield number, self.model_validate_json(filled)

    @property
    def parameters(self) -> dict[str, Any]:
        """The input as an SDK takes it."""

        def encoded(name: str, value: JsonValue) -> JsonValue:
            if _DOCUMENTS.search(name) and isinstance(value, dict | list):
                return json.dumps(value)
            if isinstance(value, list):
                return [encoded("", item) for item in value]
            if isinstance(value, dict):
                return {key: encoded(f"{name}.{key}", item) for key, item in value.items()}
            return value

        return {name: encoded(name, value) for name, value in self.input.items()}


class AwsStep(AwsCall):
    days_ago: int | str = 0
    """How long ago the call was made, as the account and its trail will have it. {date} stands for that day."""
    minutes_ago: int = Field(0, ge=0)
    """Minutes to add to that."""
    every_days: int = Field(0, ge=0)
    """With times, the days from one round to the next. The last round is the one made daysAgo."""
    source_ip: str = ""
    """The address that the trail shows."""
    denied: bool = False
    """If true, IAM must deny the call. Otherwise it must succeed."""

    @model_validator(mode="after")
    def _is_in_the_past(self) -> Self:
        if "${" not in str(self.days_ago) and not re.fullmatch(r"\d{1,4}", str(self.days_ago)):
            raise ValueError("daysAgo must be a whole number from 0 to 9999")
        return self


class AwsCheck(AwsCall):
    allowed: bool | None = None
    """Whether the caller could make the call, by every policy and key that bears on it. The call is not made."""
    holds: str | None = Field(None, min_length=1)
    """A JMESPath expression that must be true of the reply, with all its pages. The call must only read."""

    @model_validator(mode="after")
    def _asks_one_thing(self) -> Self:
        if (self.allowed is None) is (self.holds is None):
            raise ValueError("give exactly one of allowed, holds")
        if self.allowed is not None and not self.by:
            raise ValueError("allowed needs by")
        return self
