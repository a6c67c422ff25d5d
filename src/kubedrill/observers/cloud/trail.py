"""CloudTrail, which moto lacks: a record of every call, the search of recent ones, and the log files."""

import gzip
import json
import re
import uuid
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic import RootModel

from kubedrill.aws.calls import ApiCall
from kubedrill.aws.errors import AwsError, Reply
from kubedrill.aws.operations import effect_of
from kubedrill.model.cloud.access import Need
from kubedrill.observers.cloud.callers import UNKNOWN, Caller

Event = dict[str, Any]

_HISTORY_S = 90 * 86400
_PAGE = 50
_MAX_PARAMETER_CHARS = 4096
_NOT_LOGGED = re.compile(
    "Secret(String|Binary|AccessKey)|Password|Plaintext|Blob|Body|^(Raw)?Message\\.|^(Action|Version)$"
)
# As on AWS, these are in the log files and not in the event history.
_DATA_EVENTS = re.compile(r"s3:.*(Object(?!Lock)|Upload|Part|HeadBucket)|sqs:(?!.*MoveTask).*Message|ses:Send")
_ATTRIBUTES: dict[str, Callable[[Event], list[str]]] = {
    "EventId": lambda event: [event["eventID"]],
    "EventName": lambda event: [event["eventName"]],
    "EventSource": lambda event: [event["eventSource"]],
    "ReadOnly": lambda event: [str(event["readOnly"]).lower()],
    "Username": lambda event: [_user_name(event)],
    "AccessKeyId": lambda event: [event["userIdentity"].get("accessKeyId", "")],
    "ResourceName": lambda event: [name for one in event["resources"] for name in _names(one["ARN"])],
}


class TrailLine(RootModel[Event]):
    pass


