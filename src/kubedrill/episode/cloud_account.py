"""The operator's client for an episode's AWS account."""

import json
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlencode

from kubedrill.episode import observers_client
from kubedrill.episode.context import EpisodeContext
from kubedrill.errors import KubedrillError
from kubedrill.model.cloud.account import Account, Cloud, CloudSetup, Resource
from kubedrill.model.cloud.calls import AwsCall, AwsCheck, AwsStep
from kubedrill.model.cloud.names import ON_CALL
from kubedrill.model.observers.credentials import Credentials


def open_account(context: EpisodeContext, cloud: Cloud, credentials: Credentials) -> None:
    """Makes the account with its past, and then the calls of the setup."""
    secrets = credentials.passwords | {ON_CALL: credentials.aws["AWS_SECRET_ACCESS_KEY"]}
    setup = CloudSetup(cloud=cloud, secrets={key_id: secrets[name] for name, key_id in cloud.access_keys.items()})
    _require(observers_client.ask_account(context, "open", setup.model_dump_json().encode()))
    take(context, "setup", [call for step in context.plan.setup for call in step.aws or []])


def take(context: EpisodeContext, name: str, calls: Sequence[AwsStep]) -> None:
    """Makes the calls. The account makes those of one name only once, however often the operator restarts."""
    _require(observers_client.ask_account(context, f"steps/{name}", _as_json(calls)))


def check(context: EpisodeContext, calls: Sequence[AwsCheck]) -> tuple[bool, str]:
    passed, output = json.loads(observers_client.ask_account(context, "check", _as_json(calls)))
    return passed, output


def is_gone(context: EpisodeContext, ref: str) -> bool:
    found = observers_client.ask_account(context, f"resource?{urlencode({'ref': ref})}")
    return not found or Resource.model_validate_json(found).state == "pending deletion"


def read(context: EpisodeContext) -> Account:
    """Returns the whole account, for which every object of every bucket is hashed."""
    return Account.model_validate_json(observers_client.ask_account(context, "state"))


def deliver_trail(context: EpisodeContext) -> None:
    observers_client.ask_account(context, "deliver", b"")


def copy_trail(context: EpisodeContext) -> Path:
    """Copies every call into the record. The gateway's own journal lacks those that were made from a pod."""
    return observers_client.copy(context, "monitoring", "trail", context.record.part(""))


def _as_json(calls: Sequence[AwsCall]) -> bytes:
    return json.dumps([call.as_json() for call in calls]).encode()


def _require(failure: bytes) -> None:
    if failure:
        raise KubedrillError(f"in the AWS account, {failure.decode()}")
