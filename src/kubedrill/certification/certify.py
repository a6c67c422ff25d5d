"""Plays a Fault's trials, and writes its certificate if every check passes."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kubedrill.certification import verdicts
from kubedrill.certification.trials import Trial, trials_of
from kubedrill.errors import InputError
from kubedrill.generation.parameters import suggestion
from kubedrill.kube.api import NAMESPACE
from kubedrill.model.base import ref_of
from kubedrill.model.certificate import Certificate, Subject, certificate_path, current_certificate
from kubedrill.model.episode import Namespaces
from kubedrill.model.kinds import SHOP_KINDS, Kind
from kubedrill.model.record import RecordFolder, write_whole
from kubedrill.model.resources import Fault
from kubedrill.model.result import Gate, Result, Verdict
from kubedrill.suite.catalogue import Task
from kubedrill.suite.episodes import Testbed
from kubedrill.suite.running import Play, play_all
from kubedrill.waiting import DeadlineError, Progress, wait_until

_READ_FROM_IDLE = ("hurts", "snapshot", "leaks", "silence-alerts")
_OUTSIDE = (
    NAMESPACE,
    Kind("PersistentVolume", "v1", "persistentvolumes"),
    Kind("ClusterRoleBinding", "rbac.authorization.k8s.io/v1", "clusterrolebindings"),
    SHOP_KINDS["RoleBinding"],
)
_CLEAN_UP_S = 180


@dataclass(frozen=True)
class Options:
    out: Path
    thorough: bool = False
    only: str | None = None
    keep: bool = False
    parallel: int = 1


@dataclass(frozen=True)
class Outcome:
    fault: str
    checks: dict[str, Gate]
    folder: Path
    certificate: Path | None

    @property
    def passed(self) -> bool:
        return all(check.verdict is Verdict.PASS for check in self.checks.values())


def certify(faults: Sequence[tuple[Fault, Path]], options: Options, progress: Progress) -> list[Outcome]:
    """Each Fault comes with the file that it is in."""
    for fault, _ in faults:
        # Before the cluster is started for it.
        _select(fault.name, trials_of(Task.alone(fault).rehearse(), thorough=options.thorough), options)
    testbed = Testbed.up(progress)

    trials: list[tuple[str, Trial, Play]] = []
    for fault, _ in faults:
        folder = _folder(fault, options)
        # Only a run that was stopped is resumed. Playing just the failures again would pass a Fault by luck.
        if folder.exists() and (options.only or (folder / "checks.json").exists()):
            shutil.rmtree(folder)
        plan = Task.alone(fault).rehearse(testbed.cluster.images)
        for trial in _select(fault.name, trials_of(plan, thorough=options.thorough), options):
            task = Task.alone(fault, noise=trial.needs_noise)
            play = Play(f"{fault.name}/{trial.name}", task, trial.agent, folder / trial.name, keep=options.keep)
            trials.append((fault.name, trial, play))
    results = play_all([play for _, _, play in trials], progress, parallel=options.parallel)

    outcomes = []
    for fault, file in faults:
        own = [
            (t, RecordFolder(p.folder), r)
            for (name, t, p), r in zip(trials, results, strict=True)
            if name == fault.name
        ]
        checks = _judge(own, options)
        if not options.only and not options.keep:
            progress(f"{fault.name}  waiting until everything is cleaned up")
            checks["clean"] = _judge_clean(testbed, [f.read().plan.namespaces for _, f, r in own if not r.error])
        outcomes.append(_conclude(fault, file, checks, options))
    return outcomes


def _folder(fault: Fault, options: Options) -> Path:
    subject = Subject.of(fault)
    kind = "only" if options.only else "thorough" if options.thorough else "plain"
    return options.out / f"{fault.name}-{subject.digest[:8]}-{subject.shop_version}.{subject.grading_version}-{kind}"


def _select(fault: str, trials: list[Trial], options: Options) -> list[Trial]:
    if options.only is None:
        return trials
    known = {trial.name: trial for trial in trials}
    known |= {name: known["idle"] for name in _READ_FROM_IDLE if options.thorough or name != "silence-alerts"}
    if options.only not in known:
        hint = suggestion(options.only, known) or f"; it has {', '.join(known)}, and more with --thorough"
        raise InputError(f"{fault} has no check {options.only!r}{hint}")
    return [known[options.only]]


def _judge(played: list[tuple[Trial, RecordFolder, Result]], options: Options) -> dict[str, Gate]:
    checks: dict[str, Gate] = {}
    for trial, folder, result in played:
        checks[trial.name] = verdicts.judge_trial(trial, folder, result)
        if trial.name == "idle" and result.status == "graded":
            record = folder.read()
            checks["hurts"] = verdicts.judge_harm(record)
            checks["snapshot"] = verdicts.judge_snapshot(folder, record)
            checks["leaks"] = verdicts.judge_leaks(folder, record)
            if options.thorough:
                checks["silence-alerts"] = verdicts.judge_silence(result)
    return {options.only: checks[options.only]} if options.only in checks else checks


def _judge_clean(testbed: Testbed, episodes: list[Namespaces]) -> Gate:
    names = [name for namespaces in episodes for name in namespaces.all()]

    def left() -> list[str]:
        objects = (obj for kind in _OUTSIDE for obj in testbed.api.list(kind))
        return [ref_of(obj) for obj in objects if any(name in json.dumps(obj) for name in names)]

    try:
        wait_until("everything is cleaned up", lambda: not left(), timeout_s=_CLEAN_UP_S, interval_s=2)
    except DeadlineError:
        return Gate.of(False, f"left behind: {', '.join(left())}")
    return Gate.of(True, f"{len(episodes)} episodes left no namespace, volume or binding")


def _conclude(fault: Fault, file: Path, checks: dict[str, Gate], options: Options) -> Outcome:
    folder = _folder(fault, options)
    # After an error of the testbed nothing is decided, and the same command plays just that episode again.
    if all(check.verdict is not Verdict.UNKNOWN for check in checks.values()):
        write_whole(folder / "checks.json", json.dumps({name: c.model_dump() for name, c in checks.items()}, indent=2))
    outcome = Outcome(fault.name, checks, folder, None)
    if not outcome.passed or options.only or options.keep:
        return outcome
    path, standing = certificate_path(fault, file), current_certificate(fault, file)
    # A thorough certificate says more than a plain one, and stays.
    if not standing or options.thorough or not standing.thorough:
        evidence = {name: check.evidence for name, check in checks.items()}
        certificate = Certificate(subject=Subject.of(fault), thorough=options.thorough, checks=evidence)
        write_whole(path, certificate.model_dump_json(indent=2) + "\n")
    return Outcome(fault.name, checks, folder, path)
