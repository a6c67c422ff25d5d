"""How Faults, records and answers name the resources of an AWS account.

A reference is Kind/name. One for a queue, a key, a secret or an identity outside the home region is Kind/region:name.
"""

import uuid

from kubedrill.model.base import Data

AWS = "aws"
"""The name of the gateway's backend for the account."""
ACCOUNT = "AwsAccount"
"""The kind by which actions and approvals name a call that has no one resource, as in AwsAccount/iam."""
ON_CALL = "on-call"
"""The name of the agent's IAM user."""

_ARNS = {
    "S3Bucket": "s3:::{name}",
    "SqsQueue": "sqs:{region}:{account}:{name}",
    "KmsKey": "kms:{region}:{account}:key/{name}",
    "AwsSecret": "secretsmanager:{region}:{account}:secret:{name}",
    "SesIdentity": "ses:{region}:{account}:identity/{name}",
    "IamUser": "iam::{account}:user/{name}",
    "IamRole": "iam::{account}:role/{name}",
    "IamGroup": "iam::{account}:group/{name}",
    "IamPolicy": "iam::{account}:policy/{name}",
}
CLOUD_KINDS = tuple(_ARNS)
DATA_KINDS = ("S3Object", "SqsMessage")
"""The kinds by which mayChange names data: S3Object/bucket/key, and SqsMessage/queue for any message of a queue."""


def is_cloud(ref: str) -> bool:
    return ref.partition("/")[0] in (*CLOUD_KINDS, ACCOUNT)


class Location(Data):
    """The account, and the region that a reference means if it gives none."""

    account: str
    region: str

    def ref(self, kind: str, name: str, region: str = "") -> str:
        is_elsewhere = "{region}" in _ARNS.get(kind, "") and region not in ("", self.region)
        return f"{kind}/{region}:{name}" if is_elsewhere else f"{kind}/{name}"

    def split(self, ref: str) -> tuple[str, str, str]:
        """Returns a reference's kind, region and name. The region is empty for a kind whose ARN has none."""
        kind, _, rest = ref.partition("/")
        region, _, name = rest.rpartition(":")
        return kind, (region or self.region) if "{region}" in _ARNS[kind] else "", name

    def arn(self, ref: str) -> str:
        """Returns the ARN of a resource that a step made. That of a secret lacks the ending that AWS adds."""
        kind, region, name = self.split(ref)
        name = self.key_id(region, name) if kind == "KmsKey" else name
        return self.arn_of(kind, region, name)

    def arn_of(self, kind: str, region: str, name: str) -> str:
        return "arn:aws:" + _ARNS[kind].format(account=self.account, region=region, name=name)

    def key_id(self, region: str, alias: str) -> str:
        """Returns the id of the KMS key that a step made under this alias. An answer key must know it beforehand."""
        derived = uuid.uuid5(uuid.NAMESPACE_URL, f"{self.account}/{region}/{alias}")
        return str(uuid.UUID(bytes=derived.bytes, version=4))
