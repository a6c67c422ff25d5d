"""Serves an open incident in the background: python -m kubedrill.sessions.tunnel STATE_FILE

It outlives `open`, keeps the gateway forwarded to loopback, and saves the result when the incident ends. So an incident
whose time runs out is counted, although nobody submits it.
"""

import sys
import time
from contextlib import suppress
from pathlib import Path

from kubedrill import cluster as clusters
from kubedrill.agents.support.access import GatewayAccess
from kubedrill.errors import KubedrillError
from kubedrill.kube.api import ApiError
from kubedrill.model.episode import MAX_TIME_LIMIT_S, Phase
from kubedrill.record.ending import ANSWER_FILE
from kubedrill.runner.live.client import LiveEpisode, Testbed
from kubedrill.scoring.answer import read_answer
from kubedrill.sessions.callers import lock_of
from kubedrill.sessions.incident_state import IncidentState, collect
from kubedrill.waiting import wait_until

# The API server may be unreachable for this long. After that, only `submit` can fetch the result.
_RESTART_S = 300
_GRADING_S = 1800


def serve_until_graded(path: Path, state: IncidentState, testbed: Testbed) -> None:
    episode, access = LiveEpisode(testbed, state.episode), GatewayAccess(testbed.cluster.kubectl, state.namespaces)

    def phase() -> Phase:
        return wait_until("the cluster answers", lambda: _phase_of(episode), timeout_s=_RESTART_S, interval_s=5)

    deadline, copied = time.monotonic() + 2 * MAX_TIME_LIMIT_S, None
    with access.forwarded() as ports:
        state.model_copy(update={"ports": ports}).save(testbed.cluster.home)
        while phase() is Phase.OPEN and time.monotonic() < deadline:
            # At the time limit, the operator takes the answer that is in the workbench.
            with suppress(OSError, KubedrillError):
                if (answer := read_answer(state.folder / ANSWER_FILE)) != copied:
                    access.workbench.ensure('cat > "$1.new" && mv "$1.new" "$1"', ANSWER_FILE, stdin=answer.encode())
                    copied = answer
            time.sleep(1)
    wait_until("it is graded", lambda: phase().is_final, timeout_s=_GRADING_S, interval_s=2)
    with lock_of(state.record).acquire(timeout=_GRADING_S):
        if (latest := IncidentState.load(path)) and not latest.is_collected:
            collect(episode, latest)


def _phase_of(episode: LiveEpisode) -> Phase | None:
    with suppress(ApiError):
        return episode.status().phase
    return None


if __name__ == "__main__":
    file = Path(sys.argv[1])
    if (found := IncidentState.load(file)) and (cluster := clusters.running()):
        serve_until_graded(file, found, Testbed.on(cluster))
