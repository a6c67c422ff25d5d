"""Lists the user's own files that a Python script or module imports, without running any of them.

Only the agent's own interpreter knows where its imports lead, so this file is passed to that interpreter as text. It
uses only the standard library, and syntax that Python 3.9 accepts.
"""

from __future__ import annotations

import ast
import importlib.util
import json
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path


def _imported_by(path: Path) -> Iterator[str]:
    try:
        nodes = list(ast.walk(ast.parse(source := path.read_bytes())))
    except (OSError, SyntaxError, ValueError):
        return
    if b"sys.path" in source:
        # The file extends sys.path, most likely by a nearby folder that one of its strings names.
        texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
        named = ["", *(text for text in texts if text.isprintable() and len(text) < 200)]
        sys.path.extend(str(folder / name) for folder in list(path.parents)[:2] for name in named)
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module or ""
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            yield from (str(name.value) for name in node.args[:1] if isinstance(name, ast.Constant))


def _is_a_library(place: Path) -> bool:
    """Returns whether a module is a third party's. One that pip installed from a folder or repository is the user's."""
    if place.parent.name not in ("site-packages", "dist-packages"):
        return Path(sysconfig.get_path("stdlib")) in place.parents
    records = (mark.with_name("RECORD") for mark in place.parent.glob("*.dist-info/direct_url.json"))
    rows = (row for record in records if record.exists() for row in record.read_text("utf-8").splitlines())
    return not any(row.startswith((f"{place.name}/", f"{place.name},")) for row in rows)


def _files_of(name: str, *, is_the_agent: bool) -> Iterator[Path]:
    # find_spec would import the parent package of a dotted name, and so run the user's code.
    spec = importlib.util.find_spec(name) if name.isidentifier() and name not in ("__main__", "kubedrill") else None
    if spec is None:
        return
    places = spec.submodule_search_locations or ([spec.origin] if spec.origin and spec.has_location else [])
    for place in map(Path, places):
        if is_the_agent or not _is_a_library(place):
            yield from sorted(place.rglob("*.py")) if place.is_dir() else [place]


def main(kind: str, entry: str) -> None:
    """Prints, as JSON, the files that `entry` imports. `kind` says whether `entry` is a "module" or a "script"."""
    del sys.path[0]
    if kind == "script":
        sys.path.insert(0, str(Path(entry).resolve().parent))
    # A command that pip has installed is a few lines that import the agent.
    is_the_agent = kind == "module" or Path(entry).resolve().with_name("python").exists()
    names = [entry] if kind == "module" else list(_imported_by(Path(entry)))
    own = {name.partition(".")[0] for name in names if is_the_agent} - set(getattr(sys, "stdlib_module_names", ()))
    seen, found = set(), []
    for name in (name.partition(".")[0] for name in names):
        if name not in seen:
            seen.add(name)
            for path in _files_of(name, is_the_agent=name in own):
                found.append(str(path))
                names.extend(_imported_by(path))
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
