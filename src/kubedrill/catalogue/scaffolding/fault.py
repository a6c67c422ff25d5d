"""Writes the template Fault for `kubedrill new fault`."""

import json
from importlib.resources import files
from pathlib import Path

from kubedrill.assets import FAULT_SCHEMA
from kubedrill.catalogue.resource_files import SUFFIXES
from kubedrill.catalogue.scaffolding.names import require_a_valid_name
from kubedrill.errors import InputError


def write_fault(name: str, out: Path) -> Path:
    """Writes the template to `out`, a file or a folder, and returns its path. It never overwrites a file."""
    require_a_valid_name(name)
    path = out if out.suffix.lower() in SUFFIXES and not out.is_dir() else out / f"{name}.yaml"
    text = files(__package__).joinpath("starting-point.yaml").read_text("utf-8")
    # The name is quoted, since YAML reads a name such as `no` as false.
    text = text.replace("{name: NAME}", f"{{name: {json.dumps(name)}}}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(exist_ok=False)
    except OSError as error:
        raise InputError(f"cannot write {error.filename}: {error.strerror}") from None
    try:
        path.write_text(f"# yaml-language-server: $schema={FAULT_SCHEMA.as_uri()}\n{text}", "utf-8")
    except OSError as error:
        # An empty file left here would make the same command fail again.
        path.unlink()
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    return path
