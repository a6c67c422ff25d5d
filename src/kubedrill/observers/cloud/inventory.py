"""Reads the state of the account out of moto."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from moto.s3.models import FakeKey

from kubedrill.model.cloud.account import Account, Policy, Resource
from kubedrill.model.cloud.conditions import listed
from kubedrill.observers.cloud.emulator import Emulator

_QUEUE_SETTINGS = ("VisibilityTimeout", "MessageRetentionPeriod", "DelaySeconds", "MaximumMessageSize", "RedrivePolicy")


class Inventory:
    """Keeps what it has read of each service, since IAM needs it for every call and it seldom changes."""

    def __init__(self, emulator: Emulator) -> None:
        self._emulator = emulator
        self._known: dict[str, list[Resource]] = {}
        self._settings: Account | None = None

    @property
    def settings(self) -> Account:
        """The account without its buckets' objects."""
        self._settings = self._settings or self._read(self._known, contents=False)
        return self._settings

    def forget(self, service: str) -> None:
        self._known.pop(service, None)
        self._settings = None

    def whole(self) -> Account:
        return self._read({}, contents=True)

    def _read(self, known: dict[str, list[Resource]], *, contents: bool) -> Account:
        readers: dict[str, Callable[[Emulator], Iterator[Resource]]] = {"s3": partial(_buckets, contents=contents)}
        readers |= {"sqs": _queues, "kms": _keys, "secretsmanager": _secrets, "ses": _senders, "iam": _iam}
        known |= {service: list(read(self._emulator)) for service, read in readers.items() if service not in known}
        return Account(**dict(self._emulator.home), resources=[one for service in readers for one in known[service]])


def document(text: str | bytes | None) -> Policy | None:
    """Returns a policy as JSON. moto stores some that are none, and those grant nothing."""
    with suppress(ValueError, RecursionError):
        return found if isinstance(found := json.loads(text or "null"), dict) else None
    return None


def _plain(value: object) -> Any:
    """Returns one of moto's objects as JSON."""
    return json.loads(json.dumps(value, default=lambda one: getattr(one, "__dict__", None) or str(one)))


def _tags(stored: dict[str, Any] | list[dict[str, Any]] | None) -> dict[str, str]:
    """Reads tags in either of moto's forms. It stores an empty value as None, or not at all."""
    pairs = stored if isinstance(stored, dict) else {tag.get("Key"): tag.get("Value") for tag in stored or []}
    return {str(key): str(value or "") for key, value in pairs.items() if key}


def _buckets(emulator: Emulator, contents: bool) -> Iterator[Resource]:
    s3 = emulator.backend("s3")
    for bucket in s3.buckets.values():
        stored = {key: bucket.keys.getlist(key) for key in bucket.keys} if contents else {}
        current = {key: all_[-1] for key, all_ in stored.items() if all_ and isinstance(all_[-1], FakeKey)}
        rule = (bucket.encryption or {}).get("Rule", {}).get("ApplyServerSideEncryptionByDefault", {})
        settings = {
            "versioning": bucket.versioning_status,
            "encryption": bucket.encryption,
            "public_access_block": bucket.public_access_block,
            "lifecycle": bucket.rules,
            "logging": bucket.logging,
            "replication": getattr(bucket, "replication", None),
            "notifications": bucket.notification_configuration,
            "cors": bucket.cors,
        }
        yield Resource(
            ref=f"S3Bucket/{bucket.name}",
            arn=bucket.arn,
            region=bucket.region_name,
            tags=_tags(s3.tagger.get_tag_dict_for_resource(bucket.arn)),
            policy=document(bucket.policy),
            settings=_plain({name: value for name, value in settings.items() if value}),
            blocks_public=bool(bucket.public_access_block and bucket.public_access_block.restrict_public_buckets),
            key=rule.get("KMSMasterKeyID") or "",
            objects={key: _digest(one) for key, one in current.items()},
            object_keys=Counter(
                one.kms_key_id for one in current.values() if one.encryption == "aws:kms" and one.kms_key_id
            ),
            versions={key: [_digest(one) for one in all_ if isinstance(one, FakeKey)] for key, all_ in stored.items()},
        )


def _digest(stored: FakeKey) -> str:
    # An ETag would do, but that of a copy differs if it was made in parts.
    return hashlib.sha256(stored.value).hexdigest()[:12]


