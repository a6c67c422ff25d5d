"""Works out the permissions that a call needs, with those on the KMS keys that the service would use for it."""

import re
from base64 import b64decode
from collections.abc import Iterator
from dataclasses import dataclass
from email.utils import parseaddr
from urllib.parse import parse_qs, unquote

from kubedrill.aws.calls import ApiCall, plain_name
from kubedrill.aws.errors import AwsError
from kubedrill.model.cloud.access import Need
from kubedrill.model.cloud.account import Account, Resource
from kubedrill.model.cloud.conditions import Context, listed
from kubedrill.observers.cloud.emulator import Emulator

WRITES_AN_OBJECT = ("PutObject", "CopyObject", "CreateMultipartUpload")

# These are the operations whose action has another name, as patterns with their replacements.
_S3_ACTIONS = {
    "HeadObject|GetObjectAttributes|SelectObjectContent": "GetObject",
    "CopyObject|UploadPart(Copy)?|(Create|Complete)MultipartUpload": "PutObject",
    "DeleteObjects": "DeleteObject",
    "ListObjects(V2)?|HeadBucket": "ListBucket",
    "ListObjectVersions": "ListBucketVersions",
    "ListMultipartUploads": "ListBucketMultipartUploads",
    "ListParts": "ListMultipartUploadParts",
    "ListBuckets": "ListAllMyBuckets",
    "GetBucket(Encryption|Replication|Lifecycle)(Configuration)?": r"Get\1Configuration",
    "(?:Put|Delete)Bucket(Encryption|Replication|Lifecycle)(Configuration)?": r"Put\1Configuration",
    "GetPublicAccessBlock": "GetBucketPublicAccessBlock",
    "(Put|Delete)PublicAccessBlock": "PutBucketPublicAccessBlock",
    "DeleteBucketTagging": "PutBucketTagging",
}
_CONDITION_KEYS = {
    "Prefix": "s3:prefix",
    "Delimiter": "s3:delimiter",
    "ServerSideEncryption": "s3:x-amz-server-side-encryption",
    "SSEKMSKeyId": "s3:x-amz-server-side-encryption-aws-kms-key-id",
    "ExternalId": "sts:externalid",
    "RoleSessionName": "sts:rolesessionname",
    "VersionStage": "secretsmanager:versionstage",
}
_KEY_USES = {
    "sqs:SendMessage": ("GenerateDataKey", "Decrypt"),
    "sqs:SendMessageBatch": ("GenerateDataKey", "Decrypt"),
    "sqs:ReceiveMessage": ("Decrypt",),
    "secretsmanager:GetSecretValue": ("Decrypt",),
    "secretsmanager:PutSecretValue": ("GenerateDataKey",),
}


