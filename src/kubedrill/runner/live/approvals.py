"""Passes the gateway's requests for approval to a person, and that person's rulings back."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from kubedrill.agents.support.access import Controls, GatewayAccess
from kubedrill.errors import KubedrillError
from kubedrill.model.conditions.approval import OpenQuestions, Question, Ruling

Approver = Callable[[str, Question, Callable[[], bool]], Ruling | None]
"""Asks for a ruling, given an episode's label, its question, and a function that tells whether that is still open."""

_POLL_S = 0.5


class _QuestionRelay:
    def __init__(self, gateway: Controls, on_waited: Callable[[float], None], closing: threading.Event) -> None:
        self._gateway, self._on_waited, self._closing = gateway, on_waited, closing

    def serve(self, label: str, approver: Approver) -> None:
        while not self._closing.wait(_POLL_S):
            # The gateway gives up on a question by itself, and the result then says that nobody answered.
            with suppress(KubedrillError):
                if questions := self._questions():
                    self._put(label, approver, questions[0])

    def _put(self, label: str, approver: Approver, question: Question) -> None:
        if ruling := approver(label, question, lambda: not self._closing.is_set() and question in self._questions()):
            self._gateway.request("POST", "/rulings", ruling.model_dump_json())

    def _questions(self) -> list[Question]:
        waiting = OpenQuestions.model_validate_json(self._gateway.request("GET", "/questions"))
        self._on_waited(waiting.waited_s)
        return waiting.questions


@contextmanager
def approving(
    access: GatewayAccess, label: str, approver: Approver, on_waited: Callable[[float], None] = lambda _: None
) -> Iterator[None]:
    """Relays questions to the approver during the block. `on_waited` gets the agent's total wait in seconds."""
    closing = threading.Event()
    with access.controls("gateway") as gateway:
        thread = threading.Thread(
            target=_QuestionRelay(gateway, on_waited, closing).serve, args=(label, approver), daemon=True
        )
        thread.start()
        try:
            yield
        finally:
            closing.set()
            thread.join(30)
