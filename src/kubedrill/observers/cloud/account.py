"""Serves one call to the account: who makes it, whether IAM allows it, what it does, and its line in the trail."""

import logging
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from kubedrill.aws.calls import ApiCall, Request
from kubedrill.aws.errors import AwsError, Reply
from kubedrill.aws.operations import effect_of
from kubedrill.model.cloud.access import Need, refusal
from kubedrill.model.cloud.account import Account
from kubedrill.model.cloud.names import ON_CALL, Location
from kubedrill.observers.cloud import gaps
from kubedrill.observers.cloud.callers import UNKNOWN, Caller, signer_of
from kubedrill.observers.cloud.emulator import Emulator
from kubedrill.observers.cloud.inventory import Inventory
from kubedrill.observers.cloud.messages import Messages
from kubedrill.observers.cloud.needs import Needs
from kubedrill.observers.cloud.trail import Trail, TrailLine

log = logging.getLogger(__name__)

CLUSTER_ADDRESS = "10.20.4.17"
"""The address from which the account sees the cluster's calls come."""
_OFFICE_ADDRESS = "10.20.250.8"
# These change nothing that IAM decides by.
_USES_DATA = re.compile(r"s3:.*(Object|Upload)|sqs:.*Message|ses:Send|sts:")
_ERROR_CODE = re.compile(rb'<Code>([\w.]+)</Code>|"__type": *"(?:[^"#]*#)?([\w.]+)"')


class AwsAccount:
    def __init__(self, home: Location, write_trail: Callable[[TrailLine], None]) -> None:
        self.emulator = Emulator(home)
        self.messages, self.trail = Messages(self.emulator), Trail(home.account, write_trail)
        self.inventory = Inventory(self.emulator)

    @property
    def settings(self) -> Account:
        return self.inventory.settings

    def state(self) -> Account:
        return self.inventory.whole().model_copy(update={"lost_messages": dict(self.messages.lost())})

    def serve(self, call: ApiCall, request: Request, *, from_shop: bool) -> Reply:
        """Answers a request from the network, or raises AwsError."""
        address = CLUSTER_ADDRESS if from_shop else _OFFICE_ADDRESS
        try:
            caller = signer_of(request, self.settings, self.emulator)
            # From a pod, the agent's key would get round the gateway's record and its conditions.
            if from_shop and caller.identity == f"IamUser/{ON_CALL}":
                raise AwsError.of(call.service, "denied", f"The user {ON_CALL} may not be used from the cluster")
        except AwsError as error:
            self.trail.add(
                time.time(), Caller(UNKNOWN, None, request.credential[0][:128], "", address), call, [], error
            )
            raise
        return self.make(call, request, replace(caller, source_ip=address), by_a_consumer=from_shop)

    def make(self, call: ApiCall, request: Request, caller: Caller, *, by_a_consumer: bool) -> Reply:
        """Makes a call as this caller, and records it. It raises AwsError if the call does not reach moto."""
        now, needs, error = time.time(), [], None
        try:
            call = gaps.with_defaults(call, caller)
            needs = list(Needs(call, self.settings, self.emulator))
            self.authorize(call, caller, needs)
            reply = self._carry_out(call, request, caller, by_a_consumer=by_a_consumer)
            if reply.status >= 400:
                code = _ERROR_CODE.search(reply.body)
                error = AwsError(call.service, reply.status, (code[1] or code[2]).decode() if code else "NotFound", "")
            return reply
        except AwsError as refused:
            error = refused
            raise
        except Exception as defect:
            # moto meets some odd input with an exception, which must not take the account down.
            log.exception("%s failed", call.name)
            error = AwsError.of(call.service, "unsupported", f"This account cannot serve that {call.name}")
            raise error from defect
        finally:
            self.trail.add(now, caller, call, needs, error)
            self.emulator.note_use(caller.identity, caller.access_key, call, now)

    def authorize(self, call: ApiCall, caller: Caller, needs: Sequence[Need], *, at_best: bool = False) -> None:
        """Raises AwsError unless IAM allows every need, and each KMS key among them can be used."""
        who = caller.principal
        known = {"aws:currenttime": [datetime.now(UTC).isoformat()]}
        known |= {"aws:sourceip": [caller.source_ip]} if caller.source_ip else {}
        for need in needs if who and call.name != "sts:GetCallerIdentity" else ():
            asked = replace(need, context={**known, **need.context})
            if who and (reason := refusal(self.settings.account, who, asked, at_best=at_best)):
                denial = f"is not authorized to perform: {need.action} on resource: {need.arn} {reason}"
                raise AwsError.of(call.service, "denied", f"User: {who.arn or 'anonymous'} {denial}")
        gaps.require_usable_keys(call, needs)

    def _carry_out(self, call: ApiCall, request: Request, caller: Caller, *, by_a_consumer: bool) -> Reply:
        if call.name == "cloudtrail:LookupEvents":
            return self.trail.look_up(call, time.time())
        if call.name == "sqs:StartMessageMoveTask":
            return self.messages.start_move(call, time.time())
        if call.name == "sqs:ListMessageMoveTasks":
            return self.messages.list_moves(call)
        request = gaps.checked(Needs(call, self.settings, self.emulator), request)
        if effect_of(call.operation) != "read" and not _USES_DATA.match(call.name):
            self.inventory.forget(call.service)
        # moto notes every use of a key at the present time, so it learns the key only where it must.
        key = caller.access_key if call.name in ("sts:GetCallerIdentity", "iam:GetUser") else ""
        if call.service != "sqs":
            return self.emulator.send(call, request, key)
        with self.messages.watching(call, by_a_consumer=by_a_consumer):
            return self.emulator.send(call, request)
