"""What botocore's models of the services say about an operation."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from botocore.loaders import Loader
from botocore.model import ServiceModel
from botocore.validate import ParamValidator

from kubedrill.model.cloud.account import Effect
from kubedrill.model.cloud.calls import AwsCall, AwsCheck
from kubedrill.model.problems import Problem, suggestion

CHOSEN_BY_A_STEP = {
    "kms:CreateKey": ("Alias",),
    "iam:CreateAccessKey": ("AccessKeyId", "SecretAccessKey"),
    "s3:CreateMultipartUpload": ("Body",),
}
"""The further parameters that a step takes, since no later step can use an id that AWS has made up."""

_EFFECTS: dict[Effect, str] = {
    "enter": "Assume|GetSessionToken|GetFederationToken",
    "read": "Get|BatchGet|List|Describe|Head|Lookup|Simulate|Select|Validate|Generate|Encrypt|Decrypt|ReEncrypt",
    "delete": "Delete(Bucket|Objects?|Queue|Message|MessageBatch|Secret|Identity|User|Role|Group|Policy)$"
    "|PurgeQueue|ScheduleKeyDeletion",
    "create": "Create(Bucket|Queue|Secret|Key|User|Role|Group|Policy)$",
}


@cache
def model_of(service: str) -> ServiceModel:
    # The default paths include ~/.aws.
    loader = Loader([Loader.BUILTIN_DATA_PATH], include_default_search_paths=False)
    return ServiceModel(loader.load_service_model(service, "service-2"), service)


def effect_of(operation: str) -> Effect:
    return next((effect for effect, names in _EFFECTS.items() if re.match(names, operation)), "change")


def problems_in_call(call: AwsCall) -> Iterator[Problem]:
    """Yields the reasons why AWS's SDK would not send a Fault's call. Its placeholders must have been filled in."""
    service, _, name = call.call.partition(":")
    if name not in (names := model_of(service).operation_names):
        yield Problem(("call",), f"{service} has no operation {name}{suggestion(name, names)}")
        return
    if isinstance(call, AwsCheck) and call.holds and effect_of(name) != "read":
        yield Problem(("call",), "a check must not change the account; to ask whether it could, give allowed")
    given: dict[str, Any] = {k: v for k, v in call.parameters.items() if k not in CHOSEN_BY_A_STEP.get(call.call, ())}
    if shape := model_of(service).operation_model(name).input_shape:
        for line in ParamValidator().validate(given, shape).generate_report().splitlines():
            # A call that is not made needs only the parameters that name its resource.
            is_excused = line.startswith("Missing required") and isinstance(call, AwsCheck) and not call.holds
            if not is_excused and not line.startswith("Invalid length"):
                yield Problem(("input",), line[0].lower() + line[1:300])
