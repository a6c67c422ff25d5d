"""Keeps count of the messages that are thrown away, and redrives dead letters, which moto cannot."""

import json
import uuid
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from kubedrill.aws.calls import ApiCall, plain_name
from kubedrill.aws.errors import AwsError, Reply
from kubedrill.observers.cloud.emulator import Emulator

_REMOVALS = ("DeleteMessage", "DeleteMessageBatch", "PurgeQueue", "DeleteQueue")


class Messages:
    def __init__(self, emulator: Emulator) -> None:
        self._emulator = emulator
        self._consumed: set[str] = set()
        self._removed: dict[str, str] = {}
        """The queue from which each other message was removed, by its content."""
        self._sources: dict[str, str] = {}
        """The name of the queue from which each dead letter came, by the message's id."""
        self._tasks: list[dict[str, Any]] = []

    @contextmanager
    def watching(self, call: ApiCall, *, by_a_consumer: bool) -> Iterator[None]:
        """Notes what a call to SQS does to the messages of its queue."""
        name = plain_name("SqsQueue", call.text("QueueUrl"))
        if call.operation == "SetQueueAttributes":
            self._emulator.pin_message_keys(call.region, name)
        before = self._held(call.region, name) if call.operation in (*_REMOVALS, "ReceiveMessage") else {}
        is_hiding = call.operation.startswith("ChangeMessageVisibility")
        with self._emulator.messages_as_new(call.region, name) if is_hiding else nullcontext():
            yield
        for id_ in before.keys() - self._held(call.region, name).keys():
            if call.operation == "ReceiveMessage":
                self._sources[id_] = name
            elif by_a_consumer and call.operation.startswith("DeleteMessage"):
                self._consumed.add(_content(before[id_]))
            else:
                self._removed[_content(before[id_])] = self._emulator.home.ref("SqsQueue", name, call.region)

    def lost(self) -> dict[str, int]:
        """Counts the messages that were removed from each queue, unless the same content was consumed or is queued."""
        queued = {
            _content(body)
            for region, sqs in self._emulator.regions("sqs")
            for name in sqs.queues
            for body in self._held(region, name).values()
        }
        kept = queued | self._consumed
        return Counter(ref for content, ref in self._removed.items() if content not in kept)

    def is_waiting(self, call: ApiCall) -> bool:
        """Returns whether a ReceiveMessage would come back empty."""
        queue = self._emulator.queue(call.region, plain_name("SqsQueue", call.text("QueueUrl")))
        return queue is not None and not queue.messages

    def start_move(self, call: ApiCall, now: float) -> Reply:
        """Answers StartMessageMoveTask. The task has ended by the time of the reply."""
        sqs, name = self._emulator.backend("sqs", call.region), plain_name("SqsQueue", call.text("SourceArn"))
        wanted = plain_name("SqsQueue", call.text("DestinationArn"))
        if name not in sqs.queues or (wanted and sqs.queues.get(wanted, sqs.queues[name]).name == name):
            raise AwsError("sqs", 400, "ResourceNotFoundException", "The resource that you specified does not exist.")
        if not (sources := sqs.list_dead_letter_source_queues(name)):
            raise AwsError(
                "sqs", 400, "InvalidParameterValue", "Source queue must be configured as a Dead Letter Queue."
            )
        moved = 0
        for message in sqs.queues[name].messages:
            # A step may have put a message straight into the queue.
            target = wanted or self._sources.get(message.id) or (sources[0].name if len(sources) == 1 else "")
            if target in sqs.queues:
                sqs.send_message(target, message.body, message.message_attributes)
                sqs.queues[name]._messages.remove(message)
                moved += 1
        failure = {"FailureReason": "CouldNotDetermineMessageSource"} if sqs.queues[name].messages else {}
        task = {"Status": "FAILED" if failure else "COMPLETED", "ApproximateNumberOfMessagesMoved": moved, **failure}
        self._tasks.insert(0, task | {"SourceArn": call.text("SourceArn"), "StartedTimestamp": int(now * 1000)})
        return Reply.of_json({"TaskHandle": uuid.uuid4().hex})

    def list_moves(self, call: ApiCall) -> Reply:
        return Reply.of_json(
            {"Results": [one for one in self._tasks if one["SourceArn"] == call.text("SourceArn")][:10]}
        )

    def _held(self, region: str, name: str) -> dict[str, str]:
        """Returns the body of every message in a queue, by its id. Those in flight are among them."""
        queue = self._emulator.queue(region, name)
        return {message.id: message.body for message in queue._messages} if queue else {}


def _content(body: str) -> str:
    """Returns a text that is the same for a message and for a copy that jq or an SDK has laid out anew."""
    with suppress(ValueError, RecursionError):
        return json.dumps(json.loads(body), sort_keys=True)
    return body.strip()
