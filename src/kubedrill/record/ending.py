"""How an agent ended and what it left behind, in one form for every kind of agent."""

from collections.abc import Iterable, Mapping
from typing import Self

from pydantic import JsonValue, TypeAdapter, ValidationError

from kubedrill.files.atomic import write_whole
from kubedrill.files.truncation import HeadAndTail
from kubedrill.model.base import Data, digest
from kubedrill.model.episode import MAX_LOG_EXCERPT, AgentSpec, EndedBy, EndingSpec
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Usage
from kubedrill.record.types import AgentRecord, Handover
from kubedrill.scoring.answer import MAX_ANSWER_BYTES, MAX_ENCODED_BYTES, decode

WORK_DIR = "/incident"
"""The working directory of an agent that runs in a container outside the cluster."""
ANSWER_FILE = "agent_output.json"
TRANSCRIPT_FILE = "transcript.jsonl"
MAX_LOG_BYTES = 1024 * 1024
MAX_TRANSCRIPT_BYTES = 16 * 1024 * 1024

AGENT_FILES = {ANSWER_FILE: MAX_ENCODED_BYTES, TRANSCRIPT_FILE: MAX_TRANSCRIPT_BYTES, "usage.json": 65536}
"""The files that an agent may leave in its working directory, and how many bytes of each are kept."""
REPORTS = tuple(name for name in AGENT_FILES if name != ANSWER_FILE)
"""The files in which an agent reports to the testbed. They are collected and removed at a handover."""

_PROVIDED_FILES = ("task.md", "kubeconfig", "env", "snapshot", ".cache", ".kube")
_MAX_NAMES = 50
_OPENAI_NAMES = {"prompt_tokens": "input_tokens", "completion_tokens": "output_tokens"}
_HANDOVER_NOTE = "The agent was stopped here, and started afresh."


class TranscriptLine(Data):
    """A line that kubedrill writes to transcript.jsonl. Lines that an agent writes itself may hold anything."""

    role: str
    text: str
    at: float | None = None


class Ending(Data):
    """Why an agent stopped, with its answer, log, transcript and token usage."""

    ended_by: EndedBy
    exit_code: int | None = None
    answer: str | None = None
    log: str | None = None
    transcript: str | None = None
    usage: Usage = Usage()
    handover: Handover | None = None

    @classmethod
    def left(
        cls, files: Mapping[str, str], *, ended_by: EndedBy, exit_code: int | None = None, log: str | None = None
    ) -> Self:
        """Builds an Ending from the contents of those AGENT_FILES that the agent left."""
        usage, problem = _usage_in(files.get("usage.json", "{}"))
        if problem:
            log = f"{log or ''}\n[{problem}]\n"
        return cls(
            ended_by=ended_by,
            exit_code=exit_code,
            answer=files.get(ANSWER_FILE),
            log=log,
            transcript=files.get(TRANSCRIPT_FILE),
            usage=usage,
        )

    def followed_by(self, second: "Ending") -> "Ending":
        """Merges this Ending, from before a handover, with the Ending of the agent that took over."""
        assert self.handover
        note = TranscriptLine(role="note", text=_HANDOVER_NOTE, at=self.handover.at).model_dump_json()
        return second.model_copy(
            update={
                "log": _joined(self.log, f"[{_HANDOVER_NOTE}]", second.log),
                "transcript": _joined(self.transcript, note, second.transcript),
                "usage": self.usage + second.usage,
                "handover": self.handover,
            }
        )

    def as_spec(self) -> EndingSpec:
        """Returns what the operator needs to grade this ending. An Episode has no room for a log or a transcript."""
        excerpt = self.log if self.exit_code else None
        if excerpt and len(excerpt) > MAX_LOG_EXCERPT:
            excerpt = "\n".join(["[...]", *excerpt.strip().splitlines()[-1:]])[:MAX_LOG_EXCERPT]
        return EndingSpec(
            ended_by=self.ended_by,
            exit_code=self.exit_code,
            answer=self.answer and self.answer[: MAX_ANSWER_BYTES + 1],
            usage=self.usage.model_dump(exclude_none=True),
            log_excerpt=excerpt,
            has_transcript=self.transcript is not None,
            handed_over_at=self.handover.at if self.handover else None,
            handed_over_files=self.handover.files if self.handover else [],
        )

    def overridden_by(self, sent: EndingSpec) -> "Ending":
        """Returns the ending that a client has sent, with the files from this one where the client had none."""
        return Ending(
            ended_by=sent.ended_by,
            exit_code=sent.exit_code,
            answer=self.answer if sent.answer is None else sent.answer,
            log=sent.log_excerpt or self.log,
            transcript="" if sent.has_transcript else self.transcript,
            usage=Usage.model_validate(sent.usage),
            handover=Handover(at=sent.handed_over_at, files=sent.handed_over_files) if sent.handed_over_at else None,
        )

    def save_output(self, record: RecordFolder) -> None:
        """Saves the log and the transcript, neither of which is graded."""
        for path, text in ((record.log, self.log), (record.transcript, self.transcript)):
            if text is not None:
                write_whole(path, text)

    def save(self, record: RecordFolder, agent: AgentSpec | None, calls: int = 0) -> None:
        self.save_output(record)
        if self.answer is not None:
            write_whole(record.answer, self.answer)
        agent_record = AgentRecord(
            agent=agent.name if agent else "outside",
            agent_digest=digest(agent) if agent else None,
            ended_by=self.ended_by,
            exit_code=self.exit_code,
            usage=self.usage,
            calls=calls,
            handover=self.handover,
        )
        # This file is written last, because it tells a restarted operator that the others are complete.
        record.save("attempt.json", agent_record)


def log_text(stream: HeadAndTail) -> str:
    # A log is always read as UTF-8. Unlike in JSON, an early NUL, as from `find -print0`, does not mean UTF-16.
    return stream.text(lambda data: data.decode(errors="replace"), "[{}]".format)


def transcript_text(stream: HeadAndTail) -> str:
    return stream.text(decode, lambda note: TranscriptLine(role="note", text=note).model_dump_json())


def _usage_in(text: str) -> tuple[Usage, str | None]:
    """Parses usage.json, and returns the usage with a warning about any part that had to be left out."""
    try:
        given = TypeAdapter(dict[str, JsonValue]).validate_json(text)
        usage = Usage.model_validate({_OPENAI_NAMES.get(name, name): value for name, value in given.items()})
    except ValidationError as error:
        problem = error.errors()[0]
        return Usage(), f"usage.json was left out: {' '.join([*map(str, problem['loc']), problem['msg']])}"
    unknown = sorted(given.keys() - Usage.model_fields.keys() - _OPENAI_NAMES.keys())
    if unknown and None in (usage.turns, usage.tokens):
        return usage, f"usage.json takes {', '.join(Usage.model_fields)}; left out: {', '.join(unknown)[:200]}"
    return usage, None


def own_files(names: Iterable[str]) -> list[str]:
    """Returns the names in a working directory that the agent created, apart from its reports."""
    own = (name.encode(errors="replace").decode() for name in names if name not in (*_PROVIDED_FILES, *REPORTS))
    return sorted(own)[:_MAX_NAMES]


def _joined(first: str | None, between: str, second: str | None) -> str | None:
    if first is None and second is None:
        return None
    return "\n".join([*filter(None, [(first or "").rstrip("\n")]), between, second or ""])
