"""Plays each Fault's scripted episodes, and writes its certificate if every check passes."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kubedrill.catalogue.apps import LoadedApp
from kubedrill.catalogue.certificates import (
    Certificate,
    Subject,
    certificate_path,
    current_certificate,
    last_certificate,
)
from kubedrill.catalogue.lookup import Task
from kubedrill.certification.run import READ_FROM_IDLE, CertificationRun
from kubedrill.certification.scripted import ScriptedEpisode, gaps_in_traps, scripted_episodes
from kubedrill.errors import InputError
from kubedrill.files.atomic import make_folder, write_whole
from kubedrill.kube.api import NAMESPACE
from kubedrill.model.base import ref_of
from kubedrill.model.objects import CLUSTER_KINDS, SHOP_KINDS, Kind
from kubedrill.model.plan import Plan
from kubedrill.model.problems import suggestion
from kubedrill.model.resources import Fault
from kubedrill.record.folder import RecordFolder
from kubedrill.record.result import Gate, Verdict
from kubedrill.runner.live.client import Testbed
from kubedrill.runner.pool import worker_pool
from kubedrill.waiting import DeadlineError, Progress, wait_until

_OUTSIDE = (
    NAMESPACE,
    Kind("PersistentVolume", "v1", "persistentvolumes"),
    Kind("ClusterRoleBinding", "rbac.authorization.k8s.io/v1", "clusterrolebindings"),
    Kind("ClusterRole", "rbac.authorization.k8s.io/v1", "clusterroles"),
    SHOP_KINDS["RoleBinding"],
    CLUSTER_KINDS["ValidatingWebhookConfiguration"],
    CLUSTER_KINDS["MutatingWebhookConfiguration"],
)
_CLEAN_UP_S = 180


@dataclass(frozen=True)
class Options:
    out: Path
    thorough: bool = False
    only: str | None = None
    keep: bool = False
    parallel: int = 1
    seed: int = 0
    stale: bool = False
    """Whether to play only the Faults with no current certificate, each as thoroughly as it was last certified."""
    app: LoadedApp | None = None


@dataclass(frozen=True)
class CertificationResult:
    fault: str
    checks: dict[str, Gate]
    folder: Path
    certificate: Path | None

    @property
    def passed(self) -> bool:
        return all(check.verdict is Verdict.PASS for check in self.checks.values())


def certify(faults: Sequence[tuple[Fault, Path]], options: Options, progress: Progress) -> list[CertificationResult]:
    """Certifies Faults, each given with its file, and writes each certificate as soon as its Fault has passed."""
    # Reading a certificate and choosing the episodes may each fail, which is best done before the cluster is started.
    wanted = {fault.name: options_for(fault, file, options) for fault, file in faults}
    chosen = {name: own for name, own in wanted.items() if own}
    if not (faults := [(fault, file) for fault, file in faults if fault.name in chosen]):
        return []
    dry_runs = {fault.name: Task.alone(fault, options.seed, options.app).dry_run() for fault, _ in faults}
    selected = {name: _select(dry_run, chosen[name]) for name, dry_run in dry_runs.items()}
    make_folder(options.out)
    testbed = Testbed.up(progress, [fault for fault, _ in faults], options.app)

    outcomes = {}
    for alone in (False, True):
        group = [(fault, file) for fault, file in faults if dry_runs[fault.name].runs_alone is alone]
        parallel = 1 if alone else options.parallel
        with worker_pool(parallel) as (threads, stop):
            started = []
            for fault, file in group:
                own = chosen[fault.name]
                run = CertificationRun(
                    testbed,
                    Task.alone(fault, own.seed, own.app),
                    _fresh_folder(fault, own),
                    own.thorough,
                    own.keep,
                    progress,
                )
                episodes = selected[fault.name]
                parts = _split_by_verdict(episodes) if len(group) < parallel else [episodes]
                started.append((file, run, episodes, [threads.submit(run.play, part, stop) for part in parts]))
            for file, run, episodes, futures in started:
                for future in futures:
                    future.result()
                own = chosen[run.task.name]
                outcomes[run.task.name] = _conclude(run, file, _checks(run, episodes, own), own)
    return [outcomes[fault.name] for fault, _ in faults]


def options_for(fault: Fault, file: Path, options: Options) -> Options | None:
    """Returns how this Fault is to be played, or None if its certificate needs no renewal."""
    last = last_certificate(fault, file, options.app)
    if not options.stale:
        return options
    thorough = options.thorough or bool(last and last.thorough)
    is_current = last is not None and last.subject == Subject.of(fault, options.app) and last.thorough is thorough
    return None if is_current else replace(options, thorough=thorough)


def _fresh_folder(fault: Fault, options: Options) -> Path:
    kind = "only" if options.only else "thorough" if options.thorough else "plain"
    # Episodes of an earlier version of anything must not be resumed into this certificate.
    versions = hashlib.sha256(Subject.of(fault, options.app).model_dump_json().encode()).hexdigest()[:12]
    folder = options.out / f"{fault.name}-{versions}-{kind}-{options.seed}"
    # Only a run that was stopped is resumed. Playing just the failures again would pass a Fault by luck.
    if folder.exists() and (options.only or (folder / "checks.json").exists()):
        shutil.rmtree(folder)
    return folder


def _select(plan: Plan, options: Options) -> list[ScriptedEpisode]:
    """Returns the scripted episodes that the options ask for, or raises if the Fault cannot be certified so."""
    episodes = scripted_episodes(plan, thorough=options.thorough)
    if options.only is None:
        if gaps := gaps_in_traps(plan.faults[plan.name]):
            advice = "To see which gate catches a trap, give --only trap-NAME"
            raise InputError(f"{plan.name} cannot be certified: {'; '.join(gaps)}. {advice}")
        return episodes
    known = {episode.name: episode for episode in episodes}
    lacking = [
        *(["hurts", "snapshot", "evidence"] if plan.ticket or plan.complaint else []),
        *([] if plan.evidence else ["evidence"]),
        *([] if plan.has_business else ["parts", "trails", "method"]),
        *([] if options.thorough else ["silence-alerts"]),
    ]
    known |= {name: known["idle"] for name in READ_FROM_IDLE if name not in lacking}
    if options.only not in known:
        hint = suggestion(options.only, known) or f"; it has {', '.join(known)}, and more with --thorough"
        raise InputError(f"{plan.name} has no check {options.only!r}{hint}")
    return [known[options.only]]


def _split_by_verdict(episodes: list[ScriptedEpisode]) -> list[list[ScriptedEpisode]]:
    """Splits the episodes between two shops. That costs more CPU, but ends sooner where a slot would be idle."""
    return [[episode for episode in episodes if episode.expect == expect] for expect in ("fail", "pass")]


def _checks(run: CertificationRun, episodes: list[ScriptedEpisode], options: Options) -> dict[str, Gate]:
    if options.only:
        return {options.only: run.checks.get(options.only) or run.checks["idle"]}
    skipped = Gate.not_applicable("not tried, since another check did not pass")
    checks = {episode.name: skipped for episode in episodes} | run.checks
    plans = [RecordFolder(run.folder / episode.name).read_plan() for episode in episodes]
    run.progress(f"{run.task.name}  waiting until everything is cleaned up")
    return checks | {"clean": _judge_clean(run.testbed, [plan for plan in plans if plan])}


def _judge_clean(testbed: Testbed, plans: list[Plan]) -> Gate:
    """Checks that no object outside the episodes' namespaces still refers to them."""
    names = {name for plan in plans for name in plan.namespaces.all()}

    def left() -> list[str]:
        objects = (obj for kind in _OUTSIDE for obj in testbed.api.list(kind))
        return [ref_of(obj) for obj in objects if any(name in json.dumps(obj) for name in names)]

    try:
        wait_until("everything is cleaned up", lambda: not left(), timeout_s=_CLEAN_UP_S, interval_s=4)
    except DeadlineError:
        return Gate.of(False, f"left behind: {', '.join(left())}")
    return Gate.of(True, f"{len(plans)} episodes left no namespace, volume, binding or webhook")


