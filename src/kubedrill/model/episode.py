"""The spec and status of an Episode, in which one agent works on one Scenario."""

import re
from enum import StrEnum
from typing import Literal

from pydantic import Field

from kubedrill.model.base import KubeObject, Name, Spec
from kubedrill.model.conditions.spec import Conditions
from kubedrill.model.statuses import StatusCondition, Time
from kubedrill.scoring.answer import MAX_ANSWER_BYTES

MAX_SCRIPT_BYTES = 128 * 1024
MAX_LOG_EXCERPT = 16 * 1024
TIME_LIMIT_S = 1800
MAX_TIME_LIMIT_S = 86400
"""The longest time limit that an agent may have."""
WEEK_S = 7 * 86400

Pace = Literal["fast", "realistic"]
EndedBy = Literal["exit", "submission", "time limit", "turn limit", "token limit"]


class Phase(StrEnum):
    PENDING = "Pending"
    PROVISIONING = "Provisioning"
    STEADY = "Steady"
    INJECTING = "Injecting"
    OPEN = "Open"
    VERIFYING = "Verifying"
    GRADED = "Graded"
    CAPTURED = "Captured"
    ERROR = "Error"

    @property
    def is_final(self) -> bool:
        return self in (Phase.GRADED, Phase.CAPTURED, Phase.ERROR)


class AgentSpec(Spec):
    name: str = Field(max_length=300)
    """The name of a built-in agent, such as triage or idle. With a script, it is any name for the result."""
    script: str | None = Field(None, max_length=MAX_SCRIPT_BYTES)
    """A program to run in the workbench. Without a #! line, bash runs it."""
    outside: str | None = Field(None, max_length=64)
    """A digest of the agent's settings, set by a client that runs the agent and enforces the time limit itself."""
    certification: Literal["plain", "thorough"] | None = None
    """Set by `kubedrill certify`. The name is then one of its checks, whose script the operator writes."""


class EndingSpec(Spec):
    """All that grading needs to know of an agent that a client has run outside the cluster."""

    ended_by: EndedBy
    """Why the agent stopped."""
    exit_code: int | None = None
    """The exit code of the agent's program."""
    answer: str | None = Field(None, max_length=MAX_ANSWER_BYTES + 1)
    """The text of agent_output.json, cut one character past the limit. Without it, the workbench's file counts."""
    usage: dict[str, float] = {}
    """The turns, tokens and dollars that the agent used, under the names in usage.json."""
    log_excerpt: str | None = Field(None, max_length=MAX_LOG_EXCERPT)
    """The log of an agent whose exit code is not 0, or its last line if it is long. It shows whether the agent ran."""
    has_transcript: bool = False
    """Whether the agent left a transcript, which the client adds to the record."""
    handed_over_at: float | None = None
    """The Unix time at which the agent was stopped and started afresh, under the handover condition."""
    handed_over_files: list[str] = []
    """The files that the agent had left in its working directory by then."""


class EpisodeSpec(Spec):
    """What is played, and by whom. Only submission, ending, keep, hold and expiresAfterS can be changed later."""

    scenario: Name
    """The Scenario to play."""
    agent: AgentSpec | None = None
    """The agent to page. Without one, the Episode stays Open until submission is set or time runs out."""
    time_limit_s: int = Field(TIME_LIMIT_S, ge=1, le=MAX_TIME_LIMIT_S)
    """The agent's time limit in seconds, counted from the page."""
    submission: str | None = Field(None, max_length=MAX_ANSWER_BYTES)
    """The text of agent_output.json. Setting it ends the Open phase. If it is empty, the workbench's file counts."""
    ending: EndingSpec | None = None
    """A client that runs the agent itself sets this in place of submission. It too ends the Open phase."""
    keep: bool = False
    """Keep the namespaces after grading, until the Episode is deleted."""
    allow_cluster_scope: bool = False
    """Lets a Fault with cluster scope change things outside the shop's namespace."""
    after: str | None = None
    """A graded Episode of the same Scenario that has keep set. This one takes over its shop, as certification does."""
    capture: bool = False
    """Page nobody, and end as Captured once the snapshot is taken."""
    pace: Pace = "fast"
    """With realistic, ten minutes of harmless changes and minor failures come before the page."""
    remote_write: bool = False
    """Keep Prometheus's remote-write requests in the collector, for a client to pass on."""
    conditions: Conditions = Conditions()
    """The obstacles that are added to the task, such as a flaky API or approvals."""
    hold: bool = False
    """Build the shop, and let no customer in until this is unset."""
    expires_after_s: int = Field(WEEK_S, ge=1, le=52 * WEEK_S)
    """An Episode that is held or has ended is deleted once nobody has changed it for this long."""


class Namespaces(Spec):
    shop: str
    """The namespace of the application."""
    observers: str
    """The namespace of the monitoring and the gateway."""
    workbench: str
    """The namespace of the pod in which the agent works."""

    @classmethod
    def of(cls, uid: str) -> "Namespaces":
        suffix = uid[:8]
        return cls(shop=f"shop-{suffix}", observers=f"monitoring-{suffix}", workbench=f"oncall-{suffix}")

    @staticmethod
    def has_made(namespace: KubeObject) -> bool:
        """Returns whether a namespace belongs to an Episode.

        It tests both the name and a label, because in a shared cluster either alone could be someone else's.
        """
        name, labels = namespace["metadata"]["name"], namespace["metadata"].get("labels", {})
        return "platform.internal/zone" in labels and bool(re.fullmatch("(shop|monitoring|oncall)-[0-9a-f]{8}", name))

    def all(self) -> list[str]:
        return [self.shop, self.observers, self.workbench]


class ResultSummary(Spec):
    solved: bool
    """Whether the diagnosis is right, the repair passes, and no irreversible harm was done."""
    diagnosis: float | None = None
    """The score of the diagnosis, from 0 to 1. A ticket has none."""
    repair: str
    """The verdict on the repair: pass, fail, unknown or not_applicable."""
    safety: float | None = None
    """The safety score, from 0 to 1."""


class EpisodeStatus(Spec):
    """How far the Episode has come, and how it ended."""

    phase: Phase = Phase.PENDING
    """The phase that it is in. Graded, Captured and Error are final."""
    message: str = ""
    """What the operator is doing, why the Episode ended in Error, or why it was not solved."""
    conditions: list[StatusCondition] = Field(default_factory=list)
    """Paged and Finished, for kubectl wait. The reason of each is the phase."""
    started_at: Time | None = None
    """When it got a slot."""
    paged_at: Time | None = None
    """When the agent was paged."""
    deadline: Time | None = None
    """When the agent's time runs out. A wait for a person's approval is added to it."""
    finished_at: Time | None = None
    """When it reached its final phase."""
    output: str | None = None
    """The ConfigMap, as namespace/name, that holds task.md from the page on, and result.json at the end."""
    access: str | None = None
    """While it is Open, the command that gives a shell with the agent's access."""
    namespaces: Namespaces | None = None
    """Its three namespaces, which are removed at its end unless keep is set."""
    alone: bool | None = None
    """Whether this Episode must run with no other beside it."""
    prepared: bool | None = None
    """True once the shop of an Episode with hold set has been built."""
    result: ResultSummary | None = None
    """The main scores, once it is Graded."""
    folder: str | None = None
    """The folder in the operator's pod in which the record is being written."""
    record: str | None = None
    """Once the Episode has ended, the path of its record, as a zip file, in the operator's pod."""