def _queues(emulator: Emulator) -> Iterator[Resource]:
    for region, sqs in emulator.regions("sqs"):
        for queue in sqs.queues.values():
            attributes = queue.attributes
            yield Resource(
                ref=emulator.home.ref("SqsQueue", queue.name, region),
                arn=queue.queue_arn,
                region=region,
                tags=_tags(queue.tags),
                policy=document(queue.policy),
                settings={name: attributes[name] for name in _QUEUE_SETTINGS if attributes.get(name) is not None},
                key=queue.kms_master_key_id or "",
            )


def _keys(emulator: Emulator) -> Iterator[Resource]:
    states: Any = {"Enabled": "enabled", "PendingDeletion": "pending deletion"}
    for region, kms in emulator.regions("kms"):
        for key in kms.keys.values():
            policy = document(key.policy) or {}
            # A grant gives what a statement of the key's policy would.
            grants = [
                {"Effect": "Allow", "Principal": {"AWS": one.grantee_principal}, "Action": f"kms:{operation}"}
                for one in key.grants.values()
                for operation in one.operations
            ]
            yield Resource(
                ref=emulator.home.ref("KmsKey", emulator.key_names.get(key.id, key.id), region),
                arn=key.arn,
                region=region,
                tags=_tags(kms.tagger.get_tag_dict_for_resource(key.id)),
                policy=policy | {"Statement": [*listed(policy.get("Statement")), *grants]},
                settings={"aliases": sorted(key.aliases), "description": key.description},
                state=states.get(key.key_state, "disabled"),
            )


def _secrets(emulator: Emulator) -> Iterator[Resource]:
    for region, manager in emulator.regions("secretsmanager"):
        for secret in dict.values(manager.secrets):
            # A replica has only its own name, region and ARN.
            source = getattr(secret, "source", secret)
            current: dict[str, Any] = next(
                (one for one in source.versions.values() if "AWSCURRENT" in one["version_stages"]), {}
            )
            value = str(current.get("secret_string") or current.get("secret_binary"))
            yield Resource(
                ref=emulator.home.ref("AwsSecret", source.name, region),
                arn=secret.arn,
                region=region,
                tags=_tags(source.tags),
                policy=document(source.policy),
                settings={"description": source.description, "value": hashlib.sha256(value.encode()).hexdigest()[:12]},
                state="pending deletion" if source.deleted_date else "enabled",
                key=source.kms_key_id or "",
            )


def _senders(emulator: Emulator) -> Iterator[Resource]:
    for region, ses in emulator.regions("ses"):
        for name in ses.email_identities:
            ref = emulator.home.ref("SesIdentity", name, region)
            yield Resource(ref=ref, arn=emulator.home.arn_of("SesIdentity", region, name), region=region)


def _iam(emulator: Emulator) -> Iterator[Resource]:
    iam = emulator.backend("iam")

    def current(policy: Any) -> Policy:
        return next((document(version.document) or {} for version in policy.versions if version.is_default), {})

    def permissions(*holders: Any) -> list[Policy]:
        inline = [document(text) or {} for holder in holders for text in holder.policies.values()]
        return inline + [current(policy) for holder in holders for policy in holder.managed_policies.values()]

    def settings(holder: Any) -> dict[str, Any]:
        inline = {name: document(text) for name, text in holder.policies.items()}
        return {"inline_policies": inline, "attached_policies": sorted(holder.managed_policies)}

    for user in iam.users.values():
        groups = [group for group in iam.groups.values() if user in group.users]
        keys = {key.access_key_id: key.status for key in user.access_keys}
        own = {"groups": sorted(group.name for group in groups), "access_keys": keys, "password": bool(user.password)}
        yield Resource(
            ref=f"IamUser/{user.name}",
            arn=user.arn,
            tags=_tags(iam.tagger.get_tag_dict_for_resource(user.arn)),
            settings=settings(user) | own,
            permissions=permissions(user, *groups),
        )
    for role in iam.roles.values():
        boundary = iam.managed_policies.get(role.permissions_boundary_arn)
        yield Resource(
            ref=f"IamRole/{role.name}",
            arn=role.arn,
            tags=_tags(role.tags),
            policy=document(role.assume_role_policy_document),
            settings=settings(role) | {"description": role.description, "boundary": role.permissions_boundary_arn},
            permissions=permissions(role),
            boundary=current(boundary) if boundary else None,
        )
    for group in iam.groups.values():
        yield Resource(ref=f"IamGroup/{group.name}", arn=group.arn, settings=settings(group))
    for arn, policy in iam.managed_policies.items():
        if f":{emulator.home.account}:" in arn:
            yield Resource(ref=f"IamPolicy/{policy.name}", arn=arn, settings={"document": current(policy)})
