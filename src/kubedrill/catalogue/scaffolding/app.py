"""Drafts an App from a Helm chart, for `kubedrill new app`."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import jinja2

from kubedrill.apps.custom.confining import confine, images_of, written_ref
from kubedrill.apps.custom.guessing import guess_components, guess_entry
from kubedrill.catalogue.apps import APP_FILE, render, type_problems
from kubedrill.catalogue.scaffolding.names import require_a_valid_name
from kubedrill.errors import InputError
from kubedrill.files.atomic import make_folder, write_whole
from kubedrill.model.apps.spec import Helm, Source


@dataclass(frozen=True)
class Draft:
    file: Path
    left_out: list[str]
    refusals: list[str]


def write_draft(name: str, chart: Path, values: Sequence[Path], folder: Path) -> Draft:
    """Writes the draft into a folder, even if some objects are refused. It never overwrites a file."""
    require_a_valid_name(name)
    if (file := folder / APP_FILE).exists():
        raise InputError(f"{file} is there already; choose another --out")
    objects = render(Source(helm=Helm(chart=str(chart), values=list(map(str, values)))), Path(), name)
    confined = confine([obj for obj in objects if not type_problems(obj)])
    confined.refusals += [
        f"{written_ref(obj)} has a wrong value at {one}" for obj in objects for one in type_problems(obj)
    ]
    components = guess_components(confined.objects, name)
    if not (entry := guess_entry(components, objects)):
        refused = "".join(f"\n  {refusal}." for refusal in confined.refusals)
        raise InputError(f"{chart} has no Deployment or StatefulSet with a Service that customers could reach{refused}")
    template = files(__package__).joinpath("starting-app.yaml").read_text("utf-8")
    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    text = environment.from_string(template).render(
        name=name,
        chart=_seen_from(folder, chart),
        values=[_seen_from(folder, path) for path in values],
        refused=sorted({refusal.split()[0] for refusal in confined.refusals if re.match(r"[A-Z]\w+/", refusal)}),
        images=images_of(confined.objects),
        entry=entry,
        components={role: part.model_dump(mode="json", exclude_defaults=True) for role, part in components.items()},
        # JSON is YAML too, and reads no name as a boolean.
        quoted=json.dumps,
    )
    make_folder(folder)
    write_whole(file, text)
    return Draft(file, confined.left_out, confined.refusals)


def _seen_from(folder: Path, path: Path) -> str:
    # Behind a link, such as /tmp on macOS, ".." leads to the parent of the link's target.
    return os.path.relpath(path.resolve(), folder.resolve())
