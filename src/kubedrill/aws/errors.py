"""Builds an error in the shape in which each service of AWS gives it, so that an SDK retries or reports it rightly."""

import json
import uuid
from dataclasses import dataclass, field
from typing import Literal
from xml.sax.saxutils import escape

Failure = Literal["denied", "unknown key", "bad signature", "unsupported", "throttled", "unavailable", "internal"]

_QUERY_SERVICES = ("iam", "sts", "ses")
# Each has the status and the code of S3, of the services that speak the query protocol, and of those that speak JSON.
_CODES: dict[Failure, tuple[tuple[int, str], ...]] = {
    "denied": ((403, "AccessDenied"), (403, "AccessDenied"), (400, "AccessDeniedException")),
    "unknown key": ((403, "InvalidAccessKeyId"), (403, "InvalidClientTokenId"), (400, "UnrecognizedClientException")),
    "bad signature": ((403, "SignatureDoesNotMatch"),) * 2 + ((400, "InvalidSignatureException"),),
    "unsupported": ((400, "InvalidRequest"), (400, "InvalidAction"), (400, "UnknownOperationException")),
    "throttled": ((503, "SlowDown"), (400, "Throttling"), (400, "ThrottlingException")),
    "unavailable": ((503, "ServiceUnavailable"),) * 3,
    "internal": ((500, "InternalError"), (500, "InternalFailure"), (500, "InternalFailure")),
}


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of_json(cls, content: object, status: int = 200) -> "Reply":
        return cls(status, json.dumps(content).encode(), {"Content-Type": "application/x-amz-json-1.1"})


class AwsError(Exception):
    def __init__(self, service: str, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.service, self.status, self.code = service, status, code

    @classmethod
    def of(cls, service: str, failure: Failure, message: str) -> "AwsError":
        # SQS speaks JSON, and has kept the codes of the query protocol.
        column = 0 if service == "s3" else 1 if service in (*_QUERY_SERVICES, "sqs") else 2
        return cls(service, *_CODES[failure][column], message)

    @property
    def reply(self) -> Reply:
        if self.service not in ("s3", *_QUERY_SERVICES):
            return Reply.of_json({"__type": self.code, "message": str(self)}, self.status)
        text = escape("".join(letter for letter in str(self) if letter.isprintable()))
        error, request = f"<Code>{self.code}</Code><Message>{text}</Message>", f"<RequestId>{uuid.uuid4()}</RequestId>"
        whole = f"<ErrorResponse><Error><Type>Sender</Type>{error}</Error>{request}</ErrorResponse>"
        body = f"<Error>{error}{request}</Error>" if self.service == "s3" else whole
        return Reply(self.status, body.encode(), {"Content-Type": "application/xml"})
