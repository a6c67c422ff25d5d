"""The control for a Fault's evidence: a text that the healthy shop shows too cannot lead anybody to the cause."""

import time

from kubedrill.episode.capture import take_snapshot
from kubedrill.episode.stage import Stage
from kubedrill.model.certificate import CONTROL_FILE, Control
from kubedrill.snapshot import layout


def look_for_evidence_while_healthy(stage: Stage) -> None:
    """Runs at the end of Steady. It costs a snapshot, so only a fresh shop that is kept for certification has one."""
    wanted = stage.plan.evidence
    if wanted and stage.spec().keep and not stage.plan.after:
        take_snapshot(stage, time.time())
        absent = layout.lacking(stage.record.snapshot, wanted)
        stage.record.save(CONTROL_FILE, Control(evidence_seen=[text for text in wanted if text not in absent]))
