"""Renders folders of Jinja templates into Kubernetes objects."""

from functools import cache
from pathlib import Path

import jinja2
import yaml

from kubedrill.model.base import KubeObject


@cache
def templates_in(root: Path) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(root),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render_objects(root: Path, folder: str, /, **values: object) -> list[KubeObject]:
    """Returns the objects of every YAML file in `root/folder`, in the order of the files' names.

    A template names the files that it includes by their paths under `root`.
    """
    files = sorted((root / folder).glob("*.yaml"))
    texts = [templates_in(root).get_template(f"{folder}/{file.name}").render(values) for file in files]
    return [obj for text in texts for obj in yaml.load_all(text, yaml.CSafeLoader) if obj]
