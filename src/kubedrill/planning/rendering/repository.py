"""Writes the team's Git repository, as a stream for `git fast-import`.

A step is a commit if it gives a reason under `because`. Any other was made by hand, and is not in the repository.
"""

import hashlib
import random
from collections.abc import Iterator, Sequence

import yaml
from jsonpointer import resolve_pointer

from kubedrill.model.base import KubeObject, ref_of
from kubedrill.model.faults.steps import Step
from kubedrill.model.objects import by_ref
from kubedrill.model.plan import Plan
from kubedrill.planning.folding import edits_manifest

_DAY_S = 86400
_RECENT = 3
_TEAMS = ("platform", "storefront", "payments", "fulfilment")

_Commit = tuple[float, list[Step]]


def repository(plan: Plan, now: float) -> bytes:
    """Returns the repository as it is at the page. Its latest commits are dated shortly before `now`."""
    rng = random.Random(f"{plan.scenario.seed} commits")
    objects, earlier = _rewound(plan)

    def spread(commits: list[list[Step]], first_s: float, last_s: float) -> list[_Commit]:
        return list(zip(sorted(now - rng.uniform(last_s, first_s) for _ in commits), commits, strict=True))

    harmless, setup = rng.sample(earlier, len(earlier)), _commits(plan.setup)
    age_s = 3600 * plan.consequences.setup_age_h
    # Some harmless commits are recent, so that the latest one is not the guilty one.
    commits = spread(harmless[:_RECENT], min(age_s, _DAY_S), 60) + spread(harmless[_RECENT:], 30 * _DAY_S, _DAY_S)
    commits += spread(setup, 1.2 * age_s, age_s) + spread(_commits(plan.changes), 3000, 100)
    files = {_path(obj): _text(obj) for obj in objects.values()} | plan.business.files
    stream = list(_commit(now - 34 * _DAY_S, "platform", "Move the manifests into one repository", files))
    for at, steps in sorted(commits, key=lambda commit: commit[0]):
        changed = dict(change for step in steps for change in _make(step, objects))
        stream += _commit(at, rng.choice(_TEAMS), steps[0].because, changed)
    return b"".join(stream)


def _rewound(plan: Plan) -> tuple[dict[str, KubeObject], list[list[Step]]]:
    """Returns the manifests from before the harmless commits, and those commits."""
    objects, commits = by_ref(plan.app.objects), []
    taken = {(step.target, path) for step in plan.setup + plan.changes if step.patch for path in step.patch.set}
    for step in plan.business.earlier:
        assert step.patch, "the business's earlier commits are patches"
        ref, paths = step.patch.object, step.patch.set
        if all((ref, path) not in taken for path in paths):
            forward = step.patch.model_copy(
                update={"set": {path: resolve_pointer(objects[ref], path) for path in paths}}
            )
            commits.append([step.model_copy(update={"patch": forward})])
            objects[ref] = step.patch.applied_to(objects[ref])
    return objects, commits


def _commits(steps: Sequence[Step]) -> list[list[Step]]:
    """Groups the steps by their reason. The steps of two changes may be interleaved."""
    reasons = dict.fromkeys(step.because for step in steps if step.because)
    return [[step for step in steps if step.because == reason] for reason in reasons]


def _make(step: Step, objects: dict[str, KubeObject]) -> Iterator[tuple[str, str | None]]:
    """Applies a step to the manifests, and yields the file that it changes with its new text, or None if it goes."""
    ref = step.target or ""
    if step.delete and step.delete.object and ref in objects:
        yield _path(objects.pop(ref)), None
    elif edits_manifest(step) and (step.apply or ref in objects):
        objects[ref] = step.patch.applied_to(objects[ref]) if step.patch else step.apply or {}
        yield _path(objects[ref]), _text(objects[ref])


def _path(obj: KubeObject) -> str:
    # The cluster cannot open a sealed Secret, so one among the manifests would make `kubectl diff -R` fail.
    return f"{'sealed' if obj['kind'] == 'Secret' else 'manifests'}/{ref_of(obj).lower()}.yaml"


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, style="|" if "\n" in data else None)


_Dumper.add_representer(str, _Dumper.represent_str)


def _text(obj: KubeObject) -> str:
    if obj["kind"] == "Secret":
        values = obj.get("stringData", {}) | obj.get("data", {})
        sealed = {
            key: hashlib.sha256(f"{ref_of(obj)} {key} {value}".encode()).hexdigest() for key, value in values.items()
        }
        obj = {"kind": "SealedSecret", "metadata": obj["metadata"], "encryptedData": sealed}
    return yaml.dump(obj, Dumper=_Dumper, sort_keys=False, width=120)


def _commit(at: float, team: str, message: str, files: dict[str, str | None] | dict[str, str]) -> Iterator[bytes]:
    def data(text: str) -> bytes:
        return b"data %d\n%s\n" % (len(text.encode()), text.encode())

    yield f"commit refs/heads/main\ncommitter {team} <{team}@shop.internal> {at:.0f} +0000\n".encode() + data(message)
    for path, text in files.items():
        mode = "100755" if path.startswith("bin/") else "100644"
        yield f"D {path}\n".encode() if text is None else f"M {mode} inline {path}\n".encode() + data(text)
