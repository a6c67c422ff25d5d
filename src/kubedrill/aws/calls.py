"""Reads from an HTTP request which operation it asks for, and of what. The gateway and the emulator share this."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import parse_qsl, unquote
from xml.etree import ElementTree

from botocore.model import OperationModel

from kubedrill.aws.errors import AwsError
from kubedrill.aws.operations import effect_of, model_of
from kubedrill.model.cloud.account import Operation
from kubedrill.model.cloud.calls import SERVICES
from kubedrill.model.cloud.names import ACCOUNT, Location

GLOBAL_REGION = "us-east-1"
"""The region of IAM, and of a request that names none."""

_CREDENTIAL = re.compile(r"AWS4-HMAC-SHA256 +Credential=([^/]+)/\d{8}/([a-z0-9-]+)/([a-z0-9-]+)/aws4_request")
# The first of these that a call has names its resource.
_SUBJECTS = {
    "s3": {"Bucket": "S3Bucket"},
    "sqs": {"QueueUrl": "SqsQueue", "QueueName": "SqsQueue", "SourceArn": "SqsQueue"},
    "secretsmanager": {"SecretId": "AwsSecret", "Name": "AwsSecret"},
    "kms": {"KeyId": "KmsKey", "TargetKeyId": "KmsKey", "AliasName": "KmsKey"},
    "ses": dict.fromkeys(("Identity", "Source", "EmailAddress", "Domain"), "SesIdentity"),
    "iam": {"UserName": "IamUser", "RoleName": "IamRole", "GroupName": "IamGroup"}
    | {"PolicyArn": "IamPolicy", "PolicyName": "IamPolicy"},
    "sts": {"RoleArn": "IamRole"},
}


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    """The path and the query, as they were sent."""
    headers: Mapping[str, str]
    """The headers, with their names in lower case."""
    body: bytes

    @classmethod
    def of(cls, method: str, target: str, headers: Mapping[str, str], body: bytes) -> "Request":
        # Of a repeated header this takes the first, which is also the one that the gateway passes on.
        return cls(method, target, {name.lower(): headers[name] for name in headers}, body)

    @property
    def credential(self) -> tuple[str, str, str]:
        """The access key, the region and the service of its signature. Only S3 serves a request that has none."""
        found = _CREDENTIAL.match(self.headers.get("authorization", ""))
        return (found[1], found[2], found[3]) if found else ("", GLOBAL_REGION, "s3")


@dataclass(frozen=True)
class ApiCall:
    service: str
    operation: str
    region: str
    parameters: dict[str, Any] = field(default_factory=dict)
    """The parameters by their names in the API. Of a body for S3, only the objects to delete are read."""

    @property
    def name(self) -> str:
        return f"{self.service}:{self.operation}"

    def text(self, parameter: str) -> str:
        return str(self.parameters.get(parameter) or "")

    @property
    def subject(self) -> tuple[str, str] | None:
        """The kind of the call's resource, and the name, ARN or URL by which the call gives it."""
        subjects = _SUBJECTS.get(self.service, {}).items()
        return next(((kind, self.text(parameter)) for parameter, kind in subjects if self.text(parameter)), None)

    def as_operation(self, home: Location) -> Operation:
        kind, given = self.subject or (ACCOUNT, self.service)
        return Operation(
            name=self.name, ref=home.ref(kind, plain_name(kind, given), self.region), effect=effect_of(self.operation)
        )


def plain_name(kind: str, given: str) -> str:
    """Returns a resource's name from its ARN or its URL."""
    if kind == "AwsSecret":
        return re.sub(r"^arn:.*?:secret:(.*?)(-[A-Za-z0-9]{6})?$", r"\1", given)
    return given if kind in ("S3Bucket", "SesIdentity") else re.split("[/:]", given)[-1]


def read_call(request: Request) -> ApiCall:
    """Returns the call, or raises AwsError if it is for no operation of the services that the account has."""
    _, region, service = request.credential
    if service not in SERVICES:
        raise AwsError.of(service, "unsupported", f"This account offers only {', '.join(SERVICES)}")
    if service == "s3":
        return _s3_call(request, region)
    parameters: Any
    try:
        if model_of(service).protocol == "query":
            parameters = dict(parse_qsl(request.body.decode() or request.target.partition("?")[2], True))
            name = parameters.get("Action", "")
        else:
            name = request.headers.get("x-amz-target", "").rpartition(".")[2]
            parameters = json.loads(request.body or "{}")
    except (ValueError, RecursionError):
        name, parameters = "", {}
    if name not in model_of(service).operation_names or not isinstance(parameters, dict):
        raise AwsError.of(service, "unsupported", f"The request is for no operation of {service}")
    return ApiCall(service, name, GLOBAL_REGION if service == "iam" else region, parameters)


@dataclass(frozen=True)
class _Route:
    """How a request for one of S3's operations looks. Its query's keys start with ?, and its headers do not."""

    operation: str
    shape: tuple[str, int]
    """The method, and 0 for a path with no bucket, 1 for a bucket and 2 for an object."""
    required: frozenset[str]
    members: dict[str, str]

    @classmethod
    def of(cls, model: OperationModel) -> "_Route":
        path, _, query = model.http["requestUri"].partition("?")
        members = {
            f"?{member.serialization['name']}" if place == "querystring" else member.serialization["name"].lower(): name
            for name, member in (model.input_shape.members.items() if model.input_shape else ())
            if (place := member.serialization.get("location")) in ("querystring", "header")
        }
        required = {key for key, name in members.items() if name in model.input_shape.required_members}
        required |= {f"?{key}" for key, _ in parse_qsl(query, True)}
        return cls(model.name, (model.http["method"], path.count("{")), frozenset(required), members)


@cache
def _s3_routes() -> list[_Route]:
    models = map(model_of("s3").operation_model, model_of("s3").operation_names)
    other_endpoints = ("ListDirectoryBuckets", "WriteGetObjectResponse")
    return [_Route.of(model) for model in models if not model.deprecated and model.name not in other_endpoints]


def _s3_call(request: Request, region: str) -> ApiCall:
    path, _, query = request.target.partition("?")
    bucket, _, key = unquote(path).removeprefix("/").partition("/")
    asked = {f"?{name}": value for name, value in parse_qsl(query, True) if name != "x-id"}
    given, shape = {**request.headers, **asked}, (request.method, bool(bucket) + bool(key))
    # A key that the operation does not have could make the emulator take the request for another one.
    fitting = [
        route
        for route in _s3_routes()
        if route.shape == shape and route.required <= given.keys() and asked.keys() <= {*route.members, *route.required}
    ]
    if not fitting:
        raise AwsError.of("s3", "unsupported", "The request is for no operation of s3, or has a presigned URL")
    route = max(fitting, key=lambda route: len(route.required))
    parameters: dict[str, Any] = {name: given[place] for place, name in route.members.items() if place in given}
    parameters |= {name: value for name, value in (("Bucket", bucket), ("Key", key)) if value}
    if route.operation == "DeleteObjects":
        parameters["Delete"] = {"Objects": _objects_in(request.body)}
    return ApiCall("s3", route.operation, region, parameters)


def _objects_in(body: bytes) -> list[dict[str, str]]:
    try:
        objects = ElementTree.fromstring(body).findall("{*}Object")
    except ElementTree.ParseError:
        raise AwsError("s3", 400, "MalformedXML", "The XML you provided was not well-formed") from None
    return [{part.tag.rpartition("}")[2]: part.text or "" for part in one} for one in objects]