def _conclude(run: CertificationRun, file: Path, checks: dict[str, Gate], options: Options) -> CertificationResult:
    """Saves the checks, and writes the certificate if they all passed and cover the whole Fault at seed 0."""
    (fault,), verdicts = run.task.faults, {check.verdict for check in checks.values()}
    # After an error of the testbed nothing is decided, and the same command goes on from that episode.
    if Verdict.FAIL in verdicts or Verdict.UNKNOWN not in verdicts:
        report = json.dumps({name: check.model_dump() for name, check in checks.items()}, indent=2)
        write_whole(run.folder / "checks.json", report)
    outcome = CertificationResult(fault.name, checks, run.folder, None)
    run.progress(f"{fault.name}  {'passes' if outcome.passed else 'does not pass'}")
    if not outcome.passed or options.only or options.seed:
        return outcome
    path, standing = certificate_path(fault, file, options.app), current_certificate(fault, file, options.app)
    # A thorough certificate says more than a plain one, and stays.
    if not standing or options.thorough or not standing.thorough:
        evidence = {name: check.evidence for name, check in checks.items()}
        certificate = Certificate(subject=Subject.of(fault, options.app), thorough=options.thorough, checks=evidence)
        write_whole(path, certificate.model_dump_json(indent=2) + "\n")
    return CertificationResult(fault.name, checks, run.folder, path)