@dataclass(frozen=True)
class Needs:
    """The permissions of one call."""

    call: ApiCall
    account: Account
    emulator: Emulator

    def __iter__(self) -> Iterator[Need]:
        call, resource = self.call, self.resource
        if call.service == "s3":
            yield from self._of_s3()
            return
        kind, given = call.subject or ("", "")
        if resource:
            arn = resource.arn
        else:
            arn = self.account.arn_of(kind, call.region, plain_name(kind, given)) if kind else "*"
        yield Need(call.name.removesuffix("Batch"), arn, resource, self._context)
        if resource and resource.key:
            secret = {"kms:encryptioncontext:secretarn": [arn]}
            yield from self._of_key(resource.key, resource.region, _KEY_USES.get(call.name, ()), secret)
        if resource and call.name == "sqs:ReceiveMessage":
            for key in sorted(self.emulator.message_keys(resource.region, plain_name(kind, given)) - {resource.key}):
                yield from self._of_key(key, resource.region, ["Decrypt"], {})

    @property
    def resource(self) -> Resource | None:
        """The resource that the call is about, if it exists."""
        kind, given = self.call.subject or ("", "")
        if blob := self.call.text("CiphertextBlob"):
            return self._key_of_ciphertext(blob)
        if kind == "KmsKey":
            return self.key(given, self.call.region)
        names = [plain_name(kind, given)]
        if kind == "AwsSecret":
            # An ARN may lack its ending, and a name may look as if it had one.
            names.insert(0, given.rpartition(":secret:")[2])
        if kind == "SesIdentity":
            names = [parseaddr(given)[1], parseaddr(given)[1].rpartition("@")[2]]
        found = (self.account.by_ref.get(self.account.ref(kind, name, self.call.region)) for name in names)
        return next(filter(None, found), None)

    def key(self, given: str, region: str) -> Resource | None:
        """Finds a KMS key by its id, one of its aliases, or the ARN of either."""
        if given.startswith("arn:") and given.count(":") == 5:
            _, _, _, region, _, given = given.split(":")
        for key in self.account.of_kind("KmsKey"):
            names = [key.arn.rpartition("/")[2], key.arn.rpartition(":")[2], *listed(key.settings["aliases"])]
            if key.region == region and given in names:
                return key
        return None

    def key_to_write_with(self) -> str:
        """Returns the KMS key that a new object gets, as the call or its bucket names it. S3's own key is empty."""
        default = self.resource.key if self.resource else ""
        return self.call.text("SSEKMSKeyId") or ("" if self.call.text("ServerSideEncryption") == "AES256" else default)

    @property
    def _context(self) -> Context:
        given = {key: [self.call.text(name)] for name, key in _CONDITION_KEYS.items() if name in self.call.parameters}
        sender = {"ses:fromaddress": [parseaddr(source)[1]]} if (source := self.call.text("Source")) else {}
        aliases = {"kms:resourcealiases": listed(self.resource.settings.get("aliases"))} if self.resource else {}
        return {"aws:requestedregion": [self.call.region], **given, **sender, **aliases}

    def _key_of_ciphertext(self, blob: str) -> Resource | None:
        # moto starts a ciphertext with the id of its key, which is 36 letters long.
        try:
            return self.key(b64decode(blob[:48]).decode(), self.call.region)
        except ValueError:
            return None

    def _of_s3(self) -> Iterator[Need]:
        call, bucket = self.call, self.call.text("Bucket")
        renamed = (re.sub(f"^(?:{old})$", new, call.operation) for old, new in _S3_ACTIONS.items())
        action = next((name for name in renamed if name != call.operation), call.operation)
        for named in call.parameters.get("Delete", {}).get("Objects") or [call.parameters]:
            yield from self._of_object(action, bucket, named.get("Key", ""), named.get("VersionId", ""))
        if source := call.text("CopySource"):
            path, _, query = source.partition("?")
            source_bucket, _, key = unquote(path).lstrip("/").partition("/")
            yield from self._of_object("GetObject", source_bucket, key, parse_qs(query).get("versionId", [""])[0])
        if call.operation in WRITES_AN_OBJECT and self.resource and (key := self.key_to_write_with()):
            arn = {"kms:encryptioncontext:aws:s3:arn": [f"{self.resource.arn}/{call.text('Key')}"]}
            yield from self._of_key(key, self.resource.region, ["GenerateDataKey"], arn)

    def _of_object(self, action: str, name: str, key: str, version: str) -> Iterator[Need]:
        bucket = self.account.by_ref.get(f"S3Bucket/{name}")
        arn = f"arn:aws:s3:::{name}/{key}" if key else f"arn:aws:s3:::{name}" if name else "*"
        versioned = action.replace("Object", "ObjectVersion") if version else action
        yield Need(f"s3:{versioned}", arn, bucket, self._context)
        if bucket and action == "GetObject" and self.call.operation != "HeadObject":
            stored = self.emulator.stored_object(name, key, version)
            if stored and stored.encryption == "aws:kms" and stored.kms_key_id:
                context = {"kms:encryptioncontext:aws:s3:arn": [arn]}
                yield from self._of_key(stored.kms_key_id, bucket.region, ["Decrypt"], context)

    def _of_key(self, given: str, region: str, uses: tuple[str, ...] | list[str], context: Context) -> Iterator[Need]:
        # The keys that AWS manages let everybody in the account use them through their service.
        if not uses or "alias/aws/" in given:
            return
        if not (key := self.key(given, region)) or key.region != region:
            raise AwsError(self.call.service, 400, "KMS.NotFoundException", f"Key '{given}' does not exist in {region}")
        via = {"kms:viaservice": [f"{self.call.service}.{region}.amazonaws.com"], "aws:requestedregion": [region]}
        aliases = {"kms:resourcealiases": listed(key.settings["aliases"])}
        yield from (Need(f"kms:{use}", key.arn, key, {**context, **via, **aliases}) for use in uses)