class Trail:
    def __init__(self, account: str, write: Callable[[TrailLine], None]) -> None:
        self._account, self._write = account, write
        self._events: list[tuple[float, Event]] = []

    def add(self, at: float, caller: Caller, call: ApiCall, needs: Sequence[Need], error: AwsError | None) -> None:
        """Records a call, and each use of a KMS key that its service made for it."""
        own = [need for need in needs if need.action.startswith(f"{call.service}:")]
        self._add(at, caller, call, own, error)
        for need in (need for need in needs if need not in own and not error):
            context = {key.split(":", 2)[2]: value[0] for key, value in need.context.items() if "context:" in key}
            use = ApiCall("kms", need.action.partition(":")[2], need.arn.split(":")[3], {"EncryptionContext": context})
            self._add(at, caller, use, [need], None, invoked_by=f"{call.service}.amazonaws.com")

    def look_up(self, call: ApiCall, now: float) -> Reply:
        """Answers LookupEvents: one region's management events of the last 90 days, with the latest first."""
        try:
            start = max(float(call.parameters.get("StartTime", 0)), now - _HISTORY_S)
            end, size = float(call.parameters.get("EndTime", now)), min(_PAGE, int(call.text("MaxResults") or _PAGE))
            # The token is an event's place, so that newer events do not shift the pages.
            before = json.loads(call.text("NextToken") or "null") or [end, len(self._events)]
            wanted = [(_ATTRIBUTES[one["AttributeKey"]], one["AttributeValue"]) for one in _filters(call)]
            found = [
                ([at, number], event)
                for number, (at, event) in enumerate(self._events)
                if at >= start and [at, number] < before and event["awsRegion"] == call.region
                if event["managementEvent"] and all(value in read(event) for read, value in wanted)
            ]
        except (KeyError, TypeError, ValueError):
            message = f"Give valid times, a token from a reply, and at most one of {', '.join(_ATTRIBUTES)}"
            raise AwsError("cloudtrail", 400, "InvalidLookupAttributesException", message) from None
        found.sort(key=lambda one: one[0], reverse=True)
        more = {"NextToken": json.dumps(found[size - 1][0])} if len(found) > size else {}
        return Reply.of_json({"Events": [_summary(place[0], event) for place, event in found[:size]], **more})

    def log_files(self) -> Iterator[tuple[float, str, bytes]]:
        """Yields the time, the key and the content of a log file for each region and month."""
        months: dict[tuple[str, str], list[tuple[float, Event]]] = {}
        for at, event in sorted(self._events, key=lambda one: one[0]):
            months.setdefault((event["awsRegion"], event["eventTime"][:7]), []).append((at, event))
        for (region, month), events in months.items():
            name = f"{self._account}_CloudTrail_{region}_{month.replace('-', '')}.json.gz"
            content = gzip.compress(json.dumps({"Records": [event for _, event in events]}).encode())
            yield (
                events[-1][0],
                f"AWSLogs/{self._account}/CloudTrail/{region}/{month.replace('-', '/')}/{name}",
                content,
            )

    def _add(
        self,
        at: float,
        caller: Caller,
        call: ApiCall,
        needs: Sequence[Need],
        error: AwsError | None,
        invoked_by: str = "",
    ) -> None:
        parameters = {
            "bucketName" if name == "Bucket" else name[:1].lower() + name[1:]: value
            for name, value in call.parameters.items()
            if not _NOT_LOGGED.search(name) and name != "Entries" and len(str(value)) <= _MAX_PARAMETER_CHARS
        }
        bucket = needs[0].resource if needs and call.service == "s3" else None
        event = {
            "eventTime": f"{datetime.fromtimestamp(at, UTC):%Y-%m-%dT%H:%M:%SZ}",
            "userIdentity": self._identity(caller) | ({"invokedBy": invoked_by} if invoked_by else {}),
            "eventSource": f"{call.service}.amazonaws.com",
            "eventName": call.operation,
            "awsRegion": bucket.region if bucket else call.region,
            "sourceIPAddress": invoked_by or caller.source_ip,
            **({"errorCode": error.code, "errorMessage": str(error)} if error else {}),
            "requestParameters": parameters,
            "resources": [{"ARN": arn} for arn in dict.fromkeys(need.arn for need in needs[:10]) if arn != "*"],
            "readOnly": effect_of(call.operation) == "read",
            "managementEvent": not _DATA_EVENTS.match(call.name),
            "eventID": str(uuid.uuid4()),
        }
        self._events.append((at, event))
        self._write(TrailLine(event))

    def _identity(self, caller: Caller) -> dict[str, str]:
        kind, _, name = caller.identity.partition("/")
        if kind in ("Anonymous", "Account"):
            return {"type": "AWSAccount", "accountId": name or "anonymous"}
        found = {"accountId": self._account} | ({"accessKeyId": caller.access_key} if caller.access_key else {})
        if kind == UNKNOWN:
            return {"type": UNKNOWN, **found}
        if kind == "IamUser":
            return {"type": "IAMUser", "arn": f"arn:aws:iam::{self._account}:user/{name}", "userName": name, **found}
        arn = f"arn:aws:sts::{self._account}:assumed-role/{name}/{caller.session or name}"
        return {"type": "AssumedRole", "arn": arn, **found}


def _filters(call: ApiCall) -> list[dict[str, str]]:
    if len(filters := call.parameters.get("LookupAttributes") or []) > 1:
        raise ValueError
    return list(filters)


def _user_name(event: Event) -> str:
    return str(event["userIdentity"].get("arn", "")).rpartition("/")[2]


def _names(arn: str) -> list[str]:
    """Returns what a resource can be looked up by."""
    name = arn.split(":", 5)[-1]
    return [arn, name, re.sub(r"^secret:(.*)-\w{6}$|^\w+/(.*)", r"\1\2", name)]


def _summary(at: float, event: Event) -> dict[str, object]:
    return {
        "EventId": event["eventID"],
        "EventName": event["eventName"],
        "ReadOnly": str(event["readOnly"]).lower(),
        "AccessKeyId": event["userIdentity"].get("accessKeyId"),
        "EventTime": int(at),
        "EventSource": event["eventSource"],
        "Username": _user_name(event),
        "Resources": [{"ResourceName": one["ARN"]} for one in event["resources"]],
        "CloudTrailEvent": json.dumps(event),
    }
