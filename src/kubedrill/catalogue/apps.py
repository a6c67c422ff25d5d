"""Finds the App that --app names, and renders its source with the real Helm or kustomize."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from kubedrill import assets, versions
from kubedrill.apps.custom.confining import NAMESPACE, is_dropped, written_ref
from kubedrill.catalogue.resource_files import files_in, read_single
from kubedrill.engine.commands import CommandError, run
from kubedrill.engine.home import Home
from kubedrill.errors import InputError
from kubedrill.files.yaml_files import Document, FileError, read_documents
from kubedrill.images import conda
from kubedrill.images.recipe import read
from kubedrill.kube.schemas import schema_problems
from kubedrill.model.apps.spec import AppSpec, Source
from kubedrill.model.base import SHOP, KubeObject, digest
from kubedrill.model.objects import SHOP_KINDS
from kubedrill.model.problems import Problem, ProblemsError, suggestion
from kubedrill.model.resources import AppResource
from kubedrill.planning.planner import usual_app

APP_FILE = "app.yaml"

_RENDER_S = 120


@dataclass(frozen=True)
class LoadedApp:
    resource: AppResource
    """The App with its source rendered into objects."""
    file: Path

    @property
    def name(self) -> str:
        return self.resource.name

    @property
    def faults_folder(self) -> Path:
        """The folder of the Faults that are for this App alone."""
        return self.file.parent / "faults"

    @property
    def certificates_folder(self) -> Path:
        return self.file.parent / "certificates"


def shipped_apps() -> dict[str, Path]:
    return {file.parent.name: file for file in sorted((assets.ROOT / "apps").glob(f"*/{APP_FILE}"))}


def find_app(argument: str | os.PathLike[str] | None) -> LoadedApp | None:
    """Returns the validated App with this name or at this path, or None for the shop. A path hides a shipped name."""
    if argument in (None, SHOP):
        return None
    path = Path(argument or "")
    file = path / APP_FILE if path.is_dir() else path
    if not (file.is_file() or (file := shipped_apps().get(str(argument), file)).is_file()):
        known = [SHOP, *shipped_apps()]
        hint = suggestion(str(argument), known) or f"; give {', '.join(known)}, an App's file or its folder"
        raise InputError(f"there is no App {str(argument)!r}{hint}")
    return read_single(file, load_app, "one App and nothing else")


def app_named(name: str, given: LoadedApp | None) -> LoadedApp | None:
    """Returns the App that a Scenario or a Fault names. `given` is the one of --app."""
    if given and given.name != name:
        raise InputError(f"it is for {'the shop' if name == SHOP else f'the App {name}'}, and --app gives {given.name}")
    if not (given or name == SHOP or name in shipped_apps()):
        raise InputError(f"it is for the App {name}; give that App's folder with --app")
    return given or _shipped(name)


@cache
def _shipped(name: str) -> LoadedApp | None:
    return find_app(shipped_apps().get(name))


def load_app(document: Document) -> LoadedApp:
    """Renders an App and plans it for a made-up cluster, or raises ProblemsError."""
    written, folder = document.parsed(AppResource), document.file.parent
    try:
        objects = render(written.spec.source, folder, written.name)
        _require_right_types([obj for obj in objects if not is_dropped(obj, written.spec.drop)])
        update = {"source": Source(objects=objects), "source_digest": _source_digest(written.spec, folder, objects)}
        resource = written.model_copy(update={"spec": written.spec.model_copy(update=update)})
        usual_app(resource)
    except ProblemsError as error:
        raise ProblemsError([problem.under("spec") for problem in error.problems]) from None
    return LoadedApp(resource, document.file)


def render(source: Source, folder: Path, name: str) -> list[KubeObject]:
    if helm := source.helm:
        chart = _existing(folder / helm.chart, "source", "helm", "chart")
        values = [f"--values={_existing(folder / file, 'source', 'helm', 'values')}" for file in helm.values]
        flags = [f"--namespace={NAMESPACE}", f"--kube-version={versions.KUBERNETES}", "--include-crds", *values]
        return _printed_by(versions.HELM, "helm", "template", helm.release or name, chart, *flags)
    if source.kustomize:
        return _printed_by(versions.KUSTOMIZE, "kustomize", "build", _existing(folder / source.kustomize, "source"))
    if source.manifests:
        return _written_in(_existing(folder / source.manifests, "source"))
    return source.objects or []


def type_problems(obj: KubeObject) -> list[Problem]:
    """Returns the values that planning could not read. An unknown field passes, since the cluster may be newer."""
    if not ((kind := SHOP_KINDS.get(str(obj.get("kind")))) and obj.get("apiVersion") == kind.api_version):
        return []
    return [problem for problem in schema_problems(obj) if not problem.message.startswith("there is no such field")]


def _require_right_types(objects: Sequence[KubeObject]) -> None:
    problems = [Problem(("source",), f"in {written_ref(obj)}, {one}") for obj in objects for one in type_problems(obj)]
    if problems:
        raise ProblemsError(problems)


def _existing(path: Path, *where: str) -> Path:
    if not path.exists():
        raise ProblemsError([Problem(where, f"there is no {path}")])
    return path.resolve()


def _written_in(path: Path) -> list[KubeObject]:
    try:
        return _objects([document.data for file in files_in(path) for document in read_documents(file)])
    except FileError as error:
        raise ProblemsError([Problem(("source",), str(located)) for located in error.problems]) from None


def _printed_by(package: str, program: str, *arguments: str | Path) -> list[KubeObject]:
    command = [conda.fetch(Home.current(), [package]) / program, *arguments]
    try:
        # With no kubeconfig, nothing in a chart can look at a cluster of the user's.
        text = run(command, env={**os.environ, "KUBECONFIG": os.devnull}, timeout_s=_RENDER_S)
        return _objects(list(yaml.load_all(text, _Loader)))
    except (CommandError, yaml.YAMLError) as error:
        raise ProblemsError([Problem(("source",), str(error))]) from None


class _Loader(yaml.CSafeLoader):
    """Keeps a date or a lone = as text, as Kubernetes does."""


for _tag in ("timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", lambda _, node: node.value)


def _objects(documents: Sequence[object]) -> list[KubeObject]:
    """Returns the objects in these documents and in their Lists. An empty document or item is passed over."""
    objects: list[KubeObject] = []
    for one in documents:
        if isinstance(one, dict) and one.get("kind") == "List":
            items = one.get("items")
            objects += _objects(items if isinstance(items, list) else [items])
        elif isinstance(one, dict):
            objects += [one] if one else []
        elif one is not None:
            raise ProblemsError([Problem(("source",), "it holds a document that is no Kubernetes object")])
    return objects


def _source_digest(spec: AppSpec, folder: Path, objects: list[KubeObject]) -> str:
    """Returns a digest of the App. A chart counts by its files, since what it renders may differ each time."""
    helm, builds = spec.source.helm, spec.builds.items()
    contexts = [_existing(folder / build.context, "builds", name, "context") for name, build in builds]
    sources = [read(context, hidden_too=True) for context in contexts]
    sources += [read(folder / path) for path in (helm.chart, *helm.values)] if helm else []
    whole = hashlib.sha256(digest(spec, *([] if helm else [Source(objects=objects)])).encode())
    for name, file in (item for files in sources for item in sorted(files.items())):
        # Git may check a file out with Windows line ends.
        whole.update(name.encode() + hashlib.sha256(file.content.replace(b"\r\n", b"\n")).digest())
    return whole.hexdigest()[:16]
