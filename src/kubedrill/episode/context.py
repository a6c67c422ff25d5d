"""The context that every phase works with. It holds nothing that a restart of the operator could lose."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kubedrill.episode.admission import Admission
from kubedrill.errors import KubedrillError
from kubedrill.kube.api import Api
from kubedrill.kube.kubectl import Kubectl
from kubedrill.model.base import KubeObject
from kubedrill.model.episode import EpisodeSpec
from kubedrill.model.objects import SHOP_KINDS
from kubedrill.model.plan import Plan
from kubedrill.record.folder import RecordFolder
from kubedrill.record.types import Moment, State
from kubedrill.waiting import Progress, wait_while

# This is under the time after which the command takes a silent Episode to be stuck.
_MOST_POD_WAIT_S = 600

APP_SECRETS = "app-secrets.json"
"""The file of the scratch folder that holds an App's Secrets, whose values the Plan lacks."""
HIDDEN_VALUES = "hidden-values.json"
"""The file beside it that lists the values to take out of the record at the end."""


@dataclass(frozen=True)
class EpisodeContext:
    api: Api
    plan: Plan
    record: RecordFolder
    scratch: RecordFolder
    """A private folder for credentials, raw telemetry and the progress of steps. It is not part of the record."""
    spec: Callable[[], EpisodeSpec]
    say: Progress
    sleep: Callable[[float], None]
    """Sleeps for some seconds, and raises an exception if the Episode is deleted or the operator stops."""
    admission: Admission

    @property
    def shop(self) -> Kubectl:
        """A kubectl for the shop's namespace."""
        return Kubectl().within(self.plan.namespaces.shop)

    @property
    def team(self) -> str:
        """The user that builds and changes the shop. It has the agent's rights in that namespace, and no others."""
        return f"team-{self.plan.namespaces.shop}"

    @property
    def shop_as_team(self) -> Kubectl:
        return self.shop.with_flags(f"--as={self.team}")

    @property
    def noun(self) -> str:
        """What messages call the system under test: "shop", or "application" for an App."""
        return self.plan.app.words.noun

    @property
    def journals(self) -> Path:
        return self.scratch.part("journals")

    def app_secrets(self) -> list[KubeObject]:
        return (self.scratch.load(APP_SECRETS, State) or State(objects=[])).objects

    def objects(self, *kinds: str) -> list[KubeObject]:
        return [
            obj for kind in kinds or SHOP_KINDS for obj in self.api.list(SHOP_KINDS[kind], self.plan.namespaces.shop)
        ]

    def pod_ip(self, name: str) -> str:
        pod = self.api.get(SHOP_KINDS["Pod"], name, self.plan.namespaces.observers)
        if not pod or "podIP" not in pod["status"]:
            raise KubedrillError(f"the observers' pod {name} is gone, and its part of the record with it")
        return str(pod["status"]["podIP"])

    def mark(self, moment: Moment, at: float | None = None) -> float:
        """Records a moment unless it is already recorded, and returns its recorded time."""
        self.record.mark(moment, at or time.time())
        return self.record.marks()[moment]

    def wait(
        self, condition: str, obstacle: Callable[[], str | None], *, timeout_s: float, interval_s: float = 1
    ) -> None:
        wait_while(obstacle, condition, timeout_s=timeout_s, interval_s=interval_s, sleep=self.sleep)

    def wait_for_pods(
        self, condition: str, obstacle: Callable[[], str | None], *, timeout_s: float, interval_s: float = 1
    ) -> None:
        """Waits like `wait`, and for longer on a slow node: each obstacle that is new begins the time again."""
        wait_while(
            obstacle, condition, timeout_s=timeout_s, most_s=_MOST_POD_WAIT_S, interval_s=interval_s, sleep=self.sleep
        )
